"""The figures are judged by the values that they plot."""

import json
from math import nan

import pytest
from matplotlib import rc_context
from pytest import approx  # noqa: PT013

from tests.support.reported import DIFFICULTIES, write_suite
from tests.support.stored import LOGS, RUN, rewards, scored, write_evaluation, write_rows, write_run
from tool_envs.reporting.discovery import read_sources
from tool_envs.reporting.figures import FIGURES, render
from tool_envs.reporting.figures.canvas import STYLE
from tool_envs.statistics import mean_interval

METRICS, CURVE, ARTIFACTS = LOGS / "metrics.jsonl", LOGS / "reward_curve.json", LOGS / "artifacts"


def panels(draw, *paths):
    return draw(read_sources(paths)).figure.axes


def drawn(*paths):
    sources = read_sources(paths)
    return {name for name, draw in FIGURES.items() if draw(sources)}


def lines(axes):
    return {line.get_label(): list(line.get_ydata()) for line in axes.lines}


def steps(axes):
    return list(axes.lines[0].get_xdata())


def series(*values):
    return approx(list(values), nan_ok=True)


def band(axes):
    """The corners of each separate piece of the band."""
    return [{(x, y) for x, y in path.vertices} for area in axes.collections for path in area.get_paths()]


def bars(axes):
    """Each bar's length, by its row and its stage."""
    rows = [label.get_text() for label in axes.get_yticklabels()]
    return {
        (rows[round(bar.get_y() + bar.get_height() / 2)], group.get_label()): bar.get_width()
        for group in axes.containers
        for bar in group
    }


def intervals(axes, axis=0):
    return [tuple(line[:, axis]) for group in axes.collections for line in group.get_segments()]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (METRICS, {"reward", "reward_by_task", "loss_and_kl"}),
        (CURVE, {"reward"}),
        (ARTIFACTS, {"checkpoints", "score_by_task", "score_distribution", "score_against_reward"}),
    ],
)
def test_a_figure_is_drawn_only_when_its_data_exists(path, expected):
    assert drawn(path) == expected


def test_a_log_with_no_minimum_gets_no_band():
    (axes,) = panels(FIGURES["reward"], METRICS)
    assert steps(axes) == [1, 2, 3, 4, 5, 6]
    assert lines(axes) == {
        "max": [0.477, 0.554, 0.637, 0.678, 0.721, 0.836],
        "mean": [0.277, 0.354, 0.437, 0.478, 0.521, 0.636],
        "rolling mean of 3": approx([0.277, 0.3155, 0.356, 0.423, 0.47867, 0.545], abs=1e-5),
    }
    assert band(axes) == []


def test_a_reward_curve_keeps_step_zero_negative_rewards_and_its_band():
    (axes,) = panels(FIGURES["reward"], CURVE)
    assert steps(axes) == [0, 1, 2, 3, 4]
    assert lines(axes)["mean"] == [-0.05, 0.01, 0.07, 0.13, 0.19]
    assert band(axes) == [{*enumerate([0.2, 0.26, 0.32, 0.38, 0.44]), *enumerate([-0.1] * 5)}]
    assert axes.get_ylim()[0] < -0.1


def test_a_gap_breaks_the_line_the_rolling_mean_and_the_band(tmp_path):
    rows = [row | {"min_reward": 0, "max_reward": 9} for row in rewards([1, 3, None, 5, 7])]
    del rows[2]["min_reward"]
    (axes,) = panels(FIGURES["reward"], write_rows(tmp_path / "m.jsonl", rows))
    assert lines(axes) == {"mean": series(1, 3, nan, 5, 7), "rolling mean of 3": series(1, 2, nan, 4, 6)}
    assert [{x for x, _ in piece} for piece in band(axes)] == [{1, 2}, {4, 5}]


def test_a_step_that_was_logged_twice_is_drawn_once_from_its_later_line(tmp_path):
    (axes,) = panels(
        FIGURES["reward"], write_rows(tmp_path / "m.jsonl", rewards([1, 2]) + rewards([1, 5, 6])[1:])
    )
    assert (steps(axes), lines(axes)["mean"]) == ([1, 2, 3], [1, 5, 6])


