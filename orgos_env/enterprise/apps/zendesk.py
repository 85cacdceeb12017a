"""Zendesk: customers' tickets."""

from collections.abc import Iterable
from itertools import islice
from operator import attrgetter, itemgetter
from typing import Literal

from pydantic import Field

from orgos_env.core import Draw, Refusal, Result
from orgos_env.engine import FieldWrite, Listing, Operation, Read, World
from orgos_env.engine.data.clock import DAY, HOUR, age
from orgos_env.enterprise.app import App, Role
from orgos_env.enterprise.apps.jira import link
from orgos_env.enterprise.apps.workday import employee_at
from orgos_env.enterprise.records import PRIORITIES, Account, Employee, Issue, Ticket
from orgos_env.enterprise.words import SYMPTOMS

_COLUMNS = ("ticket_number", "subject", "customer_id", "state", "urgency", "agent_email", "age")
_CELLS = attrgetter(*_COLUMNS[:-1])


class ListTickets(Listing):
    """List Zendesk tickets. New ones await acknowledgement."""

    state: Literal["new", "open", "resolved", "unresolved"] | None = Field(
        default=None, description="Filter."
    )
    customer_id: str | None = Field(default=None, description="Account id.")
    agent_email: str | None = Field(default=None, description="Email.")

    def apply(self, world: World, /) -> Result:
        tickets: Iterable[Ticket] = world.all(Ticket)
        if self.state:
            wanted = ("new", "open") if self.state == "unresolved" else (self.state,)
            tickets = [ticket for ticket in tickets if ticket.state in wanted]

        def row(ticket: Ticket) -> tuple[str, ...]:
            return *_CELLS(ticket), age(world.now - ticket.opened)

        return self.page(tickets, _COLUMNS, row, customer_id=self.customer_id, agent_email=self.agent_email)


class GetTicket(Read):
    """Read a ticket, with its component and links."""

    ticket_number: str = Field(description="Ticket number.")

    def apply(self, world: World, /) -> Result:
        ticket = world.get(Ticket, self.ticket_number)
        fields = (*_COLUMNS[:-1], "component", "issue_id", "waiting_on", "notes")
        return self.show(ticket, *fields, age=age(world.now - ticket.opened))


class AcknowledgeTicket(Operation):
    """Acknowledge a new ticket."""

    ticket_number: str = Field(description="Ticket number.")

    def apply(self, world: World, /) -> Result:
        ticket = world.get(Ticket, self.ticket_number)
        if ticket.acknowledged is None:
            world.update(ticket, acknowledged=world.now)
        return {"ticket_number": ticket.ticket_number, "state": world.latest(ticket).state}


class SetUrgency(FieldWrite):
    """Set a ticket's urgency, from P0 (highest) to P3."""

    takes = {"urgency": PRIORITIES}

    ticket_number: str = Field(description="Ticket number.")
    fields: dict[str, str] = Field(description="urgency, by its current name.")

    def apply(self, world: World, /) -> Result:
        return world.update(world.get(Ticket, self.ticket_number), **self.fields)


class AssignAgent(FieldWrite):
    """Assign a ticket."""

    takes = {"agent_email": ()}

    ticket_number: str = Field(description="Ticket number.")
    fields: dict[str, str] = Field(description="agent_email, by its current name.")

    def apply(self, world: World, /) -> Result:
        ticket, agent = world.get(Ticket, self.ticket_number), employee_at(world, self.fields["agent_email"])
        if not agent.agent_profile:
            raise Refusal("not_found", f"{agent.email} has no Zendesk profile. Choose someone in support.")
        return world.update(ticket, agent_email=agent.email)


class EscalateToJira(Operation):
    """Link a ticket to an issue, replacing its old link."""

    ticket_number: str = Field(description="Ticket number.")
    issue_id: str = Field(description="Issue id.")

    def apply(self, world: World, /) -> Result:
        return link(world, self.ticket_number, self.issue_id)


class ResolveTicket(Operation):
    """Resolve a ticket, for good."""

    ticket_number: str = Field(description="Ticket number.")

    def apply(self, world: World, /) -> Result:
        ticket = world.get(Ticket, self.ticket_number)
        world.update(ticket, resolved=True)
        return {"ticket_number": ticket.ticket_number, "state": "resolved"}


class AddNote(Operation):
    """Add a note to a ticket."""

    prose = ("note",)

    ticket_number: str = Field(description="Ticket number.")
    note: str = Field(min_length=1, description="Text.")

    def apply(self, world: World, /) -> Result:
        ticket = world.get(Ticket, self.ticket_number)
        world.update(ticket, notes=(*ticket.notes, self.note))
        return {"ticket_number": ticket.ticket_number, "noted": True}


class CreateAgentProfile(Operation):
    """Give an employee a Zendesk profile."""

    prerequisite = True

    employee_id: str = Field(description="Employee id.")
    email: str = Field(description="Their email.")

    def apply(self, world: World, /) -> Result:
        employee = world.get(Employee, self.employee_id)
        if employee_at(world, self.email) != employee:
            raise Refusal(
                "invalid_arguments", f"That is not {employee.employee_id}'s email. See get_employee."
            )
        return world.update(employee, agent_profile=employee.email)


_NEW, _OPEN, _RESOLVED, _LINKED = 8, 16, 16, 6
_OLD_TIMES, _NEW_TIMES = tuple(range(-20 * DAY, -DAY, DAY)), tuple(range(-10 * HOUR, 0))


def _populate(world: World, draw: Draw) -> None:
    """New tickets are not urgent, so none has an SLA to cross. Open ones are spread evenly over the agents."""
    old, count = _OPEN + _RESOLVED, _NEW + _OPEN + _RESOLVED
    agents = [person.email for person in world.all(Employee) if person.agent_profile and person.manager_id]
    issues = list(islice((issue for issue in world.all(Issue) if issue.status != "closed"), _LINKED))
    unlinked = count - len(issues)
    symptoms = [(issue.title, issue.component) for issue in issues] + draw.choices(SYMPTOMS, unlinked)
    customers = draw.choices(world.ids(Account), unlinked)
    opened = draw.choices(_OLD_TIMES, old) + draw.choices(_NEW_TIMES, _NEW)
    world.fill(
        Ticket,
        world.new_ids(Ticket, count, draw),
        map(itemgetter(0), symptoms),
        map(itemgetter(1), symptoms),
        [issue.customer_id for issue in issues] + customers,
        draw.choices(PRIORITIES, old) + draw.choices(("", "P2", "P3"), _NEW),
        (agents * old)[:old] + [""] * _NEW,
        opened,
        [*opened[:old], *[None] * _NEW],
        [False] * _OPEN + [True] * _RESOLVED + [False] * _NEW,
        [issue.issue_id for issue in issues] + [""] * unlinked,
    )


_FOR_ENGINEERS = (ListTickets, GetTicket, AddNote, ResolveTicket)
_OPERATIONS = (
    *_FOR_ENGINEERS,
    AcknowledgeTicket,
    SetUrgency,
    AssignAgent,
    EscalateToJira,
    CreateAgentProfile,
)

APP = App(
    name="zendesk",
    records={Ticket: "ZD"},
    operations=_OPERATIONS,
    populate=_populate,
    renames={
        "urgency": ("priority", "impact_level", "criticality"),
        "agent_email": ("handler", "assigned_agent", "responder"),
        "state": ("ticket_state", "resolution_status", "lifecycle"),
    },
    grants={Role.SUPPORT: _OPERATIONS, Role.ENGINEER: _FOR_ENGINEERS},
    binding=("agent_email", "sla_met"),
)
