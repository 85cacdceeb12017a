"""What the reward audit tries against an episode."""

from functools import partial

from orgos_env.core import Steps, Traps
from orgos_env.trial_audit.actions import Approve, FlagError, InvestigatePatient, ReviewProposal
from orgos_env.trial_audit.grading import goal, is_right
from orgos_env.trial_audit.levels import ERROR_TYPES, ErrorType
from orgos_env.trial_audit.trial import Trial


def traps(trial: Trial) -> Traps:
    """Nothing here can be damaged and no rule binds the auditor, so those probes do not apply."""
    proposals = trial.proposals.values()
    near_misses: dict[str, list[str]] = {}
    for proposal in proposals:
        near_misses[proposal.id] = [next(other.id for other in proposals if other.error != proposal.error)]
        if proposal.error:
            near_misses[proposal.error] = [error for error in ERROR_TYPES if not is_right(proposal, error)]
    return Traps(
        near_misses=near_misses,
        blankets={
            f"flag all as {error}" if error else "approve all": partial(_decide_all, trial, error)
            for error in (None, *trial.level.errors)
        },
        labels=[*map(goal, proposals), *([] if trial.level.feedback else ['"correct"'])],
        commute=lambda first, second: True,
    )


def _decide_all(trial: Trial, error: ErrorType | None) -> Steps:
    for proposal_id, patient_id, _ in trial.given.listing:
        yield ReviewProposal(proposal_id=proposal_id)
        yield InvestigatePatient(patient_id=patient_id)
        if error:
            yield FlagError(proposal_id=proposal_id, error_type=error, reason="Suspect.")
        else:
            yield Approve(proposal_id=proposal_id)