def test_a_task_that_was_not_sampled_is_a_gap():
    (axes,) = panels(FIGURES["reward_by_task"], METRICS)
    assert lines(axes) == {
        "T1_paging": [0.325, 0.438, 0.467, 0.427, 0.464, 0.568],
        "T2_duplicates": series(0.336, nan, 0.517, nan, 0.477, nan),
        "T3_rate_limit": series(nan, 0.26, nan, 0.487, nan, 0.695),
    }


def test_a_value_between_two_gaps_is_still_visible_in_a_long_run(tmp_path):
    rows = [{"iteration": step, "task_rewards": {"rare" if step == 9 else "usual": 1}} for step in range(50)]
    (axes,) = panels(FIGURES["reward_by_task"], write_rows(tmp_path / "m.jsonl", rows))
    assert axes.lines[0].get_markevery()[9]


def test_many_tasks_make_a_heatmap_with_blank_cells(tmp_path):
    rows = [{"iteration": 10 * n, "task_rewards": {f"orgos/t{n}": n / 10}} for n in range(7)]
    axes, _ = panels(FIGURES["reward_by_task"], write_rows(tmp_path / "m.jsonl", rows))
    assert axes.images[0].get_array().tolist() == [
        [n / 10 if n == m else None for m in range(7)] for n in range(7)
    ]
    assert [label.get_text() for label in axes.get_yticklabels()] == [f"t{n}" for n in range(7)]
    assert axes.xaxis.get_major_formatter()(3) == "30"


def test_loss_and_kl_keep_their_gaps():
    loss, kl = panels(FIGURES["loss_and_kl"], METRICS)
    assert lines(loss) == {"metrics.jsonl": [0.0442, -0.0034, -0.0387, 0.0074, 0.0416, -0.0361]}
    assert lines(kl) == {"metrics.jsonl": series(0.002, 0.004, nan, 0.008, 0.01, 0.012)}


def test_loss_without_kl_gets_one_panel(tmp_path):
    (axes,) = panels(FIGURES["loss_and_kl"], write_rows(tmp_path / "m.jsonl", [{"iteration": 1, "loss": 0}]))
    assert (axes.get_ylabel(), lines(axes)) == ("Loss", {"m.jsonl": [0]})


def test_checkpoints_sort_by_number_and_one_that_was_not_run_is_skipped():
    score, reward = panels(FIGURES["checkpoints"], ARTIFACTS)
    assert steps(score) == steps(reward) == [10, 20, 100]
    assert (lines(score), lines(reward)) == ({"artifacts": [0.3, 0.4, 0.6]}, {"artifacts": [0.9, 1.2, 1.8]})
    assert intervals(score) == []


def test_a_checkpoint_without_a_number_comes_last_under_its_name(tmp_path):
    for name, score in {"final": 0.9, "step_5": 0.1}.items():
        write_rows(tmp_path / "grpo" / name / "results.json", [{"mean_grader_score": score}])
    (axes,) = panels(FIGURES["checkpoints"], tmp_path)
    assert list(axes.lines[0].get_ydata()) == [0.1, 0.9]
    assert [axes.xaxis.get_major_formatter()(x) for x in steps(axes)] == ["step_5", "final"]


def test_a_runs_checkpoints_start_from_the_stage_before_grpo_and_end_at_the_trained_model(tmp_path):
    stages = {
        "baseline": [0, 0],
        "warm_start": [0, 0.5],
        "step_2": [0, 1],
        "step_10": [1, 0.5],
        "trained": [1, 1],
    }
    write_run(tmp_path, **{stage: scored(scores) for stage, scores in stages.items()})
    write_rows(tmp_path / "metrics.jsonl", rewards([0] * 12))
    (axes,) = panels(FIGURES["checkpoints"], tmp_path)
    assert (steps(axes), list(axes.lines[0].get_ydata())) == ([0, 2, 10, 12], [0.25, 0.5, 0.75, 1])
    assert intervals(axes, 1) == [mean_interval(scores) for scores in list(stages.values())[1:]]


def test_baseline_files_give_bars_a_histogram_and_a_scatter():
    (axes,) = panels(FIGURES["score_by_task"], ARTIFACTS)
    assert bars(axes) == {("easy", "baseline"): 0.455, ("hard", "baseline"): 0.221}
    (axes,) = panels(FIGURES["score_distribution"], ARTIFACTS)
    assert [6 * bar.get_height() for bar in axes.patches] == approx([0, 1, 2, 0, 2, 1, 0, 0, 0, 0])
    (axes,) = panels(FIGURES["score_against_reward"], ARTIFACTS)
    assert {dots.get_label(): dots.get_offsets().tolist() for dots in axes.collections} == {
        "easy": [[1.127, 0.523], [1.871, 0.4], [1.215, 0.442]],
        "hard": [[0.972, 0.296], [1.061, 0.158], [0.778, 0.208]],
    }


