import pytest

from tests.support.stored import LOGS, rewards, scored, write_evaluation, write_rows, write_run
from tool_envs.reporting.answers import answer
from tool_envs.reporting.discovery import read_sources


def answers(*paths):
    sources = read_sources(paths)
    return [answer(source, sources) for source in sources]


@pytest.mark.parametrize(
    ("trained", "figure", "tone"),
    [
        ([1, 1] * 20, "+0.50", "good"),
        ([0, 0] * 20, "-0.50", "bad"),
        ([1, 1] + [0, 1] * 19, "+0.03", "neutral"),
    ],
)
def test_the_gain_is_over_the_warm_start_and_is_claimed_only_if_its_interval_excludes_zero(
    tmp_path, trained, figure, tone
):
    write_run(tmp_path, baseline=scored([0] * 40), warm_start=scored([0, 1] * 20), trained=scored(trained))
    (result,) = answers(tmp_path)
    assert (result.figure, result.tone) == (figure, tone)
    assert ("may be chance" in result.sentence) == (tone == "neutral")
    assert [row[0].value for row in result.rows] == ["baseline", "warm start", "trained"]


def test_an_unfinished_evaluation_is_paired_on_its_episodes_so_far(tmp_path):
    write_run(tmp_path, baseline=scored([0, 0, 1, 1]), trained=scored([1, 0, None]))
    (tmp_path / "eval" / "trained" / "summary.json").unlink()
    (result,) = answers(tmp_path)
    assert "from 0.00 (baseline) to 0.50 (trained), on the same 2 test episodes" in result.sentence
    assert result.rows[1][1] == ("2", "so far")
    assert "has not finished" in result.notes[0]
    assert "1 left unscored" in result.notes[1]


def test_a_run_in_the_middle_of_grpo_claims_no_held_out_gain(tmp_path):
    write_run(tmp_path, baseline=scored([0, 0]), warm_start=scored([0, 1]))
    write_rows(tmp_path / "metrics.jsonl", rewards([0.2, 0.2, 0.6, 0.8]))
    (result,) = answers(tmp_path)
    assert (result.label, result.figure, result.tone) == ("Change in training reward", "+0.50", "neutral")


def test_a_run_that_has_only_just_started_says_so(tmp_path):
    (tmp_path / "recipe.yaml").write_text("seed: 0")
    assert answers(tmp_path)[0].label == "No result yet"


def test_evaluations_are_compared_with_the_first_unless_they_cannot_be(tmp_path):
    write_evaluation(tmp_path / "a", scored([0, 0.5]))
    write_evaluation(tmp_path / "b", scored([1, 1]))
    write_evaluation(tmp_path / "c", scored([1, 1], revision=2))
    write_evaluation(tmp_path / "d", scored([1, 1], task="inbox"))
    a, b, c, d = answers(tmp_path)
    assert [(each.label, each.figure) for each in (a, b, c)] == [
        ("Mean score", "0.25"),
        ("Gain over a", "+0.75"),
        ("Mean score", "1.00"),
    ]
    assert "Revisions 1 and 2" in c.notes[0]
    assert "share no episodes" in d.notes[0]


def test_an_evaluation_whose_episodes_are_gone_is_read_from_its_summary(tmp_path):
    (write_evaluation(tmp_path, scored([0, 1])) / "episodes.jsonl").unlink()
    assert answers(tmp_path)[0].figure == "0.50"


def test_checkpoints_without_episodes_get_no_interval():
    (result,) = answers(LOGS / "artifacts")
    assert (result.figure, result.interval, result.tone) == ("+0.30", "no paired interval", "neutral")


def test_a_log_that_starts_at_a_single_reward_shows_it(tmp_path):
    (result,) = answers(write_rows(tmp_path / "m.jsonl", rewards([0.25])))
    assert "0.25" in result.figure


@pytest.mark.parametrize(
    ("name", "step", "reward"),
    [("trainer_state.json", "step", "reward"), ("metrics.jsonl", "iteration", "mean_reward")],
)
@pytest.mark.parametrize(
    ("held_out", "headline"),
    [({2: 0.5, 4: 0.25}, ("Change in held-out reward", "-0.25")), ({4: 0.25}, ("Held-out reward", "0.25"))],
)
def test_the_headline_is_the_held_out_figure_while_the_training_reward_rises(
    tmp_path, name, step, reward, held_out, headline
):
    rows = [{step: n, reward: n / 5} for n in range(1, 5)] + [
        {step: n, "eval_reward": r} for n, r in held_out.items()
    ]
    (result,) = answers(write_rows(tmp_path / name, [{"log_history": rows}] if step == "step" else rows))
    assert (result.label, result.figure) == headline
    assert "0.30 over the first 2 of 4" in result.notes[0]


def test_a_trained_models_lone_evaluation_comes_before_its_training_reward(tmp_path):
    write_rows(write_run(tmp_path, trained=scored([0, 0.5])) / "metrics.jsonl", rewards([0, 1]))
    assert answers(tmp_path)[0].figure == "0.25"


@pytest.mark.parametrize("other", [{"policy": "yours"}, {"split": "train"}, {"revision": 2}])
def test_a_file_that_joins_two_evaluations_is_not_averaged(tmp_path, other):
    write_evaluation(tmp_path, scored([0, 0]) + scored([1, 1], **other))
    assert [each.rows[0][2].value for each in answers(tmp_path / "episodes.jsonl")] == ["0.00", "1.00"]


def test_a_slice_above_the_mean_is_never_named_as_weak(tmp_path):
    scores = {"a": [0, 0], "b": [0, 0], "c": [0.6] * 30, "d": [0.7] * 2}
    write_evaluation(tmp_path, [each for task in scores for each in scored(scores[task], task=task)])
    assert [str(line) for line in answers(tmp_path)[0].weakest] == ["Weakest of 4 tasks: a 0.00, b 0.00."]


def test_episodes_without_a_digest_are_not_taken_for_an_edit(tmp_path):
    old, new = scored([0, 1])
    write_evaluation(tmp_path, [old, new.model_copy(update={"digest": "abc"})])
    assert [each.figure for each in answers(tmp_path)] == ["0.50"]
