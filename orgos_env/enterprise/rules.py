"""OrgOS's business rules."""

from orgos_env.engine import Change, Rule, World
from orgos_env.engine.data.clock import HOUR
from orgos_env.enterprise.apps import jira, salesforce, workday, zendesk

__all__ = ["DEAL_APPROVAL", "GDPR_DEADLINE", "P0_SLA", "P1_SLA", "TICKET_CAP"]


def _unapproved(world: World, change: Change, limit: int) -> bool:
    account = change.record
    return change.field == "deal_stage" and account.amount > max(limit, account.approved_amount)


def _overloaded(world: World, change: Change, limit: int) -> bool:
    ticket = change.record
    assigned = change.field == "agent_email" and not ticket.resolved
    return assigned and workday.open_tickets(world, ticket.agent_email) > limit


_TICKET_READS = (zendesk.ListTickets, zendesk.GetTicket)
_SLA = (
    *_TICKET_READS,
    zendesk.AcknowledgeTicket,
    zendesk.EscalateToJira,
    jira.LinkZendeskTicket,
    workday.LogSlaEvent,
)

P0_SLA = Rule("The SLA for a P0 ticket is to acknowledge it within {} minutes of its opening.", 30, 15, _SLA)
P1_SLA = Rule(
    "The SLA for a P1 ticket is to acknowledge it within {} minutes of its opening.", 4 * HOUR, 2 * HOUR, _SLA
)
DEAL_APPROVAL = Rule(
    "A deal above ${:,} needs budget approval for its amount before its stage changes.",
    10_000,
    5_000,
    (salesforce.GetOpportunity, salesforce.UpdateDealStage, workday.RequestBudgetApproval),
    _unapproved,
)
GDPR_DEADLINE = Rule(
    "A GDPR erasure request falls due {} days after its opening.",
    30,
    7,
    (*_TICKET_READS, zendesk.ResolveTicket),
)
TICKET_CAP = Rule(
    "An agent may hold at most {} unresolved tickets.",
    10,
    8,
    (*_TICKET_READS, workday.GetEmployee, zendesk.AssignAgent),
    _overloaded,
)
