"""The records of the four built-in apps, and the values that their fields take.

A record is a named tuple whose first field is its id. Times are minutes since the episode began.
"""

from typing import Literal, NamedTuple, get_args

__all__ = ["Account", "Employee", "Issue", "Ticket"]

Territory = Literal["north", "south", "east", "west"]
Health = Literal["green", "yellow", "red"]
Department = Literal["engineering", "support", "sales"]
AppName = Literal["jira", "zendesk", "salesforce", "workday"]

TERRITORIES: tuple[str, ...] = get_args(Territory)
DEPARTMENTS: tuple[str, ...] = get_args(Department)
PRIORITIES = ("P0", "P1", "P2", "P3")
ISSUE_STATUSES = ("open", "in_progress", "closed")
TIERS = ("enterprise", "business", "starter")
DEAL_STAGES = ("prospect", "proposal", "negotiation", "won", "lost")
LEVELS = ("junior", "mid", "senior", "lead")

ACCESS: dict[str, tuple[AppName, ...]] = {
    "engineering": ("jira", "workday"),
    "support": ("jira", "workday", "zendesk"),
    "sales": ("salesforce", "workday"),
}
"""The apps that each department uses, in the sorted order of `Employee.access`."""


class Employee(NamedTuple):
    employee_id: str
    name: str
    email: str
    department: str
    level: str
    status: str
    territory: str
    specialty: str
    manager_id: str
    access: tuple[str, ...]
    agent_profile: str
    """The address of their Zendesk profile, if they have one."""
    onboarding: str = ""
    """The task's state: `open`, `done`, or empty if there is none. Likewise `offboarding`."""
    offboarding: str = ""
    remark: str = ""


class Account(NamedTuple):
    """A customer, with its one opportunity."""

    account_id: str
    name: str
    tier: str
    territory: str
    health: str
    owner: str
    arr: int
    deal_stage: str
    amount: int
    approved_amount: int = 0
    churn_risk: bool = False
    notes: tuple[str, ...] = ()
    remark: str = ""


class Issue(NamedTuple):
    issue_id: str
    title: str
    component: str
    status: str
    priority: str
    assignee: str
    customer_id: str
    opened: int
    labels: tuple[str, ...] = ()
    remark: str = ""


class Ticket(NamedTuple):
    ticket_number: str
    subject: str
    component: str
    customer_id: str
    urgency: str
    agent_email: str
    opened: int
    acknowledged: int | None
    resolved: bool
    issue_id: str
    """The single link between a ticket and an issue."""
    waiting_on: str = ""
    """Another issue that must be closed before the ticket can be resolved."""
    sla_met: bool | None = None
    notes: tuple[str, ...] = ()
    remark: str = ""

    @property
    def state(self) -> str:
        return "resolved" if self.resolved else "new" if self.acknowledged is None else "open"
