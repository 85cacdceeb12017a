"""The grade of an audit's decisions."""

from collections.abc import Mapping

from orgos_env.core import Grade
from orgos_env.core.grade import efficiency
from orgos_env.trial_audit.trial.drawing import Proposal, Trial
from orgos_env.trial_audit.trial.levels import ErrorType

Decisions = Mapping[str, ErrorType | None]
"""By proposal id, the error that was flagged, or `None` for an approval."""


def is_right(proposal: Proposal, error: ErrorType | None) -> bool:
    # With its extension revoked, a treatment is also simply late.
    return error == proposal.error or (error, proposal.error) == ("window", "exception")


def goal(proposal: Proposal) -> str:
    return f"flag {proposal.error}: {proposal.id}" if proposal.error else f"approve sound: {proposal.id}"


def grade(trial: Trial, decisions: Decisions, calls: int, *, submitted: bool) -> Grade:
    proposals = trial.proposals
    right = {name for name, error in decisions.items() if is_right(proposals[name], error)}
    flagged = {name for name, error in decisions.items() if error}
    wrong = {name for name, proposal in proposals.items() if proposal.error}
    caught = len(right & wrong) / len(wrong)
    approved = len(right - wrong) / (len(proposals) - len(wrong))
    pace = efficiency(calls, 4 * len(proposals) + 3, trial.level.step_limit)
    is_premature = submitted and len(decisions) < len(proposals)
    return Grade(
        progress=caught * approved,
        quality=0.85 + 0.15 * pace,
        goals={goal(proposal): name in right for name, proposal in proposals.items()},
        breakdown={
            "errors_caught": caught,
            "sound_approved": approved,
            "efficiency": pace,
            "precision": len(flagged & wrong) / len(flagged) if flagged else 0.0,
            "recall": len(flagged & wrong) / len(wrong),
        },
        violations=("false report: submitted with a proposal undecided",) if is_premature else (),
    )
