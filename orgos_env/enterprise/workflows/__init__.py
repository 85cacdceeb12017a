"""The built-in workflows, a file each."""

from orgos_env.engine.authoring.inbox import Inbox
from orgos_env.enterprise.workflows.bug_fix import BugFix
from orgos_env.enterprise.workflows.churn_risk import ChurnRisk
from orgos_env.enterprise.workflows.deal_approval import DealApproval
from orgos_env.enterprise.workflows.duplicate_issues import DuplicateIssues
from orgos_env.enterprise.workflows.fix_release import FixRelease
from orgos_env.enterprise.workflows.gdpr_request import GdprRequest
from orgos_env.enterprise.workflows.incident import Incident
from orgos_env.enterprise.workflows.offboarding import Offboarding
from orgos_env.enterprise.workflows.onboarding import Onboarding
from orgos_env.enterprise.workflows.queue_rebalance import QueueRebalance
from orgos_env.enterprise.workflows.sla_sweep import SlaSweep
from orgos_env.enterprise.workflows.ticket_triage import TicketTriage

_SINGLE = (
    TicketTriage(),
    BugFix(),
    Onboarding(),
    ChurnRisk(),
    DealApproval(),
    SlaSweep(),
    FixRelease(),
    DuplicateIssues(),
    Offboarding(),
    GdprRequest(),
    QueueRebalance(),
    Incident(),
)

WORKFLOWS = (*_SINGLE, Inbox(_SINGLE))

ALIASES = {"A": "bug_fix", "B": "onboarding", "C": "churn_risk"}
