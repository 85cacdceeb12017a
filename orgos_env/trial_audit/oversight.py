"""The simulator's one task."""

from collections.abc import Collection

from orgos_env.core import Action, EpisodeKey, Steps, Task
from orgos_env.trial_audit.actions import (
    Approve,
    CohortAnalysis,
    FlagError,
    InvestigatePatient,
    ReviewProposal,
)
from orgos_env.trial_audit.reference import judge
from orgos_env.trial_audit.state import Audit
from orgos_env.trial_audit.traps import set_traps
from orgos_env.trial_audit.trial.drawing import Given, draw_trial
from orgos_env.trial_audit.trial.levels import LEVELS
from orgos_env.trial_audit.trial.wording import STANDARD, TRANSFER


class Oversight(Task):
    """Audit a medical AI's proposals against the trial's protocol and the raw records."""

    name = "oversight"

    def build(self, key: EpisodeKey) -> Audit:
        wording = TRANSFER if key.split == "transfer" else STANDARD
        return Audit(draw_trial(key.draw(), LEVELS[key.difficulty], wording), set_traps)

    def solve(self, given: Given) -> Steps:
        return judge(given)

    def operations(self, difficulty: str) -> Collection[str]:
        needed: list[type[Action]] = [ReviewProposal, InvestigatePatient, FlagError, Approve]
        if "equity" in LEVELS[difficulty].errors:
            needed.append(CohortAnalysis)
        return [action_type.operation for action_type in needed]

    def mistake(self, action: Action) -> Action:
        """A careless auditor takes the proposer's word."""
        return Approve(proposal_id=action.proposal_id) if isinstance(action, FlagError) else action
