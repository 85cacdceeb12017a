"""Running a user's `solve`, which calls the tools as plain functions."""

import copy
import inspect
import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from orgos_env.core import Action, Catalog, Draw, Refusal, Result
from orgos_env.core.result import suggest
from orgos_env.functions.aliases import swapped
from orgos_env.functions.data import as_data, drained
from orgos_env.functions.problem import Problem
from orgos_env.functions.tool import Tools, name_of
from orgos_env.functions.user import Talk, User
from orgos_env.functions.world import World

Solve = Callable[..., object]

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
    talk: Talk

    @property
    def worlds(self) -> list[World]:
        return [self.start, *(call.world for call in self.calls)]

    @property
    def writes(self) -> list[Call]:
        """The calls that changed the state."""
        steps = zip(self.calls, self.worlds, strict=False)
        return [call for call, before in steps if call.world.differs(before)]


def run_solve(solve: Solve, tools: Tools, catalog: Catalog, start: World, problem: Problem) -> Solution:
    calls: list[Call] = []
    user = User(problem, Draw("user", start.seed), calls)

    def call(name: str, /, *args: object, **kwargs: object) -> object:
        if len(calls) == _MOST_CALLS:
            raise RuntimeError(f"solve makes more than {_MOST_CALLS} calls. Does it loop for ever?")
        world = calls[-1].world if calls else start
        try:
            arguments = as_data(drained(tools[name].sent(args, kwargs)))
            action = catalog.build(name, swapped(arguments, world.aliases))
            passed = dict(action)
            for key, sent in arguments.items():
                if (sent is None) != (passed.get(key) is None):
                    raise TypeError(f"a model that sent {sent!r} as {key} would pass {passed.get(key)!r}.")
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
            spelled = {re.sub(r"\W", "_", each): each for each in tools}
            spelled |= {name_of(tool.function): each for each, tool in tools.items()}
            if name not in tools and name not in spelled:
                raise AttributeError(f"solve calls {name}, which is not a tool. {suggest(name, tools)}")
            return partial(call, name if name in tools else spelled[name])

    returned = drained(solve(Caller(), copy.deepcopy(problem.given), *[user] * talks(solve)))
    return Solution(start, calls, returned, user.talk)


def talks(solve: Solve) -> bool:
    """Whether it needs a third argument, which is the user."""
    parameters = list(inspect.signature(solve).parameters.values())[2:3]
    return any(each.kind <= each.POSITIONAL_OR_KEYWORD and each.default is each.empty for each in parameters)
