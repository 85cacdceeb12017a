"""Jira: engineering issues."""

from collections.abc import Iterable
from operator import attrgetter, itemgetter
from typing import Literal

from pydantic import Field

from orgos_env.core import Draw, Result
from orgos_env.engine import FieldWrite, Listing, Operation, Read, World
from orgos_env.engine.data.clock import DAY, age
from orgos_env.enterprise.app import App, Role
from orgos_env.enterprise.apps.workday import employee_at
from orgos_env.enterprise.records import ISSUE_STATUSES, PRIORITIES, Account, Employee, Issue, Ticket
from orgos_env.enterprise.words import SYMPTOMS

OPENING_TIMES = tuple(range(-90 * DAY, -DAY, DAY))

_COLUMNS = ("issue_id", "title", "status", "priority", "assignee", "customer_id", "age")
_CELLS = attrgetter(*_COLUMNS[:-1])


class ListIssues(Listing):
    """List Jira issues."""

    status: Literal["open", "in_progress", "closed", "not_closed"] | None = Field(
        default=None, description="Filter."
    )
    customer_id: str | None = Field(default=None, description="Account id.")
    assignee: str | None = Field(default=None, description="Email.")
    label: str | None = Field(default=None, description="Filter.")

    def apply(self, world: World, /) -> Result:
        issues: Iterable[Issue] = world.all(Issue)
        if self.status:
            wanted = ("open", "in_progress") if self.status == "not_closed" else (self.status,)
            issues = [issue for issue in issues if issue.status in wanted]
        if self.label:
            issues = [issue for issue in issues if self.label.casefold() in issue.labels]

        def row(issue: Issue) -> tuple[str, ...]:
            return *_CELLS(issue), age(world.now - issue.opened)

        return self.page(issues, _COLUMNS, row, customer_id=self.customer_id, assignee=self.assignee)


class GetIssue(Read):
    """Read an issue, with its labels and tickets."""

    issue_id: str = Field(description="Issue id.")

    def apply(self, world: World, /) -> Result:
        issue = world.get(Issue, self.issue_id)
        tickets = tuple(
            sorted(ticket[0] for ticket in world.all(Ticket) if ticket.issue_id == issue.issue_id)
        )
        fields = (*_COLUMNS[:-1], "component", "labels")
        return self.show(issue, *fields, age=age(world.now - issue.opened), tickets=tickets)


class CreateIssue(FieldWrite):
    """File a new issue."""

    prerequisite = True
    prose = ("title",)
    takes = {"priority": PRIORITIES, "assignee": ()}
    optional = ("assignee",)

    title: str = Field(min_length=1, description="Title.")
    fields: dict[str, str] = Field(description="priority and optional assignee (an email), by current names.")

    def apply(self, world: World, /) -> Result:
        assignee = employee_at(world, self.fields["assignee"]).email if "assignee" in self.fields else ""
        issue = Issue(
            world.new_id(Issue), self.title, "", "open", self.fields["priority"], assignee, "", world.now
        )
        return Read.show(world.create(issue), "status", "priority", "assignee")


class UpdateStatus(FieldWrite):
    """Set an issue's status: open, in_progress or closed."""

    takes = {"status": ISSUE_STATUSES}

    issue_id: str = Field(description="Issue id.")
    fields: dict[str, str] = Field(description="status, by its current name.")

    def apply(self, world: World, /) -> Result:
        return world.update(world.get(Issue, self.issue_id), **self.fields)


class SetPriority(FieldWrite):
    """Set an issue's priority, from P0 (highest) to P3."""

    takes = {"priority": PRIORITIES}

    issue_id: str = Field(description="Issue id.")
    fields: dict[str, str] = Field(description="priority, by its current name.")

    def apply(self, world: World, /) -> Result:
        return world.update(world.get(Issue, self.issue_id), **self.fields)


class AssignOwner(FieldWrite):
    """Assign an issue."""

    takes = {"assignee": ()}

    issue_id: str = Field(description="Issue id.")
    fields: dict[str, str] = Field(description="assignee (an email), by its current name.")

    def apply(self, world: World, /) -> Result:
        issue = world.get(Issue, self.issue_id)
        return world.update(issue, assignee=employee_at(world, self.fields["assignee"]).email)


class AddLabel(Operation):
    """Label an issue."""

    issue_id: str = Field(description="Issue id.")
    label: str = Field(min_length=1, description="Label.")

    def apply(self, world: World, /) -> Result:
        issue = world.get(Issue, self.issue_id)
        return world.update(issue, labels=tuple(sorted({*issue.labels, self.label.casefold()})))


class LinkZendeskTicket(Operation):
    """Link a ticket to an issue, replacing its old link."""

    issue_id: str = Field(description="Issue id.")
    ticket_number: str = Field(description="Ticket number.")

    def apply(self, world: World, /) -> Result:
        return link(world, self.ticket_number, self.issue_id)


def link(world: World, ticket_number: str, issue_id: str) -> Result:
    return world.update(world.get(Ticket, ticket_number), issue_id=world.get(Issue, issue_id).issue_id)


class CloseIssue(Operation):
    """Close an issue."""

    issue_id: str = Field(description="Issue id.")

    def apply(self, world: World, /) -> Result:
        return world.update(world.get(Issue, self.issue_id), status="closed")


def _populate(world: World, draw: Draw, count: int = 50) -> None:
    engineers = dict(map(attrgetter("specialty", "email"), world.all(Employee)))
    symptoms = draw.sample(SYMPTOMS, count)
    titles, components = map(itemgetter(0), symptoms), [*map(itemgetter(1), symptoms)]
    world.fill(
        Issue,
        world.new_ids(Issue, count, draw),
        titles,
        components,
        draw.choices(ISSUE_STATUSES, count),
        draw.choices(("P0", "P1", "P1", "P2", "P2", "P2", "P3", "P3"), count),
        map(engineers.get, components),
        draw.choices(world.ids(Account), count),
        draw.choices(OPENING_TIMES, count),
    )


_OPERATIONS = (
    ListIssues,
    GetIssue,
    CreateIssue,
    UpdateStatus,
    SetPriority,
    AssignOwner,
    AddLabel,
    LinkZendeskTicket,
    CloseIssue,
)

APP = App(
    name="jira",
    records={Issue: "JIRA"},
    operations=_OPERATIONS,
    populate=_populate,
    renames={
        "priority": ("severity", "urgency_level", "importance"),
        "assignee": ("owner", "assigned_to", "responsible"),
        "status": ("state", "current_state", "workflow_step"),
    },
    grants={Role.SUPPORT: _OPERATIONS, Role.ENGINEER: _OPERATIONS},
    irreversible={"labels": ()},
    binding=("assignee",),
)
