"""The budgets of tokens and turns that a dataset's episodes need."""

import copy
import heapq
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypedDict

from tool_envs.chat import Message
from tool_envs.data.solution import SolvedEpisode
from tool_envs.errors import check_count
from tool_envs.models import prepare_tokenizer
from tool_envs.models.rendering import QUESTION, tokens_of
from tool_envs.rows import episodes_of, listed
from tool_envs.sampling import EnvMix

_SLACK = 1.5  # An agent that errs, looks twice and comments needs more room than the reference.
_SPARE_TOKENS = 256  # One stray list result, which the factor alone would not leave room for in a short task.
_TOKENIZED = 32  # Only the longest episodes by the estimate go through the tokenizer.

# A generous guess at a tokenizer: four letters, one digit or one sign to a token, and a template's frame.
_PIECE = re.compile(r"[A-Za-z]{1,4}|\S")
_FRAME_TOKENS = 20


class RolloutLimits(TypedDict):
    max_completion_length: int
    max_tool_calling_iterations: int


class Needs(NamedTuple):
    """What a dataset's reference episodes take at most."""

    tokens: int
    """After the prompt, tool results included."""
    turns: int
    """The step limit."""
    replies: int
    reply_tokens: int

    def limits(self, *, per_turn: bool = False, thinking_tokens: int = 0) -> RolloutLimits:
        check_count("thinking_tokens", thinking_tokens)
        tokens, replies = (self.reply_tokens, 1) if per_turn else (self.tokens, self.replies)
        budget = math.ceil((tokens * _SLACK + _SPARE_TOKENS + replies * thinking_tokens) / 64) * 64
        return {"max_completion_length": budget, "max_tool_calling_iterations": self.turns}


def rollout_limits(
    dataset: Iterable[Mapping[str, Any]],
    tokenizer: Any = None,
    *,
    env: EnvMix | None = None,
    per_turn: bool = False,
    thinking_tokens: int = 0,
) -> RolloutLimits:
    """The arguments of `GRPOConfig` that let every episode of a dataset finish.

    It plays each row's reference solution. The token budget is the longest one, tool results included, with
    room for an imperfect agent. The limit on turns is the highest step limit.

    Args:
        dataset: Rows from `make_dataset`.
        tokenizer: The model's tokenizer or processor. Without one, the budget is a generous estimate.
        env: What `make_dataset` was given. It is needed only for a simulator of your own, in another process.
        per_turn: Budget for one reply, which is what `AsyncGRPOConfig` means by `max_completion_length`.
        thinking_tokens: Room to add to each reply, for a model that thinks first.
    """
    if tokenizer is not None:
        # A template that cannot call tools would drop the calls from the count.
        tokenizer = prepare_tokenizer(copy.deepcopy(tokenizer))
    needs = measure(solutions_of(dataset, env), tokenizer)
    return needs.limits(per_turn=per_turn, thinking_tokens=thinking_tokens)


def solutions_of(dataset: Iterable[Mapping[str, Any]], env: EnvMix | None = None) -> Iterator[SolvedEpisode]:
    rows = list(listed(dataset))
    factories, keys = episodes_of(rows, env)
    tools = {name: factory() for name, factory in factories.items()}
    for key, row in zip(keys, rows, strict=True):
        solution = SolvedEpisode(tools[key.env], key, turn=row.get("turn"))
        if row.get("turn") and "prompt" in row:
            solution.opening = row["prompt"]  # With the earlier turns.
        yield solution


def measure(solutions: Iterable[SolvedEpisode], tokenizer: Any = None) -> Needs:
    longest: list[tuple[int, int, SolvedEpisode]] = []
    turns, most_replies, reply = 0, 0, list[Message]()
    for row, solution in enumerate(solutions):
        replies = [[message] for message in solution.completion if message["role"] == "assistant"]
        state = solution.start.state
        turns, most_replies = max(turns, state.step_limit - state.steps), max(most_replies, len(replies))
        reply = max(reply, *replies, key=lambda messages: len(str(messages)))
        keep = heapq.heappush if len(longest) < _TOKENIZED else heapq.heappushpop
        keep(longest, (_estimate(solution.completion), row, solution))
    if tokenizer is None:
        return Needs(max(longest)[0], turns, most_replies, _estimate(reply))
    tokens = max(tokens_after(each.opening, each.completion, tokenizer) for _, _, each in longest)
    return Needs(tokens, turns, most_replies, tokens_after([QUESTION], reply, tokenizer))


def _estimate(messages: list[Message]) -> int:
    calls = [call["function"] for message in messages for call in message.get("tool_calls", ())]
    text = " ".join([json.dumps(calls), *(message["content"] for message in messages)])
    return len(_PIECE.findall(text)) + _FRAME_TOKENS * len(messages)


def tokens_after(prompt: list[Message], completion: list[Message], tokenizer: Any) -> int:
    before = tokens_of(tokenizer, prompt, add_generation_prompt=True)
    return len(tokens_of(tokenizer, prompt + completion)) - len(before)
