"""What is fixed once an episode is built: the problem, its solution, and what follows from the two."""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

from orgos_env.core import Action, Refusal
from orgos_env.functions.changes import Changes, Mark, changes
from orgos_env.functions.goals import is_sweeping, milestones, passes, places
from orgos_env.functions.options import Pools, by_name
from orgos_env.functions.problem import Problem
from orgos_env.functions.snapshot import Place, leaves
from orgos_env.functions.solving import Solution
from orgos_env.functions.tool import Tools
from orgos_env.functions.wire import as_data
from orgos_env.functions.world import World


class Plan:
    """
    Attributes:
        stages: The graded changes before the solution's first call, and after each.
        answer: What `solve` returned, if it changed nothing.
        rules: The user's tests that hold from the start, and so are things not to break.
    """

    def __init__(self, problem: Problem, tools: Tools, solution: Solution) -> None:
        self.request, self.given = problem.request, problem.given
        self.tests, self.free = problem.goals, problem.free
        self.tools, self.solution, self.start = tools, solution, solution.start
        self.actions = [call.action for call in solution.calls]
        self.stages = [self.changes(world) for world in solution.worlds]
        self.target = self.stages[-1]
        self.answer: Any = None if self.target else solution.returned
        self.milestones = milestones(self.actions, self.stages)
        self.rules = [name for name, holds in self.tested(self.start).items() if holds]
        self._allowed: Counter[Place] = Counter()
        for stage in self.stages:
            self._allowed |= places(stage)
        # Until the work is done, a list that it concerns may stand in any order.
        lists = {place[:end] for place in self._allowed for end in range(len(place))}
        self._allowed |= Counter((*place, Mark.ORDER) for place in lists)

    @cached_property
    def stored(self) -> set[Any]:
        """The keys and the values of the state at the start, as JSON data."""
        return {each for place, value in leaves(as_data(self.start.snapshot)) for each in (*place, value)}

    @cached_property
    def values(self) -> Pools:
        """For random calls: those in the state, before the work and after it."""
        return by_name([as_data(world.snapshot) for world in (self.start, self.solution.worlds[-1])])

    def changes(self, world: World) -> Changes:
        return Counter() if world is self.start else changes(self.start.snapshot, world.snapshot, self.free)

    def strays(self, made: Changes) -> list[Place]:
        """The changed places that the solution leaves alone, and the lists that have more new items than it adds."""
        return list(places(made) - self._allowed)

    def is_sweeping(self, write: Collection[Place]) -> bool:
        return is_sweeping(write, places(self.target))

    def is_done(self, made: Changes) -> bool:
        return Counter(change for change in made.elements() if change.place in self._allowed) == self.target

    def tested(self, world: World) -> dict[str, bool]:
        found = dict.fromkeys(self.tests, False)
        for name, test in self.tests.items():
            # The record that it looks for may not be made yet, or the agent may have deleted it.
            with suppress(LookupError, StopIteration, ValueError):
                found[name] = passes(test, world.copy(), self.given)
        return found

    def after(self, actions: Iterable[Action], world: World | None = None) -> World:
        """The world that some calls leave. Those that are refused change nothing."""
        world = world or self.start
        for action in actions:
            with suppress(Refusal):
                world = world.call(self.tools[action.operation], action).world
        return world
