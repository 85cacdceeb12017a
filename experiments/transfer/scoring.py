"""Every model plays the same conversations and items, with its likeliest tokens."""

import math
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from typing import Any

from experiments.transfer.results import BY_STATE, HELD_OUT, LIST_BY_STATE, LIST_CHATS
from experiments.transfer.settings import Settings
from experiments.transfer.written import Question, read_questions
from tool_envs import evaluate, read_episodes, suite, tool_schemas
from tool_envs.cli.terminal import progress
from tool_envs.errors import UsageError
from tool_envs.evaluation import HFPolicy, bfcl
from tool_envs.models import load_model
from tool_envs.records import layout, write_lines
from tool_envs.records.benchmark import Half, ItemReply, ItemVerdict
from tool_envs.rows import key_columns
from tool_envs.sampling import episode_keys
from tool_envs.tools import simulator_of

_MAX_TOOLS, _REPLY_TOKENS, _TURN_TOKENS = 6, 256, 2048
# The conversations in progress fit one batch on a CPU, so that each keeps its cache from turn to turn.
_CONVERSATIONS_AT_ONCE = 32


def written_questions(settings: Settings) -> list[Question]:
    if not settings.requests:
        return []
    if not settings.tools:
        raise UsageError("--requests needs --tools, the list that they are for.")
    offered = (schema for each in suite(settings.tools, chat=True).values() for schema in tool_schemas(each))
    return read_questions(settings.requests, {schema["function"]["name"]: schema for schema in offered})


class Candidate:
    """An arm's model, and the folder of its evaluations. Each plays only what that folder lacks."""

    def __init__(self, name: str, source: str | Path, settings: Settings, out: Path, cpu_bf16: bool) -> None:
        self._name, self._settings, self._out = name, settings, out
        self._model, self._tokenizer = load_model(source, cpu_bf16=cpu_bf16)

    def on_bfcl(self, half: Half) -> list[ItemVerdict]:
        policy, out = self._policy(max_new_tokens=bfcl.REPLY_TOKENS), self._out / f"bfcl_{half}"
        share = self._settings.bfcl_share
        with progress(f"{self._name}: BFCL's {half} half") as tick:
            verdicts = bfcl.score(policy, half=half, share=share, out=out, resume=True, progress=tick)
        return list(filter(None, verdicts.values()))

    def on_held_out(self) -> list[ItemVerdict]:
        return list(self._converse("held_out", self._settings.conversations, HELD_OUT, BY_STATE))

    def on_tool_list(self, tools: str) -> list[ItemVerdict]:
        count = math.ceil(self._settings.conversations / 2)
        chats = list(self._converse(tools, count, LIST_CHATS, LIST_BY_STATE))
        questions = written_questions(self._settings)
        asked = list(self._policy(max_new_tokens=bfcl.REPLY_TOKENS).play(iter(questions), 1))
        replies = (ItemReply(id=each.verdict.id, message=each.messages[-1]) for each in asked)
        write_lines(self._out / layout.REPLIES, replies)
        return chats + [each.verdict for each in asked]

    def _converse(self, env: str, count: int, whole: str, by_state: str) -> Iterator[ItemVerdict]:
        factories, out = suite(env, chat=True, max_tools=_MAX_TOOLS), self._out / whole
        keys = episode_keys(factories, count, difficulty="easy", split="test", seed=0)
        rows = [key_columns(key, simulator_of(factories[key.env])) for key in keys]
        rows.sort(key=itemgetter("environment"))  # Neighbours share the cache of their schemas.
        policy = self._policy(
            max_new_tokens=_REPLY_TOKENS,
            max_completion_length=_TURN_TOKENS,
            batch_size=_CONVERSATIONS_AT_ONCE,
        )
        with progress(f"{self._name}: {whole}") as tick:
            evaluate(policy, factories, episodes=rows, out=out, resume=True, progress=tick)
        for record in read_episodes(out / layout.EPISODES):
            name = f"{record.env}/{record.task}/{record.seed}"
            yield ItemVerdict(id=name, category=whole, correct=bool(record.success))
            yield ItemVerdict(id=name, category=by_state, correct=record.calls_right)

    def _policy(self, **limits: Any) -> HFPolicy:
        return HFPolicy(self._model, self._tokenizer, name=self._name, temperature=0, **limits)
