"""Every model plays the same episodes and items, with its likeliest tokens."""

import math
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from experiments.transfer import bfcl
from experiments.transfer.own_prompt import OwnPromptPolicy
from experiments.transfer.settings import Settings
from tool_envs import evaluate, make_dataset, read_episodes, suite
from tool_envs.cli.terminal import progress
from tool_envs.evaluation import HFPolicy
from tool_envs.models import load_model
from tool_envs.records import layout

Outcomes: TypeAlias = dict[str, bool]
"""Whether a model succeeded, by the episode or the item."""

_MAX_TOOLS, _BOTH = 6, ["direct", "easy"]
_PLAY: dict[str, Any] = {
    "temperature": 0,
    "max_new_tokens": 256,
    "max_completion_length": 2048,
    "batch_size": 8,
}


class _Exam(NamedTuple):
    held_out: bool
    max_tools: int | None
    difficulty: str | list[str]
    share: float
    """Of the settings' number of episodes."""


VALIDATION = "validation"
_EXAMS = {
    VALIDATION: _Exam(False, _MAX_TOOLS, _BOTH, 0.5),
    "held_out_direct": _Exam(True, _MAX_TOOLS, "direct", 1),
    "held_out_easy": _Exam(True, _MAX_TOOLS, "easy", 1),
    "held_out_all_tools": _Exam(True, None, _BOTH, 0.25),
}
TESTS = (*list(_EXAMS)[1:], *bfcl.CATEGORIES)


def policy_of(name: str, source: str | Path, own_prompt: str | None = None) -> HFPolicy:
    model, tokenizer = load_model(source)
    if own_prompt:
        return OwnPromptPolicy(model, own_prompt, name=name, **_PLAY)
    return HFPolicy(model, tokenizer, name=name, **_PLAY)


def score(policy: HFPolicy, test: str, settings: Settings, out: Path) -> Outcomes:
    """Play what `out` does not hold yet of one of `TESTS`, or of `VALIDATION`."""
    with progress(f"{policy.name}: {test}") as tick:
        if test in bfcl.CATEGORIES:
            bfcl.score(policy, test, settings.bfcl_items, out / f"{test}.jsonl", tick)
            return bfcl.verdicts(out / f"{test}.jsonl")
        exam = _EXAMS[test]
        env = suite(settings.domain_names(held_out=exam.held_out), max_tools=exam.max_tools)
        size = math.ceil(settings.episodes * exam.share)
        rows = make_dataset(env, size, difficulty=exam.difficulty, split="test", seed=settings.seed)
        evaluate(policy, env, episodes=rows, out=out / test, resume=True, progress=tick)
    return {str(record.key): bool(record.success) for record in read_episodes(out / test / layout.EPISODES)}
