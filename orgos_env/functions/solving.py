"""Running a user's `solve`, which calls the tools as plain functions."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from orgos_env.core import Action, Catalog, Refusal, Result
from orgos_env.core.result import suggest
from orgos_env.functions.aliases import swapped
from orgos_env.functions.data import as_data, drained
from orgos_env.functions.tool import Tools
from orgos_env.functions.world import World

Solve = Callable[[Any, Any], object]

_MOST_CALLS = 500


class Call(NamedTuple):
    action: Action
    result: Result
    world: World
    """After the call."""
    value: object = None
    """What `solve` was given back."""


class Solution(NamedTuple):
    start: World
    calls: list[Call]
    returned: Any

    @property
    def worlds(self) -> list[World]:
        return [self.start, *(call.world for call in self.calls)]

    @property
    def writes(self) -> list[Call]:
        """The calls that changed the state."""
        steps = zip(self.calls, self.worlds, strict=False)
        return [call for call, before in steps if call.world.differs(before)]


def run_solve(solve: Solve, tools: Tools, catalog: Catalog, start: World, given: object) -> Solution:
    calls: list[Call] = []

    def call(name: str, /, *args: object, **kwargs: object) -> object:
        if len(calls) == _MOST_CALLS:
            raise RuntimeError(f"solve makes more than {_MOST_CALLS} calls. Does it loop for ever?")
        world = calls[-1].world if calls else start
        try:
            arguments = as_data(drained(tools[name].signature.bind_partial(*args, **kwargs).arguments))
            action = catalog.build(name, swapped(arguments, world.aliases))
            for key, sent in arguments.items():
                if (sent is None) != (vars(action)[key] is None):
                    raise TypeError(f"a model that sent {sent!r} as {key} would pass {vars(action)[key]!r}.")
        except (TypeError, Refusal) as error:
            why = error.result["message"] if isinstance(error, Refusal) else error
            raise TypeError(f"solve calls {name} with arguments that it does not take: {why}") from None
        try:
            world, result, value = world.call(tools[name], action)
        except Refusal as refusal:
            calls.append(Call(action, refusal.result, world))
            raise refusal.__cause__ or refusal from None
        calls.append(Call(action, result, world, value))
        return value

    class Caller:
        def __getattr__(self, name: str) -> Callable[..., object]:
            if name not in tools:
                raise AttributeError(f"solve calls {name}, which is not a tool. {suggest(name, tools)}")
            return partial(call, name)

    return Solution(start, calls, drained(solve(Caller(), copy.deepcopy(given))))
