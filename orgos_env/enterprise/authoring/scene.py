"""The tools with which a workflow plants OrgOS's records."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from orgos_env.engine import Rule
from orgos_env.engine.authoring import scene
from orgos_env.engine.data.clock import HOUR
from orgos_env.engine.data.world import changed
from orgos_env.enterprise.apps import jira, salesforce, workday
from orgos_env.enterprise.names import FIRST_NAMES, FOUNDERS, LAST_NAMES
from orgos_env.enterprise.records import ACCESS, LEVELS, TERRITORIES, TIERS, Account, Employee, Issue, Ticket
from orgos_env.enterprise.words import SYMPTOMS, TRADES, Symptom

_SYMPTOMS = {symptom.title: symptom for symptom in SYMPTOMS}
_TITLES = tuple(_SYMPTOMS)
_NAME = itemgetter(1)


@dataclass
class Scene(scene.Scene):
    """The company as a workflow finds it.

    Each builder adds a new record, with the given fields and believable values for the rest. So the requests of
    an inbox never share a record, and the generated ones stay bystanders. `unique` avoids the titles and
    names that are in use.

    Attributes:
        customers: The generated accounts, which no request concerns.
    """

    customers: Sequence[Account] = field(init=False)

    def __post_init__(self) -> None:
        world = self.world
        self.customers = list(world.all(Account))
        names = " ".join(map(_NAME, [*self.customers, *world.all(Employee)])).split()
        self._taken = {*names, *map(_NAME, [*world.all(Issue), *world.all(Ticket)])}

    def symptom(self) -> Symptom:
        """A symptom that no ticket or issue has yet."""
        return _SYMPTOMS[self.unique(_TITLES)]

    def staff(self, department: str, **fields: Any) -> list[Employee]:
        """The department's active employees that have these values."""
        people = [p for p in self.world.all(Employee) if p.department == department and p.status == "active"]
        for name, value in fields.items():
            people = [person for person in people if getattr(person, name) == value]
        return people

    def age_in_time(self, sla: Rule, calls: int) -> int:
        """A ticket's age that leaves twice the time the reference takes to acknowledge it, `calls` into the work."""
        return self.draw.integer(0, self.limits[sla] - self.time_for(calls))

    def time_for(self, calls: int) -> int:
        """Twice the minutes that the reference takes to get this many calls into the request."""
        return 2 * (self.earlier_calls + calls + self.difficulty.fault_calls)

    def age_at_ease(self, sla: Rule) -> int | None:
        """A bystander's age that stays within the SLA however long the episode lasts, if there is one."""
        oldest = self.limits[sla] - self.longest
        return self.draw.integer(0, oldest) if oldest >= 0 else None

    def age_in_breach(self, sla: Rule) -> int:
        """An age past the SLA. Where the rule has changed, it is mostly one that the old rule would allow."""
        limit = self.limits[sla]
        return self.draw.integer(limit + 2, 2 * limit + limit // 4)

    def account(self, **fields: Any) -> Account:
        """A customer in fair health, owned by a rep of its territory."""
        draw, territory = self.draw, fields.get("territory") or self.draw.choice(TERRITORIES)
        founder = self.unique(FOUNDERS)
        rep = self.staff("sales", territory=territory, level="mid")[0]
        account = Account(
            self.world.new_id(Account, draw),
            f"{founder} {draw.choice(TRADES)}",
            draw.choice(TIERS),
            territory,
            draw.choice(("green", "yellow")),
            rep.email,
            draw.choice(salesforce.ANNUAL_REVENUES),
            draw.choice(("prospect", "proposal", "negotiation")),
            draw.choice(salesforce.DEAL_AMOUNTS),
        )
        return self.world.put(changed(account, fields))

    def namesake(self, account: Account, **fields: Any) -> Account:
        """A customer whose name begins like this one's."""
        founder = account.name.partition(" ")[0]
        self._taken.add(account.name)
        name = self.unique([f"{founder} {trade}" for trade in TRADES])
        return self.account(name=name, **fields)

    def ticket(self, account: Account, symptom: Symptom, *, age: int | None = None, **fields: Any) -> Ticket:
        """A ticket `age` minutes old: by default new, unassigned and with no urgency."""
        opened = -self._age(age)
        number = self.world.new_id(Ticket, self.draw)
        ticket = Ticket(number, *symptom, account.account_id, "", "", opened, None, False, "")
        return self.world.put(changed(ticket, fields))

    def open_ticket(
        self, account: Account, symptom: Symptom, *, age: int | None = None, **fields: Any
    ) -> Ticket:
        """A ticket that was acknowledged at once."""
        urgency, age = self.draw.choice(("P2", "P3")), self._age(age)
        usual = {"urgency": urgency, "acknowledged": fields.get("opened", -age)}
        return self.ticket(account, symptom, age=age, **usual | fields)

    def _age(self, age: int | None) -> int:
        return self.draw.integer(1, 10 * HOUR) if age is None else age

    def issue(self, symptom: Symptom, **fields: Any) -> Issue:
        """An open issue of no customer, with its component's engineer."""
        issue = Issue(
            self.world.new_id(Issue, self.draw),
            *symptom,
            "open",
            self.draw.choice(("P1", "P2", "P3")),
            self.staff("engineering", specialty=symptom.component)[0].email,
            "",
            self.draw.choice(jira.OPENING_TIMES),
        )
        return self.world.put(changed(issue, fields))

    def employee(
        self, department: str, status: str, *, surname: str | None = None, **fields: Any
    ) -> Employee:
        """An employee under the department's lead. Workflows count on the active ones in sales and engineering."""
        first_name = self.unique(FIRST_NAMES)
        email = workday.address(first_name)
        employee = Employee(
            self.world.new_id(Employee, self.draw),
            f"{first_name} {surname or self.unique(LAST_NAMES)}",
            email,
            department,
            self.draw.choice(LEVELS[:3]),
            status,
            self.draw.choice(TERRITORIES),
            "",
            self.staff(department, level="lead")[0].employee_id,
            ACCESS[department],
            email if department == "support" else "",
        )
        return self.world.put(changed(employee, fields))
