"""What went on in TRL's rollouts, beyond what its own metrics see."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tool_envs.chat import Message
from tool_envs.errors import UsageError
from tool_envs.tools import ToolEnv

_MALFORMED = frozenset(
    {"action_too_large", "invalid_arguments", "invalid_json", "unknown_operation", "unparsed_call"}
)
_CALL_MARKS = ("<tool_call>", '"arguments"')
_TRL_ERROR = "{'error':"  # TRL prints a dict of its own, where a tool returns JSON.

# TRL averages a metric over the steps that logged it, so a code once seen goes on being logged, as 0.
_seen_codes: set[str] = set()


def rollout_errors(tools: ToolEnv, completion: Sequence[Message]) -> Counter[str]:
    """How often each error occurred in one of TRL's rollouts, with those that never reached the simulator.

    TRL itself answers a call of an unknown tool, and it reads a call with broken JSON as prose.
    """
    errors = Counter(tools.grade.errors)
    for message in completion:
        content = str(message.get("content") or "")
        if message["role"] == "tool":
            if content.startswith(_TRL_ERROR):
                errors["unknown_operation" if "not found" in content else "invalid_arguments"] += 1
        elif not message.get("tool_calls") and any(mark in content for mark in _CALL_MARKS):
            errors["unparsed_call"] += 1
    return errors


def is_well_formed(errors: Mapping[str, int]) -> bool:
    """Whether every call could be read, even if the world then refused it."""
    return _MALFORMED.isdisjoint(errors)


def log_episodes(
    completions: Sequence[Sequence[Message]],
    log_metric: Callable[[str, float], None],
    environments: Sequence[object] | None = None,
    **other_arguments: Any,
) -> list[float]:
    """Pass this in `reward_funcs` to log how the episodes went. It adds 0 to every reward.

    It logs means per rollout: `episodes/score`, `episodes/success_rate`, `episodes/well_formed_rate`,
    `episodes/errors`, `episodes/errors/CODE` and `episodes/SIMULATOR/PART` for each part of the breakdown.
    """
    if environments is None:
        raise UsageError("log_episodes needs a trainer with an environment_factory.")
    played = [
        (tools, rollout_errors(tools, completion))
        for tools, completion in zip(environments, completions, strict=True)
        if isinstance(tools, ToolEnv)
    ]
    _seen_codes.update(*(errors for _, errors in played))
    for tools, errors in played:
        grade, simulator = tools.grade, tools.env.simulator.name
        values: dict[str, float] = {
            "score": grade.score,
            "success_rate": grade.success,
            "well_formed_rate": is_well_formed(errors),
            "errors": errors.total(),
            **{f"errors/{code}": errors[code] for code in sorted(_seen_codes)},
            **{f"{simulator}/{part}": value for part, value in grade.breakdown.items()},
        }
        for name, value in values.items():
            log_metric(f"episodes/{name}", float(value))
    return [0.0] * len(completions)
