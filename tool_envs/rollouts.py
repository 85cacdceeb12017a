"""What went on in TRL's rollouts, beyond what its own metrics see."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from orgos_env.core import Episode, Refusal, Say
from orgos_env.core.thinking import split_thinking
from tool_envs.chat import Message, function_of
from tool_envs.errors import UsageError
from tool_envs.rows import KEY_COLUMNS, episodes_of
from tool_envs.statistics.slicing import slices_of
from tool_envs.tools import ToolEnv, call_tool, tool_names

_MALFORMED = frozenset(
    {"action_too_large", "invalid_arguments", "invalid_json", "unknown_operation", "unparsed_call"}
)
_CALL_MARKS = re.compile(
    r"""
      <[|\uff5c]?(?:\w+:)?(?:tool[_▁]calls?|function_calls?|python_tag|invoke)(?![a-z])  # Qwen, Llama, DeepSeek...
    | <function= | \[TOOL_CALLS\] | to=functions\. | ```tool_(?:code|call)\b
    | "arguments" | "parameters"\s*: | "operation"\s*:\s*"(?!finish")
    | \w\{\s*["}] | \bcall:\w+\{  # Mistral and Gemma 4, decoded without their special tokens
    | \A\s*\[?[a-z_]+\((?:\w+=.*)?\)\]?\s*\Z | \A\s*\[[a-z_]+\(.*\)\]\s*\Z  # Llama 3.2's and LFM's Python
    """,
    re.VERBOSE | re.DOTALL,
)
_TRL_ERROR = "{'error':"  # TRL prints a dict of its own, where a tool returns JSON.
_TRL_UNKNOWN_TOOL = re.compile(r"not found|unknown tool")

# TRL averages a metric over the steps that logged it, so a code once seen goes on being logged, as 0.
_seen_codes: set[str] = set()


def holds_call(content: str) -> bool:
    """Whether a reply that was read as prose was meant as a call, in any family's format. Thinking is no call."""
    return bool(_CALL_MARKS.search(split_thinking(content)[1]))


def rollout_errors(tools: ToolEnv, completion: Sequence[Message]) -> Counter[str]:
    """How often each error occurred in one of TRL's rollouts, with those that never reached the simulator.

    TRL itself answers a call of an unknown tool, and it reads a call with broken JSON as prose.
    """
    errors = Counter(tools.grade.errors)
    if not tools.env.simulator.chat:  # A chat has had them from `read_replies`.
        errors.update(refusal.result["error"] for refusal in _refused_by_trl(completion))
    prose = (each for each in completion if each["role"] != "tool" and not each.get("tool_calls"))
    errors.update("unparsed_call" for each in prose if holds_call(str(each.get("content") or "")))
    return errors


def _refused_by_trl(completion: Sequence[Message]) -> Iterator[Refusal]:
    for message in completion:
        if message["role"] == "tool" and (text := str(message.get("content") or "")).startswith(_TRL_ERROR):
            code = "unknown_operation" if _TRL_UNKNOWN_TOOL.search(text) else "invalid_arguments"
            yield Refusal(code, text)


def is_well_formed(errors: Mapping[str, int]) -> bool:
    """Whether every call could be read, even if the world then refused it."""
    return _MALFORMED.isdisjoint(errors)


def read_replies(
    completions: Sequence[Sequence[Message]],
    environments: Sequence[object] | None = None,
    **other_arguments: Any,
) -> list[float]:
    """Pass this in `reward_funcs` to train on a chat. It hands each rollout's last reply to its episode.

    It adds 0 to every reward: `get_reward` then pays for the calls and the reply together. A call that TRL itself
    refused, such as one of a made-up tool, counts as it does in an evaluation.
    """
    if environments is None:
        raise UsageError("read_replies needs GRPOTrainer with an environment_factory.")
    for tools, completion in zip(environments, completions, strict=True):
        episode = tools.env.episode if isinstance(tools, ToolEnv) else None
        if episode and episode.simulator.chat and not (episode.chat.replied or episode.done):
            _hand_over(completion, episode)
    return [0.0] * len(completions)


def _hand_over(completion: Sequence[Message], episode: Episode) -> None:
    for refusal in _refused_by_trl(completion):
        episode.refuse(refusal)
        if episode.done:
            return
    last = completion[-1]
    # A rollout that ran out of turns or tokens in mid-call has said nothing.
    spoke = last["role"] == "assistant" and not last.get("tool_calls")
    episode.step(Say.model_construct(text=(last.get("content") or "") if spoke else ""))


def log_episodes(
    completions: Sequence[Sequence[Message]],
    log_metric: Callable[[str, float], None] | None = None,
    environments: Sequence[object] | None = None,
    **other_arguments: Any,
) -> list[float]:
    """Pass this in `reward_funcs` to log how the episodes went. It adds 0 to every reward.

    It logs means per rollout: `episodes/score`, `episodes/success_rate`, `episodes/well_formed_rate`,
    `episodes/errors`, `episodes/errors/CODE` and `episodes/SIMULATOR/PART` for each part of the breakdown.
    Domains share the name `domains`, and add the score as `episodes/by_task/TASK`, by difficulty and by tag.
    `AsyncGRPOTrainer` takes no metrics from a reward function, so there each group's means are printed.
    """
    if environments is None:
        environments = _replay(completions, other_arguments)
    read_replies(completions, environments)  # It may come later among the reward functions.
    played = [
        (tools, rollout_errors(tools, completion))
        for tools, completion in zip(environments, completions, strict=True)
        if isinstance(tools, ToolEnv)
    ]
    _seen_codes.update(*(errors for _, errors in played))
    metrics = defaultdict[str, list[float]](list)
    for tools, errors in played:
        for name, value in _metrics(tools, errors).items():
            metrics[f"episodes/{name}"].append(float(value))
    if log_metric is None:
        print({name: round(fmean(values), 4) for name, values in metrics.items()}, flush=True)
    else:
        for name, values in metrics.items():
            for value in values:
                log_metric(name, value)
    return [0.0] * len(completions)


def _metrics(tools: ToolEnv, errors: Counter[str]) -> dict[str, float]:
    grade, episode = tools.grade, tools.env.episode
    owner, slices = episode.key.env, []
    if episode.simulator.digest:
        owner, slices = "domains", slices_of(episode.key, episode.state.tags)
    return {
        "score": grade.score,
        "success_rate": grade.success,
        "well_formed_rate": is_well_formed(errors),
        "errors": errors.total(),
        **{f"errors/{code}": errors[code] for code in sorted(_seen_codes)},
        **{f"{owner}/{part}": value for part, value in grade.breakdown.items()},
        **{f"by_{way}/{name}": grade.score for way, name in slices if way != "simulator"},
    }


def _replay(completions: Sequence[Sequence[Message]], columns: Mapping[str, Any]) -> list[ToolEnv]:
    """Play the rollouts again. `AsyncGRPOTrainer` has reused their environments by the time it scores them."""
    if "environment" not in columns:
        raise UsageError(
            "log_episodes needs a trainer with an environment_factory, and make_dataset's columns."
        )
    replayed = []
    for number, completion in enumerate(completions):
        row = {
            name: columns[name][number] for name in (*KEY_COLUMNS, "head_start", "turn") if name in columns
        }
        factories, (key,) = episodes_of([row])
        tools = factories[key.env]()
        tools.reset(**row)
        calls = [function_of(call) for message in completion for call in message.get("tool_calls") or ()]
        results = [message["content"] for message in completion if message["role"] == "tool"]
        # A call past the limit on turns has no result, and was not made.
        for call, result in zip(calls, results, strict=False):
            if call["name"] in tool_names(tools) and not result.startswith(_TRL_ERROR):
                call_tool(tools, call["name"], call["arguments"])
        replayed.append(tools)
    return replayed
