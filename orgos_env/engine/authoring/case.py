"""One request as the grader knows it: its goals, and what may be touched to reach them."""

from collections.abc import Callable, Collection, Container, Iterable, Sequence
from typing import Any, NamedTuple

from orgos_env.core.action import snake_case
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


class Wanted(NamedTuple):
    """The right values of one field. Writing any other is a slip.

    Attributes:
        record: The record as planted, or a function that finds the one that the agent made, if it has.
        right: The values, or a function that gives them. In a field that holds a tuple, they are its items.
    """

    record: Record | Callable[[World], Record | None]
    field: str
    right: Container[Any] | Callable[[World], Container[Any]]

    def subject(self, world: World) -> Record:
        return self.record(world) if callable(self.record) else self.record

    def values(self, world: World) -> Container[Any]:
        return self.right(world) if callable(self.right) else self.right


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
        self.wanted: list[Wanted] = []
        self.alternatives: list[Collection[str]] = []
        """Groups of ids among which the choice is free."""
        self.noted: set[str] = set()
        self._new: list[tuple[type, dict[str, Any]]] = []
        self.deadlines: list[Deadline] = []
        self.near_misses: dict[str, Sequence[str]] = {}
        self.rule_breaks: dict[str, Sequence[Operation] | Callable[[], Sequence[Operation]]] = {}
        """For the audit, by name: writes that break one of the workflow's rules, or a function that gives them."""
        self.blocker: Reason | None = None
        self.permit(subject)

    def goal(self, name: str, holds: Callable[[World], bool]) -> None:
        """Add a fact about the final state. It must be false at reset. Name one of several `kind: subject`."""
        if name in self.goals:
            raise ValueError(f"Two goals are named {name!r}.")
        self.goals[name] = holds

    def permit(self, record: Record, *fields: str) -> None:
        """Let the agent change these fields of a record, and add notes to it."""
        _check_fields(type(record), fields)
        self.permits.setdefault(record[0], {"notes"}).update(fields)

    def permit_only(
        self, record: Record, field: str, right: Container[Any] | Callable[[World], Container[Any]]
    ) -> None:
        """Let the agent change a field, but only to these values, or to those that a function of the world gives."""
        self.permit(record, field)
        self.wanted.append(Wanted(record, field, right))

    def permit_new(self, kind: type) -> None:
        """Let the agent create one record of this type, and change it freely."""
        self.creations.append(kind)

    def want(self, name: str, record: Record, **values: Any) -> None:
        """The usual goal: these fields of a record end with these values. It also permits changing them."""
        self.permit(record, *values)
        for field, value in values.items():
            self.wanted.append(Wanted(record, field, _as_items(value)))

        def holds(world: World) -> bool:
            latest = world.latest(record)
            return all(getattr(latest, field) == value for field, value in values.items())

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
            self.permit_only(record, field, [item for value in values for item in _as_items(value)])
        self.alternatives.append([record[0] for record in records])
        self.goal(name, holds)

    def want_new(self, kind: type[Any], /, **values: Any) -> None:
        """A goal: the agent creates a record of this type, which ends with these values. Its others are free."""
        _check_fields(kind, values)
        self._new.append((kind, values))
        rank, count = self._new.count((kind, values)), sum(other is kind for other, _ in self._new)

        def find(world: World) -> Record | None:
            made = [r for r in world.all(kind) if world.was_created(r[0])]
            fitting = [r for r in made if all(getattr(r, field) == value for field, value in values.items())]
            return fitting[rank - 1] if len(fitting) >= rank else None

        self.permit_new(kind)
        self.wanted += [Wanted(find, field, _as_items(value)) for field, value in values.items()]
        name = f"new {snake_case(kind.__name__).replace('_', ' ')} has the right values"
        self.goal(f"{name}: {count}" if count > 1 else name, lambda world: find(world) is not None)

    def want_note(self, name: str, record: Record) -> None:
        """A goal: the record gains a note, whatever it says."""
        self.permit(record)
        self.noted.add(record[0])
        self.goal(name, lambda world: len(world.latest(record).notes) > len(record.notes))

    def near_miss(self, target: str, *lookalikes: str) -> None:
        """For the audit: a write fails if one of these ids or addresses stands in the target's place."""
        self.near_misses[target] = (*self.near_misses.get(target, ()), *lookalikes)


def _as_items(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def _check_fields(kind: Any, fields: Iterable[str]) -> None:
    for field in fields:
        if field not in kind._fields:
            raise ValueError(f"{kind.__name__} has no field {field!r}.")
