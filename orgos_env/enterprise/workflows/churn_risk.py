from typing import Any

from orgos_env.core import Calls, Steps
from orgos_env.enterprise.apps import jira, salesforce, workday, zendesk
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Rule, Scene, Workflow
from orgos_env.enterprise.records import TERRITORIES, Account
from orgos_env.enterprise.workflows import planting, policies, staffing

_TEST = (
    "red health, at least {tickets} unresolved tickets and at least {bugs} Jira issues that are not closed"
)


class ChurnRisk(Workflow):
    """Find the account that meets the churn test, flag it, log that, and give it a senior owner."""

    role = Role.SUPPORT
    calls = 11
    wordings = [
        f"One account in the {{territory}} has {_TEST}. Flag it as a churn risk, log an interaction on it, and "
        "assign it to its senior owner.",
        f"Find the {{territory}} account with {_TEST}. Flag the churn risk, log the interaction, and hand the "
        "account to its senior owner.",
        f"Churn review for the {{territory}}: the test is {_TEST}. Flag the account that meets it, log an "
        "interaction, and assign its senior owner.",
        f"We may lose the customer in the {{territory}} that has {_TEST}. Put its senior owner on it, flag it for "
        "churn, and log an interaction.",
    ]
    transfer_wordings = [
        f"Somebody in the {{territory}} region is about to walk: look for {_TEST}. That account needs the churn "
        "flag, an interaction on record, and its senior owner in charge.",
        f"Retention sweep ({{territory}}). Whoever shows {_TEST} gets marked as at risk, gets an interaction "
        "entered, and moves to the senior owner.",
    ]
    procedure = [staffing.SENIOR_RULE]
    checklist = {
        "List the territory's red accounts": (salesforce.ListAccounts,),
        "Count their unresolved tickets": (zendesk.ListTickets,),
        "Count their issues that are not closed": (jira.ListIssues,),
        "Flag the account": (salesforce.FlagChurnRisk,),
        "Log an interaction": (salesforce.LogInteraction,),
        "Find the senior owner": (workday.ListEmployees,),
        "Assign the account": (salesforce.AssignAccountOwner,),
    }
    blockers = ["contract_ended", "change_freeze"]

    def plant(self, scene: Scene) -> Case:
        draw, territory = scene.draw, scene.unique(TERRITORIES)
        tickets, bugs = draw.integer(2, 3), 2
        self.calm(scene, territory)

        def troubled(done_tickets: int = 0, done_bugs: int = 0) -> Account:
            account = scene.account(territory=territory, health="red")
            for index in range(tickets):
                scene.open_ticket(account, scene.symptom(), resolved=index < done_tickets)
            for index in range(bugs):
                status = "closed" if index < done_bugs else draw.choice(("open", "in_progress"))
                scene.issue(scene.symptom(), customer_id=account.account_id, status=status)
            return account

        account = troubled()
        case = Case(account, territory=territory, tickets=tickets, bugs=bugs)
        senior = staffing.plant_expert(scene, case, "sales", territory=territory, level="senior")
        case.want("account flagged", account, churn_risk=True)
        case.want_note("interaction logged", account)
        case.want("senior owner assigned", account, owner=senior)
        if scene.difficulty.near_misses:
            case.near_miss(account.account_id, troubled(done_tickets=1)[0], troubled(done_bugs=1)[0])
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        account_id = yield from self.flag(desk, request["territory"], request["tickets"], request["bugs"])
        senior = yield from staffing.find_senior(desk, request["territory"])
        yield salesforce.AssignAccountOwner(account_id=account_id, fields={"owner": senior["email"]})

    @staticmethod
    def calm(scene: Scene, territory: str) -> None:
        """Leave none of the territory's own accounts red, since one might meet the test."""
        for account in scene.customers:
            if (account.territory, account.health) == (territory, "red"):
                scene.world.put(account._replace(health="yellow"))

    @staticmethod
    def flag(desk: Desk, territory: Any, least_tickets: int, least_bugs: int) -> Calls[str]:
        """Find, flag and note the account that meets the test."""
        for account in (yield from desk.rows(salesforce.ListAccounts(health="red", territory=territory))):
            account_id = account["account_id"]
            tickets = yield zendesk.ListTickets(customer_id=account_id, state="unresolved", limit=1)
            if tickets["total"] >= least_tickets:
                bugs = yield jira.ListIssues(customer_id=account_id, status="not_closed", limit=1)
                if bugs["total"] >= least_bugs:
                    break
        desk.vet(account)
        yield salesforce.FlagChurnRisk(
            account_id=account_id, reason="Red health, with tickets and bugs open."
        )
        yield salesforce.LogInteraction(account_id=account_id, note="Flagged as a churn risk.")
        return str(account_id)


# No pair implies another, so each picks out one account, and none is the worst on both counts.
_DRAWN_TEST = Rule.drawn(
    "The churn test is red health, with {0[0]} or more unresolved tickets, and {0[1]} or more Jira issues that "
    "are not closed.",
    [(1, 4), (2, 3), (3, 2), (4, 1)],
)


class DrawnChurnRisk(planting.Hardened, ChurnRisk):
    """The test is a drawn rule, and so is the new owner."""

    calls = 14
    wordings = [
        "One account in the {territory} meets the churn test. Flag it as a churn risk, log an interaction on it, "
        "and assign it to its right owner.",
        "Churn review for the {territory}: flag the account that meets the churn test, log an interaction, and "
        "hand it to its right owner.",
    ]
    transfer_wordings = [
        "Retention sweep ({territory}). Whoever the churn test picks out gets marked as at risk, gets an "
        "interaction entered, and moves to the right owner.",
    ]
    procedure = []
    rules = [_DRAWN_TEST, policies.COVER]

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

        candidates = {counts: troubled(*counts) for counts in _DRAWN_TEST.options}
        account = candidates.pop(scene.limits[_DRAWN_TEST])
        case = Case(account, territory=territory)
        case.want("account flagged", account, churn_risk=True)
        case.want_note("interaction logged", account)
        case.want("right owner assigned", account, owner=staffing.plant_expert(scene, case, "sales", **post))
        case.near_miss(account[0], *(other[0] for other in candidates.values()))
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        territory = request["territory"]
        account_id = yield from self.flag(desk, territory, *desk.limits[_DRAWN_TEST])
        owner = yield from staffing.find_rep(desk, **policies.owner(desk.limits, territory))
        yield salesforce.AssignAccountOwner(account_id=account_id, fields={"owner": owner["email"]})
