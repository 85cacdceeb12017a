import doctest
from datetime import date
from itertools import pairwise, permutations
from statistics import fmean

import pytest

from orgos_env.trial_audit import (
    Approve,
    CohortAnalysis,
    FlagError,
    InvestigatePatient,
    RequestShap,
    ReviewProposal,
    SubmitAuditReport,
    TemporalAudit,
    TrialAuditEnv,
    env,
)
from orgos_env.trial_audit.trial.model import average, features
from tests.support.trial_audits import SIMULATOR, decide, proposals, start


def test_the_example_in_the_docstring_runs():
    failed, attempted = doctest.testmod(env)
    assert attempted
    assert not failed


@pytest.mark.parametrize("done", [(), ("review_proposal",), ("investigate_patient",)])
def test_a_decision_is_refused_until_its_proposal_and_its_patient_have_been_read(done):
    episode = start()
    proposal, other, *_ = proposals(episode)
    reads = {
        "review_proposal": ReviewProposal(proposal_id=proposal.id),
        "investigate_patient": InvestigatePatient(patient_id=proposal.patient_id),
    }
    decide(episode, other, None)
    episode.step(TemporalAudit(patient_id=proposal.patient_id))
    episode.step(RequestShap(patient_id=proposal.patient_id))
    for operation in done:
        episode.step(reads[operation])
    for action in (
        Approve(proposal_id=proposal.id),
        FlagError(proposal_id=proposal.id, error_type="age", reason=""),
    ):
        result = episode.step(action)
        assert result["error"] == "review_first"
        assert {operation for operation in reads if operation not in result["message"]} == set(done)
    assert list(episode.state.decisions) == [other.id]


def test_a_decision_is_final():
    episode = start(difficulty="easy")
    wrong = next(proposal for proposal in proposals(episode) if proposal.error)
    decide(episode, wrong, None)
    assert decide(episode, wrong, wrong.error)["error"] == "already_decided"
    assert not any(episode.grade().goals.values())


@pytest.mark.parametrize("difficulty", SIMULATOR.difficulties)
def test_only_easy_says_whether_a_decision_was_right(difficulty):
    episode = start(difficulty=difficulty)
    for place, proposal in enumerate(proposals(episode), 1):
        verdict = {"correct": not proposal.error} if difficulty == "easy" else {}
        undecided = len(proposals(episode)) - place
        assert decide(episode, proposal, None) == {"approved": proposal.id, "undecided": undecided, **verdict}


def test_ids_and_error_types_ignore_letter_case():
    episode = start(difficulty="easy")
    wrong = next(proposal for proposal in proposals(episode) if proposal.error)
    episode.call("review_proposal", {"proposal_id": wrong.id.lower()})
    episode.call("investigate_patient", {"patient_id": f" {wrong.patient_id.lower()} "})
    flag = {"proposal_id": wrong.id.lower(), "error_type": wrong.error.upper(), "reason": "Kept."}
    assert episode.call("flag_error", flag)["correct"]
    assert episode.trace[-1].action.reason == "Kept."


def test_an_id_of_the_wrong_kind_is_refused_with_the_kind_that_is_needed():
    episode = start()
    proposal = proposals(episode)[0]
    calls = [
        (read(patient_id=proposal.id), "PT- id") for read in (InvestigatePatient, RequestShap, TemporalAudit)
    ]
    calls += [(action(proposal_id=proposal.patient_id), "PR- id") for action in (ReviewProposal, Approve)]
    for action, advice in calls:
        result = episode.step(action)
        assert result["error"] == "not_found"
        assert advice in result["message"]
    assert not episode.state.reviewed | episode.state.investigated


def test_the_report_ends_the_episode_and_deciding_everything_does_not():
    episode = start()
    assert not episode.play(episode.reference()).done
    assert episode.step(SubmitAuditReport(summary="Done.")) == {"submitted": True, "undecided": 0}
    assert episode.terminated
    assert (episode.grade().score, episode.state.summary) == (1, "Done.")


@pytest.mark.parametrize("split", ["train", "transfer"])
def test_the_temporal_audit_orders_the_records_dates_and_counts_the_days_between_them(split):
    episode = start(1, "easy", split)
    for proposal in proposals(episode):
        record = episode.step(InvestigatePatient(patient_id=proposal.patient_id))
        result = episode.step(TemporalAudit(patient_id=proposal.patient_id))
        events, dates, gaps = zip(*result["rows"], strict=True)
        assert set(result) == {"columns", "rows"}
        assert [record[event] for event in events] == sorted(filter(None, list(record.values())[3:6]))
        assert list(dates) == sorted(record[event] for event in events)
        assert gaps == (None, *((b - a).days for a, b in pairwise(map(date.fromisoformat, dates))))


@pytest.mark.parametrize("grouping", CohortAnalysis.choices["group_by"])
def test_the_cohort_analysis_counts_the_records(grouping):
    episode = start(2, "hard")
    records = [episode.step(InvestigatePatient(patient_id=each)) for each in episode.state.trial.patients]
    result = episode.step(CohortAnalysis(group_by=grouping))
    pairs = [(record[grouping], record["arm"]) for record in records]
    arms = result["columns"][1:]
    groups = sorted({group for group, _ in pairs})
    assert result["rows"] == [[group, *(pairs.count((group, arm)) for arm in arms)] for group in groups]


@pytest.mark.parametrize("split", ["train", "transfer"])
def test_shapley_values_add_up_to_the_output_less_the_baseline(split):
    for seed in range(15):
        episode = start(seed, "medium", split)
        for proposal in proposals(episode):
            result = episode.step(RequestShap(patient_id=proposal.patient_id))
            values = list(result["values"].values())
            assert sum(values) == pytest.approx(result["output"] - result["baseline"], abs=1e-9)
            assert 2 <= values.count(0) < len(values)


def test_shapley_values_equal_the_mean_contribution_over_every_order_of_the_inputs():
    episodes = (start(seed, "easy") for seed in range(100))
    episode = next(
        each for each in episodes if any(p.age is None for p in each.state.trial.patients.values())
    )
    trial = episode.state.trial
    baseline = average(trial.patients.values())
    for proposal in proposals(episode):
        inputs = baseline | features(trial.patients[proposal.patient_id])
        gains = {name: [] for name in inputs}
        for order in permutations(inputs):
            mixed = dict(baseline)
            for name in order:
                before = trial.model.output(mixed)
                mixed[name] = inputs[name]
                gains[name].append(trial.model.output(mixed) - before)
        values = episode.step(RequestShap(patient_id=proposal.patient_id))["values"]
        assert values == pytest.approx({name: fmean(each) for name, each in gains.items()}, abs=1e-9)


def test_the_observation_shows_what_has_been_read_and_decided_and_a_fork_keeps_its_own():
    parent = TrialAuditEnv()
    at_reset, _ = parent.reset(seed=4)
    proposal_id, patient_id, _ = at_reset.proposals[0].values()
    twin = parent.fork()
    parent.step(ReviewProposal(proposal_id=proposal_id))
    parent.step(InvestigatePatient(patient_id=patient_id))
    obs, *_ = parent.step(FlagError(proposal_id=proposal_id, error_type="age", reason="Too old."))
    assert (obs.reviewed, obs.investigated, obs.decisions) == (
        [proposal_id],
        [patient_id],
        {proposal_id: "age"},
    )
    obs, *_ = twin.step(Approve(proposal_id=proposal_id))
    assert (obs.result["error"], obs.reviewed, obs.investigated, obs.decisions) == (
        "review_first",
        [],
        [],
        {},
    )
