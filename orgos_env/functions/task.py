"""A user's `build` and `solve` as a task."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Any

from orgos_env.core import Catalog, EpisodeKey, Steps, Task, Traps
from orgos_env.core.following import replay
from orgos_env.functions.answer import SubmitAnswer
from orgos_env.functions.goals import passes
from orgos_env.functions.pair import Pair
from orgos_env.functions.plan import Plan
from orgos_env.functions.solving import run_solve
from orgos_env.functions.state import FunctionState
from orgos_env.functions.ticket import AskRequester, DeclineRequest, TicketState
from orgos_env.functions.tool import Tools
from orgos_env.functions.traps import traps


class FunctionTask(Task):
    state_type: type[FunctionState] = TicketState

    def __init__(
        self,
        name: str,
        pair: Pair,
        tools: Tools,
        catalog: Catalog,
        needs: Collection[str],
        failing: Callable[[], set[str]],
        reduce: Callable[[], Any],
    ) -> None:
        self.name, self.__doc__ = name, pair.build.__doc__ or pair.solve.__doc__ or ""
        self._pair, self._tools, self._catalog = pair, tools, catalog
        self._needs, self._failing, self._reduce = sorted(needs), failing, reduce

    def __reduce__(self) -> Any:
        return self._reduce()

    def build(self, key: EpisodeKey) -> FunctionState:
        try:
            plan = self._pair.plan(key, self._tools, self._catalog)
            self._check(plan)
        except Exception as error:
            error.add_note(f"While building and solving {key}.")
            raise
        return self.state_type(self, key, plan)

    def _check(self, plan: Plan) -> None:
        for name, test in plan.tests.items():
            if not passes(test, plan.end.copy(), plan.given):
                raise ValueError(
                    f"The goal {name!r} does not hold after solve. "
                    "Its test must read the state that it is passed, which is a copy of the one that build made."
                )
        if plan.answer and SubmitAnswer.operation not in self._catalog and not self._catalog.chat:
            raise TypeError("solve returns an answer on few seeds. Give it a return type, such as `-> str`.")
        for rule in plan.policy.before:
            for call in plan.solution.calls[: next(iter(plan.meeting(rule)), None)]:
                if call.action.operation in rule.then and "error" not in call.result:
                    raise ValueError(f"solve breaks a rule of `before`: {rule}")
        if not plan.target and (plan.answer or plan.hands_over or plan.talk.pauses or plan.talk.refusal):
            return
        if plan.tests and len(plan.rules) == len(plan.tests):
            raise ValueError(
                "Every goal holds at the start, so doing nothing would succeed. Add one that does not."
            )
        if not plan.tests and not plan.target:
            raise ValueError(
                "solve changes nothing that is graded, so doing nothing would succeed. Let build make work on "
                "every seed, let solve return the answer to a question, or let it call user.decline."
            )

    def solve(self, given: Plan) -> Steps:
        """The calls that the user's `solve` made when the episode was built."""
        for turn, pause in enumerate([*given.talk.pauses, None]):
            yield from replay(given.actions[at] for at in given.span(turn))
            if pause:
                yield AskRequester(question=pause.text)
        if refusal := given.talk.refusal:
            yield DeclineRequest(reason=refusal.subject)
        if given.answer:
            yield SubmitAnswer(answer=given.answer.text)

    def request(self, key: EpisodeKey) -> str:
        return self._pair.posed(key).request

    def operations(self, difficulty: str) -> Collection[str]:
        return self._needs

    def toolkit(self, difficulty: str) -> Collection[str]:
        """All, since a rare seed may take a tool that the survey never saw in use."""
        return self._catalog.keys()

    def traps(self, key: EpisodeKey, plan: Plan) -> Traps:
        return traps(
            plan, self._catalog, key.draw().stream("traps"), self._failing, partial(self._solves_alike, plan)
        )

    def _solves_alike(self, plan: Plan, given: object) -> bool:
        try:
            solution = run_solve(
                self._pair.solve, self._tools, self._catalog, plan.start, replace(plan.problem, given=given)
            )
        except Exception:
            return False
        return plan.changes(solution.worlds[-1]) == plan.target
