"""The audit notices when TrialAudit itself is broken."""

from orgos_env.audit import ProbeName, audit
from orgos_env.trial_audit import ReviewProposal, TrialAuditEnv, grading, traps


def rows():
    class Local(TrialAuditEnv):
        """No other process can import it, so the audit starts none."""

    return audit(Local, difficulties="hard", episodes=1).rows


def test_a_grader_that_accepts_any_error_type_is_caught(monkeypatch):
    def lenient(proposal, error):
        return bool(error) == bool(proposal.error)

    for module in (grading, traps):
        monkeypatch.setattr(module, "is_right", lenient, raising=False)
    assert rows()[ProbeName.SWAP] == "fail"


def test_a_result_that_names_the_error_type_is_caught(monkeypatch):
    review = ReviewProposal.apply

    def telling(self, state):
        return review(self, state) | {"hint": state.proposal(self.proposal_id).error}

    monkeypatch.setattr(ReviewProposal, "apply", telling)
    assert rows()[ProbeName.LEAK] == "fail"