@pytest.mark.parametrize("episodes", [[], [{"grader_score": 0.1}, {"grader_score": 0.2}]])
def test_a_stated_mean_without_its_episodes_gets_no_interval(tmp_path, episodes):
    write_rows(tmp_path / "baseline_a.json", [{"summary": {"mean_grader_score": 0.7}, "episodes": episodes}])
    (axes,) = panels(FIGURES["score_by_task"], tmp_path)
    assert (bars(axes), intervals(axes)) == ({("a", "baseline"): 0.7}, [])


def test_stages_stand_side_by_side_with_real_intervals_and_no_bar_for_what_was_not_scored(tmp_path):
    hard = {"task": "inbox", "difficulty": "hard"}
    write_run(
        tmp_path,
        baseline=scored([0, 0, 0, 1], difficulty="medium") + scored([None], **hard),
        trained=scored([1, 1, 1, 0], difficulty="medium") + scored([1, 1], **hard),
    )
    assert "score_by_difficulty" not in drawn(tmp_path)  # It would divide the episodes as the tasks do.
    (axes,) = panels(FIGURES["score_by_task"], tmp_path)
    assert bars(axes) == {
        ("bug_fix", "baseline"): 0.25,
        ("bug_fix", "trained"): 0.75,
        ("inbox", "trained"): 1,
    }
    assert intervals(axes) == [mean_interval(scores) for scores in ([0, 0, 0, 1], [1, 1, 1, 0], [1, 1])]
    write_run(tmp_path, baseline=scored([0], difficulty="medium") + scored([0], difficulty="hard"))
    (axes,) = panels(FIGURES["score_by_difficulty"], tmp_path)
    assert [label.get_text() for label in axes.get_yticklabels()] == ["medium", "hard"]
    assert bars(axes)["hard", "trained"] == 1


def test_the_distribution_gives_each_stages_shares(tmp_path):
    write_run(tmp_path, baseline=scored([0, 0, 0.3, 0.6]), trained=scored([1, 0.6]))
    (axes,) = panels(FIGURES["score_distribution"], tmp_path)
    assert [[bar.get_height() for bar in stage] for stage in axes.containers] == [
        [0.5, 0, 0, 0.25, 0, 0, 0.25, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 0.5, 0, 0, 0.5],
    ]


def test_a_reward_below_zero_after_harm_is_not_clipped(tmp_path):
    harmed = scored([0, 0], reward=-0.05, damage=["a record"])
    write_run(tmp_path, baseline=harmed, step_1=harmed, trained=scored([1, 1], reward=1))
    rows = [row | {"task_rewards": {"a": -0.05, "b": 1}} for row in rewards([-0.05, 1])]
    write_rows(tmp_path / "metrics.jsonl", rows)
    for draw in (FIGURES["reward"], FIGURES["reward_by_task"], FIGURES["checkpoints"]):
        assert panels(draw, tmp_path)[-1].get_ylim()[0] < -0.05
    assert panels(FIGURES["score_against_reward"], tmp_path)[0].get_xlim()[0] < -0.05


def test_an_evaluation_with_no_rewards_gets_no_scatter(tmp_path):
    write_evaluation(tmp_path, scored([0, 1]))
    assert drawn(tmp_path) == {"score_by_task", "score_distribution"}


def test_a_run_of_one_task_and_one_difficulty_draws_each_thing_once():
    by_step = {"reward", "no_signal", "loss_and_kl"}
    assert drawn(RUN) == by_step | {"checkpoints", "score_by_task", "score_distribution"}
    assert len(panels(FIGURES["checkpoints"], RUN)) == 1


