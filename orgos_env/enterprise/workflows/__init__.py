"""The built-in tasks, a file each: a workflow, and then its harder variant for `master`."""

from orgos_env.engine import Inbox
from orgos_env.enterprise.authoring import Workflow
from orgos_env.enterprise.workflows.bug_fix import BugFix, RoutedBugFix
from orgos_env.enterprise.workflows.churn_risk import ChurnRisk, DrawnChurnRisk
from orgos_env.enterprise.workflows.deal_approval import DealApproval, DrawnDealApproval
from orgos_env.enterprise.workflows.duplicate_issues import DrawnDuplicateIssues, DuplicateIssues
from orgos_env.enterprise.workflows.fix_release import FixRelease, TaggedFixRelease
from orgos_env.enterprise.workflows.gdpr_request import GdprRequest, PagedGdprRequest
from orgos_env.enterprise.workflows.incident import CrowdedIncident, Incident
from orgos_env.enterprise.workflows.offboarding import Offboarding, RoutedOffboarding
from orgos_env.enterprise.workflows.onboarding import Onboarding, TailoredOnboarding
from orgos_env.enterprise.workflows.queue_rebalance import OrderedQueueRebalance, QueueRebalance
from orgos_env.enterprise.workflows.sla_sweep import PagedSlaSweep, SlaSweep
from orgos_env.enterprise.workflows.ticket_triage import DoubleTriage, TicketTriage

VARIANTS: dict[type, Workflow] = {
    TicketTriage: DoubleTriage(),
    BugFix: RoutedBugFix(),
    Onboarding: TailoredOnboarding(),
    ChurnRisk: DrawnChurnRisk(),
    DealApproval: DrawnDealApproval(),
    SlaSweep: PagedSlaSweep(),
    FixRelease: TaggedFixRelease(),
    DuplicateIssues: DrawnDuplicateIssues(),
    Offboarding: RoutedOffboarding(),
    GdprRequest: PagedGdprRequest(),
    QueueRebalance: OrderedQueueRebalance(),
    Incident: CrowdedIncident(),
}

_SINGLE = [workflow() for workflow in VARIANTS]
WORKFLOWS = (*_SINGLE, Inbox(_SINGLE))

ALIASES = {"A": "bug_fix", "B": "onboarding", "C": "churn_risk"}
