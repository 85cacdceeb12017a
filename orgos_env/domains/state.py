"""A domain's episode, as the core sees it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Self

from orgos_env.core import Action, Grade, Result, State, Traps
from orgos_env.domains.api.common import AskRequester, CloseRequest, ReadPage, SearchHandbook
from orgos_env.domains.api.operations import ListRecords, LookUp, ReadRecord, Write
from orgos_env.domains.grammar.program import WHICH, Page, Program, Secret
from orgos_env.domains.model.domain import Link, Table
from orgos_env.domains.model.field import Field
from orgos_env.domains.play.calls import attempt
from orgos_env.domains.play.grading import grade
from orgos_env.domains.play.ledger import Ledger
from orgos_env.domains.play.plan import Plan
from orgos_env.domains.play.telling import tell
from orgos_env.domains.solution.traps import traps
from orgos_env.domains.solution.wire import Given

_SAMPLES = 12


def _page(plan: Plan, page_id: str) -> Page | None:
    return plan.handbook.entries[page_id].page


def _secret(plan: Plan, reply: str) -> Secret | None:
    return next((secret for secret in plan.scene.program.secrets if plan.reply(secret)[0] == reply), None)


class DomainState(State):
    def __init__(self, plan: Plan, task: str) -> None:
        self._plan, self._ledger = plan, Ledger(plan.scene.world.fork(), plan.faults)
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
        if issubclass(action_type, ListRecords):
            return {}
        if issubclass(action_type, ReadRecord):
            return {action_type.spec.key: self._seen(action_type.spec)}
        if issubclass(action_type, Write | LookUp):
            spec: Any = action_type.spec
            options = self._options(spec.takes.values())
            return options | (
                {spec.table.key: self._seen(spec.table)} if issubclass(action_type, Write) else {}
            )
        common: Mapping[type[Action], Mapping[str, Sequence[Any]]] = {
            SearchHandbook: {"query": [*plan.api.catalog]},
            ReadPage: {"page_id": [*plan.handbook.entries]},
            AskRequester: {
                "field": [WHICH, *(f.key for each in plan.api.operations for f in each.takes.values())]
            },
            CloseRequest: {"answer": ["yes", "no", "2", "3", "4"]},
        }
        return common[action_type]

    def _options(self, fields: Iterable[Field], prefix: str = "") -> dict[str, Sequence[Any]]:
        options = {}
        for field in fields:
            if members := field.item.members:
                options |= self._options(members, f"{field.key}.")
            elif field.graded:
                options[prefix + field.key] = self._values(field)
        return options

    def _seen(self, table: Table) -> list[str]:
        memory = self._ledger.memory
        ids = re.findall(rf"\b{table.prefix}-\d{{4}}\b", self.briefing)
        ids += [
            record[0] for listing in memory.listings if listing.table is table for record in listing.shown
        ]
        return [*dict.fromkeys(ids)]

    def _values(self, field: Field) -> Sequence[Any]:
        if isinstance(field, Link):
            return self._seen(field.to)
        return [
            field.encode(value, self._plan.today) for value in field.pool[:: len(field.pool) // _SAMPLES + 1]
        ]
