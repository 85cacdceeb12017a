"""What is fixed once an episode is built: the problem, its solution, and what follows from the two."""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from orgos_env.core import Action, Refusal
from orgos_env.functions.answer import RightAnswer, items_of
from orgos_env.functions.changes import Changes, Leeway, Mark, changes
from orgos_env.functions.data import as_data
from orgos_env.functions.goals import is_sweeping, milestones, passes, places
from orgos_env.functions.options import Pools, by_name
from orgos_env.functions.problem import Problem
from orgos_env.functions.prose import prose_in
from orgos_env.functions.snapshot import Place, leaves
from orgos_env.functions.solving import Solution
from orgos_env.functions.tool import Tools
from orgos_env.functions.world import World


class Plan:
    """
    Attributes:
        stages: The graded changes before the solution's first call, and after each.
        answer: What the agent must tell, if anything.
        rules: The user's tests that hold from the start, and so are things not to break.
    """

    def __init__(self, problem: Problem, tools: Tools, solution: Solution, declares_answer: bool) -> None:
        self.request, self.given = problem.request, problem.given
        self.tests, self.free = problem.goals, problem.free
        self.tools, self.solution = tools, solution
        self.start, self.end = solution.start, solution.worlds[-1]
        self.actions = [call.action for call in solution.calls]
        self.leeway = Leeway(problem.free, problem.unordered, _listed(solution), prose_in(solution, tools))
        self.stages = [self.changes(world) for world in solution.worlds]
        self.target = self.stages[-1]
        steps = zip(self.actions, pairwise(self.stages), strict=True)
        self.graded_writes = [action for action, (before, after) in steps if before != after]
        self.answer: RightAnswer | None = None
        if solution.returned is not None and (declares_answer or not self._is_receipt(solution.returned)):
            self.answer = RightAnswer(solution.returned, self.end.aliases, self.request, self.values.values())
        self.milestones = milestones(self.actions, self.stages)
        self.rules = [name for name, holds in self.tested(self.start).items() if holds]
        self._allowed: Counter[Place] = Counter()
        for stage in self.stages:
            self._allowed |= places(stage)
        # Until the work is done, a list that it concerns may stand in any order.
        lists = {place[:end] for place in self._allowed for end in range(len(place))}
        self._allowed |= Counter((*place, Mark.ORDER) for place in lists)
        self._allowed |= Counter(change.place for change in self.target)

    def _is_receipt(self, returned: object) -> bool:
        """Whether `solve` only passes on what its writes return, such as "Done.". A number or an id is an answer."""
        writes = {action.operation for action in self.graded_writes}
        results = {id(call.value) for call in self.solution.calls if call.action.operation in writes}
        is_passed_on = id(returned) in results or (
            isinstance(returned, list) and results >= set(map(id, returned))
        )
        return is_passed_on and not all(
            self.is_stored(item) if isinstance(item, str) else type(item) in (int, float, Decimal)
            for item in items_of(returned)
        )

    def is_stored(self, value: object) -> bool:
        """Whether it is a key or a value of the state, before the work or after it."""
        return value in self.start.contents or value in self.end.contents

    @cached_property
    def values(self) -> Pools:
        """For random calls: those in the state, before the work and after it. Of a large table, those near it."""
        pools = by_name([as_data(world.stored.sample) for world in (self.start, self.end)])
        if self.start.stored.sample is self.start.snapshot:
            return pools
        shown = by_name([call.result for call in self.solution.calls])
        return {name: list(dict.fromkeys([*shown.get(name, ()), *pool])) for name, pool in pools.items()}

    def changes(self, world: World) -> Changes:
        return Counter() if world is self.start else changes(self.start.snapshot, world.snapshot, self.leeway)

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


def _listed(solution: Solution) -> list[object]:
    """The items of the lists that its writes send, or for objects the texts in them."""
    sent = (value for call in solution.writes for value in call.action.arguments().values())
    lists = [value for value in sent if isinstance(value, list) and len(value) > 1]
    return [item for place, item in leaves(lists) if not place or isinstance(item, str)]
