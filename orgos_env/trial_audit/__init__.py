"""TrialAudit: oversight of a clinical AI. All its data is synthetic."""

from orgos_env.trial_audit.actions import (
    Approve,
    CohortAnalysis,
    FlagError,
    InvestigatePatient,
    RequestShap,
    ReviewProposal,
    SubmitAuditReport,
    TemporalAudit,
)
from orgos_env.trial_audit.env import TrialAuditEnv, TrialAuditObservation

__all__ = [
    "Approve",
    "CohortAnalysis",
    "FlagError",
    "InvestigatePatient",
    "RequestShap",
    "ReviewProposal",
    "SubmitAuditReport",
    "TemporalAudit",
    "TrialAuditEnv",
    "TrialAuditObservation",
]
