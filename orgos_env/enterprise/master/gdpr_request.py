from orgos_env.enterprise import rules
from orgos_env.enterprise.authoring import Case, Rule, Scene
from orgos_env.enterprise.master import planting, policies
from orgos_env.enterprise.master.planting import Sweep
from orgos_env.enterprise.records import Account, Ticket
from orgos_env.enterprise.workflows.gdpr_request import GdprRequest

_DEADLINE = Rule.drawn(
    "A GDPR erasure request is due when it is {} days old or more.",
    range(25, 61),
    rules.GDPR_DEADLINE.affects,
)
_REQUESTS = 14


class PagedGdprRequest(Sweep, GdprRequest):
    """The deadline is drawn, the ages crowd round it, and the list takes several pages."""

    calls = 14
    procedure = (
        policies.EXACT,
        "A stop in force on an erasure ticket excludes just that ticket: leave it alone, and do the rest.",
    )
    rules = (_DEADLINE,)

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
