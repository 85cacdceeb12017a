from orgos_env.core import Steps
from orgos_env.enterprise.apps import salesforce
from orgos_env.enterprise.authoring import Case, Desk, Request, Rule, Scene
from orgos_env.enterprise.master import planting, policies
from orgos_env.enterprise.master.planting import Hardened
from orgos_env.enterprise.records import TERRITORIES, Account
from orgos_env.enterprise.workflows import staffing
from orgos_env.enterprise.workflows.churn_risk import ChurnRisk

# No pair implies another, so each picks out one account, and none is the worst on both counts.
_TEST = Rule.drawn(
    "The churn test is red health, with {0[0]} or more unresolved tickets, and {0[1]} or more Jira issues that "
    "are not closed.",
    [(1, 4), (2, 3), (3, 2), (4, 1)],
)


class DrawnChurnRisk(Hardened, ChurnRisk):
    """The test is a drawn rule, and so is the new owner."""

    calls = 14
    wordings = (
        "One account in the {territory} meets the churn test. Flag it as a churn risk, log an interaction on it, "
        "and assign it to its right owner.",
        "Churn review for the {territory}: flag the account that meets the churn test, log an interaction, and "
        "hand it to its right owner.",
    )
    transfer_wordings = (
        "Retention sweep ({territory}). Whoever the churn test picks out gets marked as at risk, gets an "
        "interaction entered, and moves to the right owner.",
    )
    procedure = ()
    rules = (_TEST, policies.COVER)

    def plant(self, scene: Scene) -> Case:
        draw, territory = scene.draw, scene.unique(TERRITORIES)
        self.calm(scene, territory)
        post = policies.owner(scene.limits, territory)
        others = [rep.email for rep in scene.staff("sales") if rep not in scene.staff("sales", **post)]

        def troubled(tickets: int, bugs: int) -> Account:
            account = scene.account(territory=territory, health="red", owner=draw.choice(others))
            for index in range(tickets + draw.integer(0, 1)):
                scene.open_ticket(account, scene.symptom(), resolved=index == tickets)
            for index in range(bugs + draw.integer(0, 1)):
                closed = {"status": "closed"} if index == bugs else {}
                planting.issue(scene, scene.symptom(), customer_id=account.account_id, **closed)
            return account

        candidates = {counts: troubled(*counts) for counts in _TEST.options}
        account = candidates.pop(scene.limits[_TEST])
        case = Case(account, territory=territory)
        case.want("account flagged", account, churn_risk=True)
        case.want_note("interaction logged", account)
        case.want("right owner assigned", account, owner=staffing.plant_expert(scene, case, "sales", **post))
        case.near_miss(account[0], *(other[0] for other in candidates.values()))
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        territory = request["territory"]
        account_id = yield from self.flag(desk, territory, *desk.limits[_TEST])
        owner = yield from staffing.find_rep(desk, **policies.owner(desk.limits, territory))
        yield salesforce.AssignAccountOwner(account_id=account_id, fields={"owner": owner["email"]})
