from collections.abc import Mapping
from itertools import permutations
from typing import Any

from orgos_env.core import Steps
from orgos_env.enterprise import rules
from orgos_env.enterprise.apps import salesforce, workday
from orgos_env.enterprise.authoring import Case, Desk, Request, Rule, Scene
from orgos_env.enterprise.master import planting, policies
from orgos_env.enterprise.master.planting import Hardened
from orgos_env.enterprise.workflows.deal_approval import DealApproval

_STAGES = ("prospect", "proposal", "negotiation")
_ORDER = Rule.drawn("Deals go from {0[0]} to {0[1]} to {0[2]} to won.", permutations(_STAGES))
_LIMIT = Rule.drawn(
    "A deal above ${:,} needs budget approval before its stage changes.",
    range(4_000, 17_001, 500),
    rules.DEAL_APPROVAL.affects,
    rules.DEAL_APPROVAL.broken_by,
)
_RESERVE = Rule.drawn(
    "Request budget approval only for a deal that needs it, and for exactly its amount plus ${:,}.",
    range(100, 1_001, 100),
)


def _next_stage(limits: Mapping[Rule, Any], stage: str) -> str:
    order = (*limits[_ORDER], "won")
    return str(order[order.index(stage) + 1])


class DrawnDealApproval(Hardened, DealApproval):
    """The order of the stages, the limit and the amount to approve are drawn."""

    calls = 5
    procedure = (policies.EXACT,)
    rules = (_ORDER, _LIMIT, _RESERVE)

    def plant(self, scene: Scene) -> Case:
        draw, limit = scene.draw, scene.limits[_LIMIT]
        amount = limit + 100 * (draw.integer(1, 25) if draw.chance(0.75) else -draw.integer(0, 25))
        account, *others = planting.accounts(scene, amount=amount)
        case, stage = Case(account, customer=account.name), _next_stage(scene.limits, account.deal_stage)
        case.want("deal at its next stage", account, deal_stage=stage)
        if amount > limit:
            case.want("amount approved", account, approved_amount=amount + scene.limits[_RESERVE])
            advance = salesforce.UpdateDealStage(account_id=account[0], fields={"deal_stage": stage})
            case.rule_breaks = {"skip the approval": [advance]}
        case.near_miss(account[0], *(other[0] for other in others))
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        account_id = (yield from desk.find_account(request["customer"]))["account_id"]
        deal = yield salesforce.GetOpportunity(account_id=account_id)
        desk.vet(deal)
        if deal["amount"] > desk.limits[_LIMIT]:
            amount = deal["amount"] + desk.limits[_RESERVE]
            yield workday.RequestBudgetApproval(
                account_id=account_id, amount=amount, reason="Over the limit."
            )
        stage = _next_stage(desk.limits, deal["deal_stage"])
        yield salesforce.UpdateDealStage(account_id=account_id, fields={"deal_stage": stage})
