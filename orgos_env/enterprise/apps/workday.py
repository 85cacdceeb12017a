"""Workday: employees, their access and tasks, SLA events and budget approvals."""

from operator import itemgetter
from typing import Literal

from pydantic import Field

from orgos_env.core import Draw, Refusal, Result
from orgos_env.core.result import echo
from orgos_env.engine import FieldWrite, Listing, Operation, Read, World
from orgos_env.enterprise.app import App, Role
from orgos_env.enterprise.names import FIRST_NAMES, LAST_NAMES
from orgos_env.enterprise.records import (
    ACCESS,
    DEPARTMENTS,
    LEVELS,
    TERRITORIES,
    Account,
    AppName,
    Department,
    Employee,
    Territory,
    Ticket,
)
from orgos_env.enterprise.words import COMPONENTS

_COLUMNS = Employee._fields[: Employee._fields.index("manager_id")]
_row = itemgetter(slice(len(_COLUMNS)))


def address(first_name: str) -> str:
    return f"{first_name.lower()}@corp.example"


def employee_at(world: World, email: str) -> Employee:
    """The employee with this address. Refuses the call if there is none."""
    wanted = email.casefold()
    for employee in world.all(Employee):
        if employee.email == wanted:
            return employee
    raise Refusal("not_found", f"No employee has the email {echo(email)}. Take one from list_employees.")


def open_tickets(world: World, email: str) -> int:
    return sum(ticket.agent_email == email and not ticket.resolved for ticket in world.all(Ticket))


class ListEmployees(Listing):
    """List employees."""

    department: Department | None = Field(default=None, description="Filter.")
    status: Literal["active", "on_leave", "pending", "leaving"] | None = Field(
        default=None, description="Filter."
    )
    territory: Territory | None = Field(default=None, description="Filter.")

    def apply(self, world: World, /) -> Result:
        return self.page(
            world.all(Employee),
            _COLUMNS,
            _row,
            department=self.department,
            status=self.status,
            territory=self.territory,
        )


class GetEmployee(Read):
    """Read an employee, with their access, tasks and ticket load."""

    employee_id: str = Field(description="Employee id.")

    def apply(self, world: World, /) -> Result:
        employee = world.get(Employee, self.employee_id)
        tasks = [task for task in ("onboarding", "offboarding") if getattr(employee, task)]
        load = open_tickets(world, employee.email)
        return self.show(employee, *_COLUMNS, "manager_id", "access", *tasks, unresolved_tickets=load)


class ProvisionAccess(Operation):
    """Give an employee an app."""

    employee_id: str = Field(description="Employee id.")
    app_name: AppName = Field(description="App.")

    def apply(self, world: World, /) -> Result:
        employee = world.get(Employee, self.employee_id)
        return world.update(employee, access=tuple(sorted({*employee.access, self.app_name})))


class RevokeAccess(Operation):
    """Take an app from an employee."""

    employee_id: str = Field(description="Employee id.")
    app_name: AppName = Field(description="App.")

    def apply(self, world: World, /) -> Result:
        employee = world.get(Employee, self.employee_id)
        return world.update(employee, access=tuple(app for app in employee.access if app != self.app_name))


class LogSlaEvent(Operation):
    """Log whether a ticket's SLA was met."""

    ticket_id: str = Field(description="Ticket number.")
    sla_met: bool = Field(description="False for a breach.")

    def apply(self, world: World, /) -> Result:
        return world.update(world.get(Ticket, self.ticket_id), sla_met=self.sla_met)


class RequestBudgetApproval(Operation):
    """Get approval for an account's deal."""

    prerequisite = True
    prose = ("reason",)

    account_id: str = Field(description="Account id.")
    amount: int = Field(gt=0, description="Dollars.")
    reason: str = Field(description="Why.")

    def apply(self, world: World, /) -> Result:
        return world.update(world.get(Account, self.account_id), approved_amount=self.amount)


class CreateOnboardingTask(FieldWrite):
    """Open a hire's onboarding task, or correct it."""

    takes = {"level": LEVELS, "manager_id": ()}

    employee_id: str = Field(description="Employee id.")
    fields: dict[str, str] = Field(description="level and manager_id, by their current names.")

    def apply(self, world: World, /) -> Result:
        hire, manager = world.get(Employee, self.employee_id), world.get(Employee, self.fields["manager_id"])
        return world.update(
            hire, onboarding="open", level=self.fields["level"], manager_id=manager.employee_id
        )


class CompleteTask(Operation):
    """Mark an employee's task as done."""

    employee_id: str = Field(description="Employee id.")
    task: Literal["onboarding", "offboarding"] = Field(description="Task.")

    def apply(self, world: World, /) -> Result:
        employee = world.get(Employee, self.employee_id)
        if not getattr(employee, self.task):
            raise Refusal("not_found", f"{employee.employee_id} has no {self.task} task. See get_employee.")
        return world.update(employee, **{self.task: "done"})


# Workflows count on this: each department has one lead, each component one active engineer, and each territory
# one active senior in sales. A post is a department, a level, a territory and a specialty; None is drawn.
_POSTS = (
    *[(department, "lead", None, "") for department in DEPARTMENTS],
    *[("engineering", None, None, component) for component in COMPONENTS],
    *[("support", None, territory, "") for territory in TERRITORIES],
    *[("sales", level, territory, "") for territory in TERRITORIES for level in ("senior", "mid")],
)


def _populate(world: World, draw: Draw) -> None:
    count = len(_POSTS)
    ids = world.new_ids(Employee, count, draw)
    first_names, last_names = draw.sample(FIRST_NAMES, count), draw.sample(LAST_NAMES, count)
    levels, territories = draw.choices(LEVELS[:3], count), draw.choices(TERRITORIES, count)
    leads = dict(zip(DEPARTMENTS, ids, strict=False))
    for at, (department, level, territory, specialty) in enumerate(_POSTS):
        name, email = f"{first_names[at]} {last_names[at]}", address(first_names[at])
        post = department, level or levels[at], "active", territory or territories[at], specialty
        manager = "" if level == "lead" else leads[department]
        profile = email if department == "support" else ""
        world.put(Employee(ids[at], name, email, *post, manager, ACCESS[department], profile))


APP = App(
    name="workday",
    records={Employee: "EMP"},
    operations=(
        ListEmployees,
        GetEmployee,
        ProvisionAccess,
        RevokeAccess,
        LogSlaEvent,
        RequestBudgetApproval,
        CreateOnboardingTask,
        CompleteTask,
    ),
    populate=_populate,
    renames={
        "level": ("job_level", "seniority", "career_grade"),
        "manager_id": ("reports_to", "direct_manager", "supervisor_id"),
        "status": ("request_status", "approval_state", "worker_status"),
    },
    grants={Role.SUPPORT: (ListEmployees, GetEmployee, LogSlaEvent), Role.ENGINEER: (GetEmployee,)},
    irreversible={"access": ()},
    binding=("manager_id",),
)
