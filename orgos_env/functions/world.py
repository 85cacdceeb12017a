"""A user's state, kept where no function can change it: each call gets a copy."""

import copy
from contextlib import suppress
from typing import Any, NamedTuple

from orgos_env.core import Action, Refusal, Result
from orgos_env.core.action import TEXT_LIMIT
from orgos_env.functions.aliases import Aliases, extended, swapped
from orgos_env.functions.data import as_result, drained
from orgos_env.functions.stored import Stored, without_collecting
from orgos_env.functions.tool import Tool

_ZONE = "Write times as the records do: with a time zone if they have one, and otherwise without."


class CallOutcome(NamedTuple):
    world: "World"
    result: Result
    value: Any
    """What the function returned. It may be part of the function's copy of the state, which is of no more use."""


class World:
    """The state at one moment. It never changes, so forks share it."""

    def __init__(self, stored: Stored, seed: int, aliases: Aliases) -> None:
        self.stored, self.seed, self.aliases = stored, seed, aliases

    def copy(self) -> Any:
        return self.stored.open().state

    @property
    def snapshot(self) -> Any:
        return self.stored.snapshot

    @property
    def contents(self) -> set[Any]:
        return self.stored.contents

    def differs(self, other: "World") -> bool:
        return other is not self and bool(other.snapshot != self.snapshot)

    @without_collecting()
    def call(self, tool: Tool, action: Action) -> CallOutcome:
        """Raises `Refusal`, caused by the function's own exception if there was one."""
        world, value = self._apply(tool, action)
        if world.differs(self):
            with suppress(Refusal):
                if (again := self._apply(tool, action)[0]).differs(world):
                    tries = world.stored.outline, again.stored.outline
                    world.aliases = extended(self.aliases, self.seed, *tries)
        return CallOutcome(world, swapped(as_result(value), world.aliases), value)

    def _apply(self, tool: Tool, action: Action) -> tuple["World", Any]:
        opened, ids = self.stored.open(), {alias: real for real, alias in self.aliases.items()}
        call = tool.bind(swapped(action.arguments(), ids))
        try:
            value = drained(call(opened.state))
        except Refusal:
            raise
        except tool.mistakes as error:
            code = "not_found" if isinstance(error, LookupError) else "refused"
            raise Refusal(code, swapped(_message(error), self.aliases)) from error
        except TypeError as error:
            if "offset-naive" in str(error):  # The type `datetime` lets both through.
                raise Refusal("invalid_arguments", _ZONE) from error
            raise
        if (stored := self.stored.after(opened, tool.has_written)) is not self.stored:
            tool.has_written = True
            return World(stored, self.seed, self.aliases), value
        # A write may leave two records as they were, and yet sharing a part.
        if opened.lender.loans and not tool.has_written:
            value = copy.deepcopy(value)
            opened.lender.take_back()
        return self, value


def _message(error: Exception) -> str:
    text = str(error.args[0]) if isinstance(error, KeyError) and error.args else str(error)
    if isinstance(error, KeyError) and not text.endswith("."):  # It is just the key.
        text = f"Not found: {text}"
    return text[:TEXT_LIMIT].encode(errors="replace").decode() or type(error).__name__