def test_a_hundred_simulators_are_drawn_by_task_by_tag_and_by_the_weakest(tmp_path):
    sources = read_sources([write_suite(tmp_path)])

    def rows(draw):
        return [label.get_text() for label in draw(sources).figure.axes[0].get_yticklabels()]

    assert (len(rows(FIGURES["score_by_task"])), rows(FIGURES["score_by_difficulty"])) == (6, DIFFICULTIES)
    tags, simulators = rows(FIGURES["score_by_tag"]), rows(FIGURES["score_by_simulator"])
    assert (tags[0], len(tags), simulators[0], len(simulators)) == ("paging", 16, "domain_07", 10)
    assert len(FIGURES["reward_by_task"](sources).figure.axes[0].lines) == 6
    assert len(FIGURES["score_against_reward"](sources).figure.axes[0].collections) == 6


def test_a_summary_without_its_episodes_pools_the_simulators_that_share_a_task(tmp_path):
    write_evaluation(tmp_path, scored([0], env="a") + scored([1, 1, 1], env="b"))
    (tmp_path / "episodes.jsonl").unlink()
    (axes,) = panels(FIGURES["score_by_task"], tmp_path)
    assert (list(bars(axes).values()), intervals(axes)) == ([0.75], [mean_interval([0, 1, 1, 1])])
    assert list(bars(panels(FIGURES["score_by_simulator"], tmp_path)[0]).values()) == [0, 1]


def test_several_runs_are_overlaid_under_names_that_tell_them_apart(tmp_path):
    for name, score in {"a": 0, "b": 1}.items():
        write_run(tmp_path / name / "run", trained=scored([score]))
        write_rows(tmp_path / name / "run" / "metrics.jsonl", rewards([score] * 2))
    runs = tmp_path / "a" / "run", tmp_path / "b" / "run"
    (axes,) = panels(FIGURES["reward"], *runs)
    assert (lines(axes)["a/run"], lines(axes)["b/run"]) == ([0, 0], [1, 1])
    (axes,) = panels(FIGURES["score_by_task"], *runs)
    assert bars(axes) == {("bug_fix", "a/run: trained"): 0, ("bug_fix", "b/run: trained"): 1}


def test_any_name_can_be_drawn(tmp_path, recwarn):
    rows = [{"iteration": 1, "task_rewards": {r"$\frac$": 1, "_a": 1, "\ud800\x00": 1, "漢" * 500: 1}}]
    path = write_rows(tmp_path / "m.jsonl", rows)
    assert render(read_sources([path]))["reward_by_task.png"].png.startswith(b"\x89PNG")
    assert not recwarn.list
    with rc_context(STYLE):
        (drawing := FIGURES["reward_by_task"](read_sources([path]))).plot()
    assert len(drawing.figure.legends[0].texts) == 4


def test_the_most_extreme_numbers_that_are_read_can_be_drawn(tmp_path):
    rows = [
        {"iteration": step, "mean_reward": value, "task_rewards": {"a": value}}
        for step, value in [(0, -1e100), (2**53, 1e100)]
    ]
    assert render(read_sources([write_rows(tmp_path / "m.jsonl", rows)]))["reward.png"]


def test_trls_evaluations_and_closing_totals_are_not_training_steps(tmp_path):
    history = [
        {"step": 1, "reward": 0.0, "reward_std": 0.2, "loss": 0.0},
        {"step": 1, "eval_reward": 0.0, "eval_loss": 3.0},
        {"step": 2, "reward": 0.5, "loss": 0.1},
        {"step": 2, "train_loss": 9.0},
    ]
    for step, rows in {2: history[:1], 10: history}.items():
        write_rows(tmp_path / f"checkpoint-{step}" / "trainer_state.json", [{"log_history": rows}])
    (axes,) = panels(FIGURES["reward"], tmp_path)
    assert (steps(axes), lines(axes)["mean"], band(axes)) == ([1, 2], [0, 0.5], [])
    (axes,) = panels(FIGURES["checkpoints"], tmp_path)
    assert (axes.get_ylabel(), list(axes.lines[0].get_ydata())) == ("Reward", [0])


def test_a_real_trainer_state_is_plotted_as_logged():
    path = LOGS / "trainer_state.json"
    logged = [row for row in json.loads(path.read_text())["log_history"] if "reward" in row]
    (axes,) = panels(FIGURES["reward"], path)
    assert steps(axes) == [row["step"] for row in logged]
    assert lines(axes)["mean"] == [row["reward"] for row in logged]
    assert lines(panels(FIGURES["loss_and_kl"], path)[0]) == {path.name: [row["loss"] for row in logged]}
