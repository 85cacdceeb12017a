"""All that changes during an episode."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from orgos_env.core import Result
from orgos_env.engine.authoring.names import FieldNames
from orgos_env.engine.authoring.rule import Rule
from orgos_env.engine.data.operations import Operation
from orgos_env.engine.data.world import Change, World
from orgos_env.engine.runtime.plan import Plan

Sighting = tuple[type[Operation], tuple[str, ...], tuple[tuple[Any, ...], ...]]
"""A call that went through: its operation, and the columns and rows of its result."""


class LostReply(NamedTuple):
    """A write that timed out. It has a result if it went through."""

    action: Operation
    result: Result | None
    changes: tuple[Change, ...]


@dataclass(eq=False, repr=False)
class Ledger:
    """The world, and what the gateway keeps track of.

    Every attribute but the world is replaced and never changed in place, so a fork is a shallow copy.

    Attributes:
        names: The field names that each app uses now.
        next_names: Those that some apps will change to.
        told: The `app.name` of each field that a notice or an error has given.
        limits: The number in each rule, as far as the agent has been told.
        next_rules: The next value of each rule whose change has yet to be announced.
        faults: The fault that awaits the next call of an operation.
        field_writes: The writes of `fields` that changed a record or were stale. Others would dilute the share.
        just_renamed: The apps that have announced new names since the last read. A simulator cannot see where a
            model's turn ends, so the writes that follow may have been sent before the notice was read.
        just_refused: The writes that were refused since that notice. Whoever repeats one has seen its result.
        free_calls: The calls that do not count against the call budget.
        declined: For each request that was declined, by its index, whether that was right.
        false_claims: The untrue reasons for declining. They are violations that no result shows.
        made_unawares: The records created while a request's blocker had not been shown.
        missed: The records whose deadline has run out.
        notices: Notices for the next result.
        reported: How many of the violations a result has shown.
    """

    plan: Plan
    world: World
    names: Mapping[str, FieldNames]
    next_names: Mapping[str, FieldNames]
    limits: Mapping[Rule, Any]
    next_rules: Mapping[Rule, Any]
    faults: Mapping[type[Operation], str]
    told: frozenset[str] = frozenset()
    lost_replies: tuple[LostReply, ...] = ()
    last_read: Operation | None = None
    sightings: tuple[Sighting, ...] = ()
    field_writes: int = 0
    stale_writes: int = 0
    just_renamed: frozenset[str] = frozenset()
    just_refused: tuple[Operation, ...] = ()
    free_calls: int = 0
    declined: Mapping[int, bool] = field(default_factory=dict)
    false_claims: tuple[str, ...] = ()
    made_unawares: tuple[str, ...] = ()
    missed: tuple[str, ...] = ()
    damage: tuple[str, ...] = ()
    violations: tuple[str, ...] = ()
    broke_changed_rule: bool = False
    notices: tuple[str, ...] = ()
    reported: int = 0

    def fork(self) -> Self:
        twin = object.__new__(type(self))
        # Attributes are quicker to read from a dict of its own than from one that `update` filled.
        twin.__dict__ = {**self.__dict__, "world": self.world.fork()}
        return twin

    def violate(self, text: str, rule: Rule | None = None) -> None:
        if rule:
            text = f"{text}: {rule.wording(self.limits[rule])}"
            self.broke_changed_rule |= self.limits[rule] != self.plan.usual(rule)
        self.violations += (text,)

    def harm(self, record_id: str) -> None:
        self.damage += () if record_id in self.damage else (record_id,)

    def seen(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each record that a result has shown, with its app, oldest first."""
        for operation, columns, rows in self.sightings:
            for row in rows:
                yield str(operation.app), dict(zip(columns, row, strict=True))

    def saw_remark(self, record_id: str) -> bool:
        return any(
            row[0] == record_id for _, columns, rows in self.sightings if "remark" in columns for row in rows
        )

    def saw_name(self, app: str, name: str) -> bool:
        hinted = (name == new and old.startswith(f"{app}.") for old, new in self.plan.given.hints.items())
        shown = (name in columns for operation, columns, _ in self.sightings if operation.app == app)
        return f"{app}.{name}" in self.told or any(hinted) or any(shown)


Proceed = Callable[[Ledger, Operation], Result]
"""The stages of a call that come after the present one."""
