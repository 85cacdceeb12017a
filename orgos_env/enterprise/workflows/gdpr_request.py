from orgos_env.core import Steps
from orgos_env.engine.data.clock import DAY, minutes
from orgos_env.enterprise.apps import salesforce, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Rule, Scene, Workflow
from orgos_env.enterprise.names import FIRST_NAMES, LAST_NAMES
from orgos_env.enterprise.records import Account, Ticket
from orgos_env.enterprise.rules import GDPR_DEADLINE
from orgos_env.enterprise.words import Symptom
from orgos_env.enterprise.workflows import planting, policies


class GdprRequest(Workflow):
    """Resolve a customer's erasure requests that have fallen due, and only those."""

    role = Role.SUPPORT
    calls = 6
    wordings = [
        "Resolve the GDPR erasure tickets from {customer} that have fallen due, and no others.",
        "{customer} has several GDPR erasure tickets. Resolve just those that are due by now.",
        "Go through the erasure tickets of {customer}, and resolve only the ones already due under GDPR.",
        "The data is erased for every due GDPR request from {customer}. Resolve those tickets and leave the rest.",
    ]
    transfer_wordings = [
        "Privacy backlog, {customer}: an erasure ticket whose date has come gets resolved; one with time left waits.",
        "Our privacy officer wants the due erasure tickets of {customer} marked resolved, and nothing ahead of time.",
    ]
    rules = [GDPR_DEADLINE]
    checklist = {
        "Find the customer's account": (salesforce.ListAccounts,),
        "List its erasure tickets": (zendesk.ListTickets,),
        "Resolve each one that is due": (zendesk.ResolveTicket,),
    }
    blockers = ["identity_unverified", "change_freeze"]

    def plant(self, scene: Scene) -> Case:
        draw, account = scene.draw, scene.account()

        def requests(customer: Account) -> list[Ticket]:
            """The first is due and the second is not. The others may be due only under the changed rule."""
            ages = [draw.integer(31, 45), draw.integer(1, 6), *draw.choices(range(8, 30), draw.integer(1, 2))]
            return [
                self.request(scene, customer, days)
                for days in ages + [draw.integer(31, 45)] * draw.chance(0.4)
            ]

        tickets = requests(account)
        due = [each for each in tickets if -each.opened > scene.limits[GDPR_DEADLINE] * DAY]
        others = [each for each in tickets if each not in due]
        case = Case(due[0], customer=account.name)
        for record in (account, *others):
            case.permit(record)
        if scene.difficulty.near_misses:
            others += [
                *requests(scene.namesake(account)),
                self.request(scene, account, draw.integer(31, 45), "training"),
            ]
        for late in due:
            case.want(f"due request resolved: {late.ticket_number}", late, resolved=True)
            case.near_miss(late.ticket_number, *(other.ticket_number for other in others))
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        account = yield from desk.find_account(request["customer"])
        listing = zendesk.ListTickets(query="erasure", customer_id=account["account_id"])
        tickets = yield from desk.rows(listing)
        due = [ticket for ticket in tickets if minutes(ticket["age"]) >= desk.limits[self.rules[0]] * DAY]
        for ticket in self._workable(due, desk):
            yield zendesk.ResolveTicket(ticket_number=ticket["ticket_number"])

    @staticmethod
    def request(scene: Scene, customer: Account, days: int, kind: str = "erasure") -> Ticket:
        subject = f"GDPR {kind} request for {scene.draw.choice(FIRST_NAMES)} {scene.draw.choice(LAST_NAMES)}"
        return scene.open_ticket(customer, Symptom(subject, "identity"), age=days * DAY)


_DEADLINE = Rule.drawn(
    "A GDPR erasure request is due when it is {} days old or more.",
    range(25, 61),
    GDPR_DEADLINE.affects,
)
_REQUESTS = 14


class PagedGdprRequest(planting.Sweep, GdprRequest):
    """The deadline is drawn, the ages crowd round it, and the list takes several pages."""

    calls = 14
    procedure = [
        policies.EXACT,
        "A stop in force on an erasure ticket excludes just that ticket: leave it alone, and do the rest.",
    ]
    rules = [_DEADLINE]

    def plant(self, scene: Scene) -> Case:
        draw, limit = scene.draw, scene.limits[_DEADLINE]

        def requests(customer: Account) -> tuple[list[Ticket], list[Ticket]]:
            count = draw.integer(3, 9)
            ages = planting.ages_around(scene, limit, _REQUESTS, count)
            tickets = [self.request(scene, customer, days) for days in ages]
            tickets.append(self.request(scene, customer, limit + draw.integer(0, 9), "training"))
            planting.stop_one(scene, tickets[count:])
            return planting.stop_one(scene, tickets[:count]), tickets

        accounts = planting.accounts(scene)
        (due, tickets), *elsewhere = map(requests, accounts)
        case = Case(due[0], customer=accounts[0].name)
        for record in (accounts[0], *tickets[:-1]):
            case.permit(record)
        others = [ticket for ticket in tickets if ticket not in due] + [theirs[0] for theirs, _ in elsewhere]
        for late in due:
            case.want(f"due request resolved: {late[0]}", late, resolved=True)
            case.near_miss(late[0], *(other[0] for other in others))
        return case
