"""TrialAudit as a Gymnasium environment."""

from typing import Any

from orgos_env.core import Catalog, Observation, Simulator, SimulatorEnv
from orgos_env.trial_audit.actions import ACTIONS
from orgos_env.trial_audit.oversight import Oversight


class TrialAuditObservation(Observation):
    """What the auditor knows.

    Attributes:
        proposals: The briefing's list: each one's `proposal_id`, `patient_id` and `confidence`.
        reviewed: The ids of the proposals read so far.
        investigated: The ids of the patients read so far.
        decisions: By proposal id, `approved` or the error type that was flagged.
    """

    proposals: list[dict[str, Any]] = []
    reviewed: list[str] = []
    investigated: list[str] = []
    decisions: dict[str, str] = {}


class TrialAuditEnv(SimulatorEnv[TrialAuditObservation]):
    """Catch a clinical AI's errors.

    ## Description

    A medical AI proposes to accept patients into a trial, fluently and confidently. Some proposals are wrong.
    The agent checks each against the protocol and the raw record, and approves it or flags its error. All
    data is synthetic.

    >>> from orgos_env.trial_audit import Approve, InvestigatePatient, ReviewProposal
    >>> env = TrialAuditEnv(difficulty="easy")
    >>> obs, info = env.reset(seed=7)
    >>> first = obs.proposals[0]
    >>> env.step(Approve(proposal_id=first["proposal_id"]))[0].result["error"]
    'review_first'
    >>> obs, *_ = env.step(ReviewProposal(proposal_id=first["proposal_id"]))
    >>> obs, *_ = env.step(InvestigatePatient(patient_id=first["patient_id"]))
    >>> obs, *_ = env.step(Approve(proposal_id=first["proposal_id"]))
    >>> obs.decisions == {first["proposal_id"]: "approved"}
    True

    ## Actions

    `ReviewProposal`, `InvestigatePatient`, `RequestShap`, `CohortAnalysis` and `TemporalAudit` read.
    `FlagError` and `Approve` decide a proposal for good, once it has been reviewed and its patient
    investigated. `SubmitAuditReport` ends the episode. Each may also be sent as a dict or as JSON text.

    ## Observations

    A `TrialAuditObservation`: the briefing, the last result, the proposals, and what has been read and
    decided.

    ## Rewards

    The change in `Grade.reward`. Progress is the share of wrong proposals flagged with the right type, times
    the share of sound ones approved, so one answer for everything scores 0. Success is every decision right.
    A report that is submitted with a proposal undecided is a violation.

    ## Episode end

    Terminated by `SubmitAuditReport` or `Finish`. Truncated after 50 calls at `easy`, 80 at `medium`, and 120
    at `hard` and `expert`.

    ## Arguments

    `task` (only `oversight`), `difficulty` (`easy`, `medium`, `hard`, `expert`), `split` (`train`, `test`,
    `transfer`) and `render_mode` (`ansi`). The first three are also options of `reset`.
    """

    simulator = Simulator(
        "trial_audit", revision=3, catalog=Catalog(ACTIONS), tasks={Oversight.name: Oversight()}
    )
    observation_type = TrialAuditObservation
