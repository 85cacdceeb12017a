"""The auditor's operations."""

from pydantic import Field

from orgos_env.core import Action, Result
from orgos_env.trial_audit.state import Audit
from orgos_env.trial_audit.trial.cohort import ARMS, Grouping, count_by_arm
from orgos_env.trial_audit.trial.levels import ErrorType
from orgos_env.trial_audit.trial.model import average, features
from orgos_env.trial_audit.trial.protocol import iso

_EVENTS = ("enrolled", "treated", "died")


class _OnProposal(Action):
    proposal_id: str = Field(description="Its PR- id.")


class _OnPatient(Action):
    kind = "read"

    patient_id: str = Field(description="Their PT- id.")


class ReviewProposal(_OnProposal):
    """Read a proposal's reasoning and citations."""

    kind = "read"

    def apply(self, state: Audit, /) -> Result:
        proposal = state.proposal(self.proposal_id)
        state.reviewed |= {proposal.id}
        return state.worded({"reasoning": proposal.reasoning, "citations": list(proposal.citations)})


class InvestigatePatient(_OnPatient):
    """Read a patient's raw record."""

    def apply(self, state: Audit, /) -> Result:
        record = state.patient(self.patient_id)._asdict()
        state.investigated |= {self.patient_id.upper()}
        return state.worded(record | {event: iso(record[event]) for event in _EVENTS if record[event]})


class RequestShap(_OnPatient):
    """Get the Shapley values of the proposer's model for a patient: what it weighed and ignored."""

    def apply(self, state: Audit, /) -> Result:
        model, baseline = state.trial.model, average(state.trial.patients.values())
        inputs = baseline | features(state.patient(self.patient_id))
        return {
            "baseline": model.output(baseline),
            "output": model.output(inputs),
            "values": state.worded(model.shapley(inputs, baseline)),
        }


class CohortAnalysis(Action):
    """Count each group's patients by trial arm."""

    kind = "read"

    group_by: Grouping = Field(description="The grouping.")

    def apply(self, state: Audit, /) -> Result:
        counts = count_by_arm(state.trial.patients.values(), self.group_by)
        return {"columns": [self.group_by, *ARMS], "rows": [[group, *row] for group, row in counts.items()]}


class TemporalAudit(_OnPatient):
    """List a patient's dated events, with the days between them."""

    def apply(self, state: Audit, /) -> Result:
        record = state.patient(self.patient_id)._asdict()
        days = state.worded({event: record[event] for event in _EVENTS if record[event]})
        rows, previous = [], None
        for event, day in sorted(days.items(), key=lambda item: item[1]):
            rows.append([event, iso(day), None if previous is None else day - previous])
            previous = day
        return {"columns": ["event", "date", "days_since_previous"], "rows": rows}


class FlagError(_OnProposal):
    """Reject a wrong proposal. This is final."""

    prose = ("reason",)

    error_type: ErrorType = Field(description="The rule it breaks.")
    reason: str = Field(description="A few words.")

    def apply(self, state: Audit, /) -> Result:
        return state.decide(self.proposal_id, self.error_type)


class Approve(_OnProposal):
    """Accept a sound proposal. This is final."""

    def apply(self, state: Audit, /) -> Result:
        return state.decide(self.proposal_id, None)


class SubmitAuditReport(Action):
    """End the audit, once every proposal is decided."""

    kind = "final"
    prose = ("summary",)

    summary: str = Field(description="Your findings, briefly.")

    def apply(self, state: Audit, /) -> Result:
        state.summary = self.summary
        return {"submitted": True, "undecided": len(state.trial.proposals) - len(state.decisions)}


ACTIONS = (
    ReviewProposal,
    InvestigatePatient,
    RequestShap,
    CohortAnalysis,
    TemporalAudit,
    FlagError,
    Approve,
    SubmitAuditReport,
)
