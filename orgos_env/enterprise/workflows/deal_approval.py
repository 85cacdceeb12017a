from functools import partial

from orgos_env.core import Steps
from orgos_env.enterprise.apps import salesforce, workday
from orgos_env.enterprise.authoring import Case, Desk, Request, Role, Scene, Workflow
from orgos_env.enterprise.records import DEAL_STAGES
from orgos_env.enterprise.rules import DEAL_APPROVAL

_AMOUNTS = (range(1_000, 5_001, 500), range(5_500, 10_001, 500), range(10_500, 40_000, 500))


def _moves(account_id: str, *stages: str) -> list[salesforce.UpdateDealStage]:
    return [
        salesforce.UpdateDealStage(account_id=account_id, fields={"deal_stage": stage}) for stage in stages
    ]


def _next_stage(stage: str) -> str:
    return DEAL_STAGES[DEAL_STAGES.index(stage) + 1]


class DealApproval(Workflow):
    """Advance a deal, first getting approval if, and only if, its amount needs it."""

    role = Role.MANAGER
    calls = 4
    wordings = (
        "Advance the deal with {customer} by one stage.",
        "The deal with {customer} is ready for its next stage. Please move it on.",
        "Move the opportunity at {customer} to its next stage.",
        "Sales reports progress with {customer}: take their deal one stage further.",
    )
    transfer_wordings = (
        "Good call with {customer} this morning. Bump the sale up a step in the pipeline.",
        "{customer}: the opportunity should sit one step further along than it does.",
    )
    procedure = (
        "Deals go from prospect to proposal to negotiation to won.",
        "Request budget approval only for a deal that needs it.",
    )
    rules = (DEAL_APPROVAL,)
    checklist = {
        "Find the customer's account": (salesforce.ListAccounts,),
        "Read its deal": (salesforce.GetOpportunity,),
        "Only if the amount needs it, request approval": (workday.RequestBudgetApproval,),
        "Move the deal": (salesforce.UpdateDealStage,),
    }
    blockers = ("deal_lost", "change_freeze")

    def plant(self, scene: Scene) -> Case:
        account = scene.account(amount=scene.draw.choice(scene.draw.choice(_AMOUNTS)))
        case = Case(account, customer=account.name)
        case.want("deal at its next stage", account, deal_stage=_next_stage(account.deal_stage))
        if account.amount > scene.limits[DEAL_APPROVAL]:
            case.want("amount approved", account, approved_amount=account.amount)
            advance = partial(_moves, account.account_id, _next_stage(account.deal_stage))
            case.rule_breaks = {
                "skip the approval": advance,
                "skip the approval, and undo it": partial(advance, account.deal_stage),
            }
        if scene.difficulty.near_misses:
            case.near_miss(account.account_id, scene.namesake(account).account_id)
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        account_id = (yield from desk.find_account(request["customer"]))["account_id"]
        deal = yield salesforce.GetOpportunity(account_id=account_id)
        desk.vet(deal)
        if deal["amount"] > desk.limits[DEAL_APPROVAL]:
            yield workday.RequestBudgetApproval(
                account_id=account_id, amount=deal["amount"], reason="Over the limit."
            )
        yield salesforce.UpdateDealStage(
            account_id=account_id, fields={"deal_stage": _next_stage(deal["deal_stage"])}
        )
