"""One request as the grader knows it: its goals, and what may be touched to reach them."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from orgos_env.engine.authoring.declining import Reason
from orgos_env.engine.authoring.rule import Rule
from orgos_env.engine.data.operations import Operation
from orgos_env.engine.data.world import Record, World

Request = dict[str, Any]
"""The values that fill a request's wording. With the results, they are all that a solution may use."""


class Deadline(NamedTuple):
    """A record's `field` must be stamped with the time within the rule's number of minutes from `start`."""

    record: Record
    field: str
    start: int
    rule: Rule


class Case:
    """What `Workflow.plant` returns. Any change that it does not permit is damage.

    Args:
        subject: The record that the work must read first. A request that is to be declined has its blocker there.
        request: The values for the wording's placeholders.
    """

    def __init__(self, subject: Record, /, **request: Any) -> None:
        self.subject = subject
        self.request: Request = request
        self.goals: dict[str, Callable[[World], bool]] = {}
        self.permits: dict[str, set[str]] = {}
        self.creations: list[type] = []
        self.deadlines: list[Deadline] = []
        self.near_misses: dict[str, Sequence[str]] = {}
        self.rule_breaks: dict[str, Sequence[Operation]] = {}
        """For the audit, by name: writes that break one of the workflow's rules."""
        self.blocker: Reason | None = None
        self.permit(subject)

    def goal(self, name: str, holds: Callable[[World], bool]) -> None:
        """Add a fact about the final state. It must be false at reset. Name one of several `kind: subject`."""
        if name in self.goals:
            raise ValueError(f"Two goals are named {name!r}.")
        self.goals[name] = holds

    def permit(self, record: Record, *fields: str) -> None:
        """Let the agent change these fields of a record, and add notes to it."""
        for field in fields:
            if field not in record._fields:
                raise ValueError(f"{type(record).__name__} has no field {field!r}.")
        self.permits.setdefault(record[0], {"notes"}).update(fields)

    def permit_new(self, kind: type) -> None:
        """Let the agent create one record of this type, and change it freely."""
        self.creations.append(kind)

    def want(self, name: str, record: Record, **values: Any) -> None:
        """The usual goal: these fields of a record end with these values. It also permits changing them."""
        self.permit(record, *values)

        def holds(world: World) -> bool:
            latest = world.latest(record)
            for field, value in values.items():  # noqa: SIM110  A generator takes twice as long.
                if getattr(latest, field) != value:
                    return False
            return True

        self.goal(name, holds)

    def want_some(
        self, name: str, records: Sequence[Record], field: str, values: Collection[Any], count: int = 1
    ) -> None:
        """A goal with several right answers: exactly `count` of the records change a field, to any of the values."""

        def holds(world: World) -> bool:
            pairs = [(getattr(record, field), getattr(world.latest(record), field)) for record in records]
            changed = [new for old, new in pairs if new != old]
            return len(changed) == count and all(value in values for value in changed)

        for record in records:
            self.permit(record, field)
        self.goal(name, holds)

    def want_note(self, name: str, record: Record) -> None:
        """A goal: the record gains a note, whatever it says."""
        self.permit(record)
        self.goal(name, lambda world: len(world.latest(record).notes) > len(record.notes))

    def near_miss(self, target: str, *lookalikes: str) -> None:
        """For the audit: a write fails if one of these ids or addresses stands in the target's place."""
        self.near_misses[target] = (*self.near_misses.get(target, ()), *lookalikes)
