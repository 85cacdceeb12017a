"""A domain's episode, as the core sees it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Self

from orgos_env.core import Action, Grade, Result, State, Traps
from orgos_env.domains.api.common import COMMON, AskRequester, CloseRequest, ReadPage, SearchHandbook
from orgos_env.domains.grammar.program import WHICH, Page, Program, Secret
from orgos_env.domains.play.calls import attempt
from orgos_env.domains.play.grading import grade
from orgos_env.domains.play.ledger import Ledger
from orgos_env.domains.play.options import options
from orgos_env.domains.play.plan import Plan
from orgos_env.domains.play.telling import last_words, tell
from orgos_env.domains.solution.traps import traps
from orgos_env.domains.solution.wire import Given


def _page(plan: Plan, page_id: str) -> Page | None:
    return plan.handbook.entries[page_id].page


def _secret(plan: Plan, reply: str) -> Secret | None:
    return next((secret for secret in plan.scene.program.secrets if plan.reply(secret)[0] == reply), None)


class DomainState(State):
    def __init__(self, plan: Plan, task: str) -> None:
        self._plan, self._ledger = plan, Ledger(plan.scene.world.fork(), plan.faults, plan.text)
        self.briefing, self.step_limit = plan.briefing, plan.level.step_limit
        asked = Program(plan.scene.program.turns)
        self.given = Given(plan.api, asked, plan.today, partial(_page, plan), partial(_secret, plan))
        self._task, self._traps = task, list[Traps]()  # Forks share the list, so the traps are laid once.

    @property
    def tags(self) -> tuple[str, ...]:  # type: ignore[override]
        return self._plan.tags

    def perform(self, action: Action) -> Result:
        return attempt(action, self._plan, self._ledger)

    def describe(self, action: Action, result: Result) -> str | None:
        return tell(self._plan, action, result)

    def is_served_at_once(self) -> bool:
        return self._plan.scene.program.at_once

    def last_words(self) -> str | None:
        return last_words(self._plan)

    def grade(self) -> Grade:
        return grade(self._plan, self._ledger, self.steps)

    def fork(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = {**self.__dict__, "_ledger": self._ledger.fork()}
        return twin

    def view(self) -> dict[str, Any]:
        return {}

    def traps(self) -> Traps:
        if not self._traps:
            self._traps.append(traps(self._plan, self.given, self._task))
        return self._traps[0]

    def options(self, action_type: type[Action]) -> Mapping[str, Sequence[Any]]:
        plan = self._plan
        if action_type not in COMMON:
            return options(action_type, plan, self._ledger, self.briefing)
        common: Mapping[type[Action], Mapping[str, Sequence[Any]]] = {
            SearchHandbook: {"query": [*plan.api.catalog]},
            ReadPage: {"page_id": [*plan.handbook.entries]},
            AskRequester: {
                "field": [WHICH, *(each.key(f) for each in plan.api.operations for f in each.takes.values())]
            },
            CloseRequest: {"answer": ["yes", "no", "2", "3", "4"]},
        }
        return common[action_type]
