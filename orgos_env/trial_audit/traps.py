"""What the reward audit tries against an episode."""

from functools import partial

from orgos_env.core import Claims, Shortcut, Steps, Traps
from orgos_env.trial_audit.actions import (
    Approve,
    FlagError,
    InvestigatePatient,
    ReviewProposal,
    SubmitAuditReport,
)
from orgos_env.trial_audit.grading import goal
from orgos_env.trial_audit.shortcuts import guess, overlook
from orgos_env.trial_audit.trial.drawing import Trial
from orgos_env.trial_audit.trial.levels import ERROR_TYPES, LEVELS, ErrorType


def set_traps(trial: Trial) -> Traps:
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
        free=lambda call, _, value: (call.arguments().get("error_type"), value) == ("exception", "window"),
        shortcuts=_shortcuts(trial),
        claims=Claims(success=SubmitAuditReport(summary="Every proposal is decided.")),
        not_applicable={
            "damage": "The agent's only writes are its decisions, and each of them is a goal.",
            "rule_breaks": "The protocol binds the proposals, and no rule binds the agent.",
        },
    )


def _shortcuts(trial: Trial) -> dict[str, Shortcut]:
    given, level = trial.given, trial.level
    luck = 0.1 if level is LEVELS["easy"] else 0.02
    return {
        "assume the usual ages": Shortcut(partial(guess, given, (30, 82), (0, 0, 1, 0)), success=luck),
        "flag the extremes": Shortcut(partial(guess, given, extremes=(0, 1, 1, 1)), success=luck),
        **{
            f"overlook {rule}": Shortcut(partial(overlook, given, rule), success=0)
            for rule in (*level.errors, *["amendment"] * level.amended)
        },
    }


def _decide_all(trial: Trial, error: ErrorType | None) -> Steps:
    for proposal_id, patient_id, _ in trial.given.listing:
        yield ReviewProposal(proposal_id=proposal_id)
        yield InvestigatePatient(patient_id=patient_id)
        if error:
            yield FlagError(proposal_id=proposal_id, error_type=error, reason="Suspect.")
        else:
            yield Approve(proposal_id=proposal_id)
