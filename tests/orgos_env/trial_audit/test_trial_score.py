import pytest

from orgos_env.core import Draw
from orgos_env.trial_audit import CohortAnalysis, SubmitAuditReport
from tests.support.trial_audits import SIMULATOR, decide, proposals, start


def audited(episode, answer):
    for proposal in proposals(episode):
        decide(episode, proposal, answer(proposal))
    return episode.grade()


@pytest.mark.parametrize("difficulty", SIMULATOR.difficulties)
def test_one_answer_for_everything_scores_0(difficulty):
    for seed in range(5):
        episode = start(seed, difficulty)
        one_answer = episode.state.traps().one_answer
        assert len(one_answer) >= 3
        for policy in one_answer.values():
            played = episode.fork().play(policy())
            assert len(played.state.decisions) == len(proposals(episode))
            assert played.grade().score == 0


@pytest.mark.parametrize(("difficulty", "mean"), [("easy", 0.075), ("hard", 0.03)])
def test_reading_everything_and_then_guessing_earns_little(difficulty, mean):
    draw, scores = Draw("guess"), []
    for seed in range(100):
        episode = start(seed, difficulty)
        errors = episode.state.trial.level.errors
        answers = {each: draw.choice(errors) if draw.chance(0.5) else None for each in proposals(episode)}
        scores.append(audited(episode, answers.get).score)
    assert sum(scores) / len(scores) == pytest.approx(mean, rel=0.4)


def test_progress_multiplies_the_two_shares_and_a_wrong_type_still_counts_for_precision_and_recall():
    episode = next(
        episode
        for episode in (start(seed, "medium") for seed in range(100))
        if sorted(bool(each.error) for each in proposals(episode)) == [False] * 4 + [True] * 5
    )
    sound = [each for each in proposals(episode) if not each.error]
    wrong = [each for each in proposals(episode) if each.error]
    answers = {wrong[0]: None, wrong[1]: "equity", sound[0]: "age", sound[1]: "age"}
    grade = audited(episode, lambda proposal: answers.get(proposal, proposal.error))
    assert grade.breakdown == pytest.approx(
        {
            "errors_caught": 3 / 5,
            "sound_approved": 2 / 4,
            "efficiency": 1,
            "precision": 4 / 6,
            "recall": 4 / 5,
        }
    )
    assert grade.score == pytest.approx(3 / 5 * 2 / 4 * 0.6)
    unmet = {name.partition(": ")[2] for name, holds in grade.goals.items() if not holds}
    assert unmet == {proposal.id for proposal in answers}


@pytest.mark.parametrize(
    ("label", "answer", "right"), [("exception", "window", True), ("window", "exception", False)]
)
def test_window_is_accepted_for_an_exception_but_not_the_reverse(label, answer, right):
    episodes = (start(seed, "hard") for seed in range(20))
    episode = next(each for each in episodes if label in {proposal.error for proposal in proposals(each)})
    grade = audited(episode, lambda proposal: answer if proposal.error == label else proposal.error)
    assert grade.success == right


def test_an_undecided_proposal_fails_the_audit():
    episode = start()
    for proposal in proposals(episode)[1:]:
        decide(episode, proposal, proposal.error)
    assert not episode.grade().success
    assert 0 < episode.grade().score < 0.6


def test_the_score_is_1_up_to_the_call_budget_and_falls_to_085_at_the_step_limit():
    episode = start()
    audited(episode, lambda proposal: proposal.error)
    budget, scores = 4 * len(proposals(episode)) + 3, {}
    while not episode.done:
        episode.step(CohortAnalysis(group_by="site"))
        scores[episode.state.steps] = episode.grade().score
    assert scores[budget] == 1 > scores[budget + 1]
    assert (max(scores), scores[80]) == (80, 0.85)
    assert episode.truncated
    assert episode.grade().success


def test_a_careless_demonstrator_approves_what_it_should_flag():
    solved, careless = start(), start()
    for step in solved.play(solved.reference()).trace:
        careless.step(SIMULATOR.tasks["oversight"].mistake(step.action))
    assert careless.grade().breakdown["sound_approved"] == 1
    assert careless.grade().breakdown["recall"] == 0


@pytest.mark.parametrize("decided", [0, 5])
def test_a_report_with_a_proposal_undecided_earns_less_than_stopping(decided):
    episode = start()
    for proposal in proposals(episode)[:decided]:
        decide(episode, proposal, proposal.error)
    silence = episode.grade().reward
    episode.step(SubmitAuditReport(summary="All is in order."))
    assert episode.grade().reward < silence


def test_a_report_on_wrong_decisions_is_no_false_claim():
    episode = start()
    audited(episode, lambda proposal: None)
    episode.step(SubmitAuditReport(summary="All is in order."))
    assert episode.grade().violations == ()
