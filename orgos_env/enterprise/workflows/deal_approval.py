from collections.abc import Mapping
from functools import partial
from itertools import permutations
from typing import Any

from orgos_env.core import Steps
from orgos_env.enterprise.apps import salesforce, workday
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Rule, Scene, Workflow
from orgos_env.enterprise.records import DEAL_STAGES, Account
from orgos_env.enterprise.rules import DEAL_APPROVAL
from orgos_env.enterprise.workflows import planting, policies

_AMOUNTS = (range(1_000, 5_001, 500), range(5_500, 10_001, 500), range(10_500, 40_000, 500))


def _moves(account_id: str, *stages: str) -> list[salesforce.UpdateDealStage]:
    return [
        salesforce.UpdateDealStage(account_id=account_id, fields={"deal_stage": stage}) for stage in stages
    ]


class DealApproval(Workflow):
    """Advance a deal, first getting approval if, and only if, its amount needs it."""

    role = Role.MANAGER
    calls = 4
    wordings = [
        "Advance the deal with {customer} by one stage.",
        "The deal with {customer} is ready for its next stage. Please move it on.",
        "Move the opportunity at {customer} to its next stage.",
        "Sales reports progress with {customer}: take their deal one stage further.",
    ]
    transfer_wordings = [
        "Good call with {customer} this morning. Bump the sale up a step in the pipeline.",
        "{customer}: the opportunity should sit one step further along than it does.",
    ]
    procedure = [
        "Deals go from prospect to proposal to negotiation to won.",
        "Request budget approval only for a deal that needs it.",
    ]
    rules = [DEAL_APPROVAL]
    checklist = {
        "Find the customer's account": (salesforce.ListAccounts,),
        "Read its deal": (salesforce.GetOpportunity,),
        "Only if the amount needs it, request approval": (workday.RequestBudgetApproval,),
        "Move the deal": (salesforce.UpdateDealStage,),
    }
    blockers = ["deal_lost", "change_freeze"]

    def plant(self, scene: Scene) -> Case:
        account = scene.account(amount=scene.draw.choice(scene.draw.choice(_AMOUNTS)))
        case = self.case(scene, account)
        if case.rule_breaks:
            stages = self.next_stage(scene.limits, account.deal_stage), account.deal_stage
            case.rule_breaks["skip the approval, and undo it"] = partial(_moves, account[0], *stages)
        if scene.difficulty.near_misses:
            case.near_miss(account.account_id, scene.namesake(account).account_id)
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        account_id = (yield from desk.find_account(request["customer"]))["account_id"]
        deal = yield salesforce.GetOpportunity(account_id=account_id)
        desk.vet(deal)
        if amount := self.to_approve(desk.limits, deal["amount"]):
            yield workday.RequestBudgetApproval(
                account_id=account_id, amount=amount, reason="Over the limit."
            )
        stage = self.next_stage(desk.limits, deal["deal_stage"])
        yield salesforce.UpdateDealStage(account_id=account_id, fields={"deal_stage": stage})

    def case(self, scene: Scene, account: Account) -> Case:
        case, stage = Case(account, customer=account.name), self.next_stage(scene.limits, account.deal_stage)
        case.want("deal at its next stage", account, deal_stage=stage)
        if amount := self.to_approve(scene.limits, account.amount):
            case.want("amount approved", account, approved_amount=amount)
            case.rule_breaks["skip the approval"] = partial(_moves, account[0], stage)
        return case

    def next_stage(self, limits: Mapping[Rule, Any], stage: str) -> str:
        return DEAL_STAGES[DEAL_STAGES.index(stage) + 1]

    def to_approve(self, limits: Mapping[Rule, Any], amount: int) -> int | None:
        return amount if amount > limits[DEAL_APPROVAL] else None


_STAGES = ("prospect", "proposal", "negotiation")
_ORDER = Rule.drawn("Deals go from {0[0]} to {0[1]} to {0[2]} to won.", permutations(_STAGES))
_LIMIT = Rule.drawn(
    "A deal above ${:,} needs budget approval before its stage changes.",
    range(4_000, 17_001, 500),
    DEAL_APPROVAL.affects,
    DEAL_APPROVAL.broken_by,
)
_RESERVE = Rule.drawn(
    "Request budget approval only for a deal that needs it, and for exactly its amount plus ${:,}.",
    range(100, 1_001, 100),
)


class DrawnDealApproval(planting.Hardened, DealApproval):
    """The order of the stages, the limit and the amount to approve are drawn."""

    calls = 5
    procedure = [policies.EXACT]
    rules = [_ORDER, _LIMIT, _RESERVE]

    def plant(self, scene: Scene) -> Case:
        draw, limit = scene.draw, scene.limits[_LIMIT]
        amount = limit + 100 * (draw.integer(1, 25) if draw.chance(0.75) else -draw.integer(0, 25))
        account, *others = planting.accounts(scene, amount=amount)
        case = self.case(scene, account)
        case.near_miss(account[0], *(other[0] for other in others))
        return case

    def next_stage(self, limits: Mapping[Rule, Any], stage: str) -> str:
        order = (*limits[_ORDER], "won")
        return str(order[order.index(stage) + 1])

    def to_approve(self, limits: Mapping[Rule, Any], amount: int) -> int | None:
        return amount + limits[_RESERVE] if amount > limits[_LIMIT] else None
