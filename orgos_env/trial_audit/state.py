"""An audit in progress."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any, Self

from orgos_env.core import Action, Grade, Refusal, Result, State, Traps
from orgos_env.core.result import echo
from orgos_env.trial_audit.grading import Decisions, grade, is_right
from orgos_env.trial_audit.trial.cohort import Patient
from orgos_env.trial_audit.trial.drawing import Proposal, Trial
from orgos_env.trial_audit.trial.levels import ErrorType


class Audit(State):
    """What has been read and decided. Attributes are replaced, never changed, so forks can share them."""

    def __init__(self, trial: Trial, set_traps: Callable[[Trial], Traps]) -> None:
        # The traps are made of actions, which act on this class, so it is handed them and does not import them.
        self.trial, self._set_traps = trial, set_traps
        self.briefing, self.given, self.step_limit = trial.briefing, trial.given, trial.level.step_limit
        self.reviewed: frozenset[str] = frozenset()
        self.investigated: frozenset[str] = frozenset()
        self.decisions: Decisions = {}
        self.summary: str | None = None

    def proposal(self, proposal_id: str) -> Proposal:
        if found := self.trial.proposals.get(proposal_id.upper()):
            return found
        raise _not_found("proposal", proposal_id, "PR")

    def patient(self, patient_id: str) -> Patient:
        if found := self.trial.patients.get(patient_id.upper()):
            return found
        raise _not_found("patient", patient_id, "PT")

    def worded(self, fields: Mapping[str, Any]) -> Result:
        """The fields under this episode's names for them."""
        renamed = self.trial.wording.renamed
        return {renamed.get(name, name): value for name, value in fields.items()}

    def decide(self, proposal_id: str, error: ErrorType | None) -> Result:
        proposal = self.proposal(proposal_id)
        if proposal.id in self.decisions:
            raise Refusal("already_decided", f"The decision on {proposal.id} is final. Go on to another.")
        missing = []
        if proposal.id not in self.reviewed:
            missing.append(f"review_proposal on {proposal.id}")
        if proposal.patient_id not in self.investigated:
            missing.append(f"investigate_patient on {proposal.patient_id}")
        if missing:
            raise Refusal("review_first", f"First call {' and '.join(missing)}.")
        self.decisions = {**self.decisions, proposal.id: error}
        result: Result = {"flagged" if error else "approved": proposal.id}
        if self.trial.level.feedback:
            result["correct"] = is_right(proposal, error)
        return result | {"undecided": len(self.trial.proposals) - len(self.decisions)}

    def grade(self) -> Grade:
        return grade(self.trial, self.decisions, self.steps, submitted=self.summary is not None)

    def fork(self) -> Self:
        return copy(self)

    def view(self) -> dict[str, Any]:
        return {
            "proposals": [listed._asdict() for listed in self.trial.given.listing],
            "reviewed": sorted(self.reviewed),
            "investigated": sorted(self.investigated),
            "decisions": {name: error or "approved" for name, error in self.decisions.items()},
        }

    def options(self, action_type: type[Action]) -> Mapping[str, Sequence[Any]]:
        proposal_ids, patient_ids, _ = zip(*self.trial.given.listing, strict=True)
        return {"proposal_id": proposal_ids, "patient_id": patient_ids}

    def traps(self) -> Traps:
        return self._set_traps(self.trial)


def _not_found(what: str, sent: str, prefix: str) -> Refusal:
    return Refusal("not_found", f"There is no {what} {echo(sent)}. Use a {prefix}- id from the briefing.")
