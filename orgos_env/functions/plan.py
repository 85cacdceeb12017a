"""What is fixed once an episode is built: the problem, its solution, and what follows from the two."""

import copy
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cached_property, reduce
from itertools import pairwise
from operator import or_

from orgos_env.core import Action, Refusal
from orgos_env.functions.answer import RightAnswer, items_of
from orgos_env.functions.changes import Changes, Leeway, Mark, changes
from orgos_env.functions.data import as_data
from orgos_env.functions.goals import EVERY_CHANGE, is_sweeping, milestones, passes, places
from orgos_env.functions.options import Pools, by_name
from orgos_env.functions.policy import Before, StatedPolicy
from orgos_env.functions.problem import Problem
from orgos_env.functions.prose import prose_in
from orgos_env.functions.snapshot import Place, leaves
from orgos_env.functions.solving import Call, Solution
from orgos_env.functions.tool import Tools
from orgos_env.functions.world import World

_HANDED_OVER = "it is handed over"


class Plan:
    """
    Attributes:
        stages: The graded changes before the solution's first call, and after each.
        answer: What the agent must tell, if anything.
        rules: The user's tests that hold from the start, and so are things not to break.
        first_turn: Where the reference begins in a chat.
    """

    first_turn = 0

    def __init__(
        self, problem: Problem, tools: Tools, policy: StatedPolicy, solution: Solution, declares_answer: bool
    ) -> None:
        self.policy, self.talk = policy, solution.talk
        self.briefing = f"{policy.text}\n\nThe request: {problem.request}" if policy.text else problem.request
        self.problem, self.request, self.given = problem, problem.request, problem.given
        self.tests, self.free = problem.goals, problem.free
        self.tools, self.solution = tools, solution
        self.start, self.end = solution.start, solution.worlds[-1]
        self.actions = [call.action for call in solution.calls]
        self.leeway = Leeway(problem.free, problem.unordered, _listed(solution), prose_in(solution, tools))
        self.stages = [self.changes(world) for world in solution.worlds]
        self.target = self.stages[-1]
        steps = zip(self.actions, pairwise(self.stages), strict=True)
        self.graded_writes = [action for action, (before, after) in steps if before != after]
        self._handing = [at for at, call in enumerate(solution.calls) if self._hands_over(call)]
        self.hands_over = bool(self._handing)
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

    def _hands_over(self, call: Call) -> bool:
        return call.action.operation == self.policy.hands_over and "error" not in call.result

    def _is_receipt(self, returned: object) -> bool:
        """Whether `solve` only passes on what its writes return, such as "Done.". A number or an id is an answer."""
        writes = {action.operation for action in self.graded_writes} | {self.policy.hands_over}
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

    def is_ahead(self, made: Changes, at: int) -> bool:
        """Whether some changes go beyond those of the solution's first so many calls."""
        so_far = reduce(or_, self.stages[: at + 1])
        return bool(places(made) - places(so_far) or made & (self.target - so_far))

    def goals(self, world: World, made: Changes, has_handed_over: bool) -> dict[str, bool]:
        """Whether each part of the work is done."""
        goals = {name: holds for name, holds in self.tested(world).items() if name not in self.rules}
        if self.target and not self.tests:
            goals = {name: own <= made for name, own in self.milestones.items()}
            goals[EVERY_CHANGE] = self.is_done(made)
        return goals | ({_HANDED_OVER: has_handed_over} if self.hands_over else {})

    def span(self, turn: int) -> range:
        """The positions of the calls that `solve` makes after so many replies of the user's."""
        ends = [0, *(pause.at for pause in self.talk.pauses), len(self.actions)]
        return range(ends[turn], ends[turn + 1])

    def due(self, turn: int) -> list[str]:
        """The goals that those calls reach."""
        before, after = map(self._goals_after, (self.span(turn).start, self.span(turn).stop))
        return [name for name, holds in after.items() if holds and not before[name]]

    def _goals_after(self, at: int) -> dict[str, bool]:
        return self.goals(self.solution.worlds[at], self.stages[at], any(each < at for each in self._handing))

    def meeting(self, rule: Before) -> list[int]:
        """The positions of the calls that meet a rule."""
        calls = self.solution.calls
        return [at for at, call in enumerate(calls) if rule.is_met(call.action, call.result, calls)]

    def checks(self, turn: int) -> list[Before]:
        """The rules that the calls of a turn meet."""
        return [rule for rule in self.policy.before if set(self.meeting(rule)) & set(self.span(turn))]

    def from_turn(self, turn: int) -> "Plan":
        twin = copy.copy(self)
        twin.first_turn = turn
        return twin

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
