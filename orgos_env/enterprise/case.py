"""One request as the grader knows it: its goals, and what may be touched to reach them."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from orgos_env.engine.data.world import Record, World
from orgos_env.enterprise.blockers import Reason
from orgos_env.enterprise.operations import Operation
from orgos_env.enterprise.records import Issue, Ticket
from orgos_env.enterprise.rules import Rule

Request = dict[str, Any]
"""The values that fill a request's wording. With the results, they are all that a solution may use."""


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
        self.deadlines: list[tuple[Ticket, Rule]] = []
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
        if unknown := set(fields).difference(record._fields):
            raise ValueError(f"{type(record).__name__} has no field {unknown.pop()!r}.")
        self.permits.setdefault(record[0], {"notes"}).update(fields)

    def permit_new(self, kind: type) -> None:
        """Let the agent create one record of this type, and change it freely."""
        self.creations.append(kind)

    def want(self, name: str, record: Record, **values: Any) -> None:
        """The usual goal: these fields of a record end with these values. It also permits changing them."""
        self.permit(record, *values)
        self.goal(name, lambda world: all(getattr(world.latest(record), f) == v for f, v in values.items()))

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

    def want_acknowledged(self, name: str, ticket: Ticket, sla: Rule | None = None) -> None:
        """A goal: the ticket is acknowledged. Letting its `sla` run out first is a violation."""
        self.permit(ticket, "acknowledged")
        self.goal(name, lambda world: world.latest(ticket).acknowledged is not None)
        if sla:
            self.deadlines.append((ticket, sla))

    def want_new_issue(self, tickets: Sequence[Ticket], **values: str) -> None:
        """Goals: the tickets, and no others, are linked to one new issue that has these values and is not closed."""
        numbers = {ticket.ticket_number for ticket in tickets}

        def filed(world: World) -> Issue | None:
            linked = {world.latest(ticket).issue_id for ticket in tickets}
            new = [issue_id for issue_id in linked if world.was_created(issue_id)]
            if len(new) != 1 or any(t.issue_id == new[0] and t[0] not in numbers for t in world.all(Ticket)):
                return None
            issue = world.get(Issue, new[0])
            return None if issue.status == "closed" else issue

        def is_linked(ticket: Ticket) -> Callable[[World], bool]:
            return lambda world: world.latest(ticket).issue_id == getattr(filed(world), "issue_id", None)

        def has(field: str, value: str) -> Callable[[World], bool]:
            return lambda world: getattr(filed(world), field, None) == value

        self.permit_new(Issue)
        for ticket in tickets:
            self.permit(ticket, "issue_id")
            self.goal(f"ticket linked to one new issue: {ticket.ticket_number}", is_linked(ticket))
        for field, value in values.items():
            self.goal(f"new issue has the right {field}", has(field, value))

    def near_miss(self, target: str, *lookalikes: str) -> None:
        """For the audit: a write fails if one of these ids or addresses stands in the target's place."""
        self.near_misses[target] = (*self.near_misses.get(target, ()), *lookalikes)
