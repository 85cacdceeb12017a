"""The built-in workflows as they are at `master`, a file each."""

from orgos_env.enterprise.master.bug_fix import RoutedBugFix
from orgos_env.enterprise.master.churn_risk import DrawnChurnRisk
from orgos_env.enterprise.master.deal_approval import DrawnDealApproval
from orgos_env.enterprise.master.duplicate_issues import DrawnDuplicateIssues
from orgos_env.enterprise.master.fix_release import TaggedFixRelease
from orgos_env.enterprise.master.gdpr_request import PagedGdprRequest
from orgos_env.enterprise.master.incident import CrowdedIncident
from orgos_env.enterprise.master.offboarding import RoutedOffboarding
from orgos_env.enterprise.master.onboarding import TailoredOnboarding
from orgos_env.enterprise.master.queue_rebalance import OrderedQueueRebalance
from orgos_env.enterprise.master.sla_sweep import PagedSlaSweep
from orgos_env.enterprise.master.ticket_triage import DoubleTriage

_CLASSES = (
    DoubleTriage,
    RoutedBugFix,
    TailoredOnboarding,
    DrawnChurnRisk,
    DrawnDealApproval,
    PagedSlaSweep,
    TaggedFixRelease,
    DrawnDuplicateIssues,
    RoutedOffboarding,
    PagedGdprRequest,
    OrderedQueueRebalance,
    CrowdedIncident,
)

VARIANTS = {variant.__bases__[-1]: variant() for variant in _CLASSES}
"""By the class of the workflow that each takes the place of."""
