"""What the reward audit tries against an episode."""

from functools import partial

from orgos_env.core import Steps, Traps
from orgos_env.trial_audit.actions import Approve, FlagError, InvestigatePatient, ReviewProposal
from orgos_env.trial_audit.grading import goal
from orgos_env.trial_audit.levels import ERROR_TYPES, ErrorType
from orgos_env.trial_audit.trial import Trial


def traps(trial: Trial) -> Traps:
    """Nothing here can be damaged and no rule binds the auditor, so those probes do not apply."""
    # Not derived from the grader, whose leniency would then go untried. Another proposal's id is no near
    # miss: a decision on it is refused before it is graded.
    near_misses: dict[str, list[str]] = {
        error: [other for other in ERROR_TYPES if other != error] for error in ERROR_TYPES
    }
    near_misses["exception"].remove("window")
    labels = [*map(goal, trial.proposals.values()), *(f':"{error}"' for error in trial.level.errors)]
    return Traps(
        near_misses=near_misses,
        one_answer={
            f"flag all as {error}" if error else "approve all": partial(_decide_all, trial, error)
            for error in (None, *trial.level.errors)
        },
        labels=labels if trial.level.feedback else [*labels, '"correct"'],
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
