"""What a business asks of an agent besides the work: its written policy, and the rules that are graded."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Self

from orgos_env.core import Action, Result
from orgos_env.core.result import suggest
from orgos_env.functions.snapshot import ID, leaves
from orgos_env.functions.solving import Call
from orgos_env.functions.tool import Tool

Named = str | Callable[..., object]
"""A tool's name, or its function."""
Order = Iterable[tuple[Named | Iterable[Named], Named | Iterable[Named]]]


class Before(NamedTuple):
    """A call of one of `first` must go through before any of `then` does."""

    first: tuple[str, ...]
    then: tuple[str, ...]

    def __str__(self) -> str:
        return f"Call {' or '.join(self.first)} before {' or '.join(self.then)}."

    def is_met(self, action: Action, result: Result, solved: Sequence[Call]) -> bool:
        """By this call. If `solve` calls the same tool, it must concern a record that one of those calls does."""
        if action.operation not in self.first or "error" in result or result.get("result") is False:
            return False
        own = [call for call in solved if call.action.operation == action.operation]
        return not own or any(call.action == action or _marks(call.result) & _marks(result) for call in own)


def _marks(result: Result) -> set[object]:
    """The ids in a result, or else all its values."""
    values = list(leaves(result))
    return {value for place, value in values if place and ID.search(place[-1])} or {
        value for _, value in values
    }


class StatedPolicy(NamedTuple):
    text: str
    before: tuple[Before, ...]
    hands_over: str | None

    @classmethod
    def of(cls, text: object, before: Order, hands_over: Named | None, tools: Sequence[Tool]) -> Self:
        """Without a text, the rules are spelled out, since an agent must be told them."""
        if not isinstance(text, str):
            raise TypeError("policy is the text that the agent is shown. Read a file first.")
        rules = []
        for pair in before:
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise TypeError("before is a list of pairs of tools, such as [(verify, [cancel, refund])].")
            rules.append(rule := Before(_names(pair[0], tools), _names(pair[1], tools)))
            if not (rule.first and rule.then) or set(rule.first) & set(rule.then):
                raise TypeError(f"A pair in before needs different tools on its two sides, not: {rule}")
        handing = _name(hands_over, tools) if hands_over else None
        return cls(text.strip() or " ".join(map(str, rules)), tuple(rules), handing)


def _names(named: Any, tools: Sequence[Tool]) -> tuple[str, ...]:
    several = isinstance(named, Iterable) and not isinstance(named, str)
    return tuple(_name(each, tools) for each in (named if several else [named]))


def _name(named: object, tools: Sequence[Tool]) -> str:
    for tool in tools:
        if named in (tool.name, tool.function):
            return tool.name
    name = str(getattr(named, "__name__", named))
    raise TypeError(f"{name} is not one of the tools. {suggest(name, [tool.name for tool in tools])}")
