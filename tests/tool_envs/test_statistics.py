import doctest
import math

import numpy as np
import pytest
from scipy import stats

from tool_envs import statistics
from tool_envs.errors import UsageError
from tool_envs.records import EpisodeRecord
from tool_envs.statistics import compare, mean_interval, summarize


def record(seed, score, **fields):
    defaults = {
        "env": "lockers",
        "revision": 1,
        "task": "collect",
        "difficulty": "easy",
        "split": "test",
        "policy": "mine",
        "success": None if score is None else score == 1,
        "stop_reason": "policy_error" if score is None else "finished",
    }
    return EpisodeRecord(seed=seed, score=score, **defaults | fields)


def trials(*episodes):
    return [
        record(seed, score, trial=trial)
        for seed, scores in enumerate(episodes)
        for trial, score in enumerate(scores)
    ]


def test_the_docstring_example_holds():
    assert doctest.testmod(statistics.intervals) == (0, 1)


@pytest.mark.parametrize("size", [1, 2, 5, 30, 200])
def test_a_rate_gets_wilsons_interval(size):
    for wins in range(size + 1):
        expected = stats.binomtest(wins, size).proportion_ci(method="wilsoncc")
        assert mean_interval([1.0] * wins + [0.0] * (size - wins)) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("size", [1, 3, 10, 40, 200])
def test_no_true_rate_is_missed_much_more_than_5_times_in_100(size):
    wins, rates = np.arange(size + 1), np.linspace(0, 1, 2001)[:, None]
    low, high = np.array([mean_interval([1.0] * count + [0.0] * (size - count)) for count in wins]).T
    coverage = (stats.binom.pmf(wins, size, rates) * ((low <= rates) & (rates <= high))).sum(axis=1)
    assert coverage.min() >= 0.945


def test_a_large_sample_gets_students_interval():
    values = np.random.default_rng(0).beta(2, 5, 20_000)
    low, high = mean_interval(values.tolist())
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (low, high) == pytest.approx(expected, abs=0.03 * (high - low))


@pytest.mark.parametrize("value", [0.0, 0.3, 1.0])
def test_values_that_agree_do_not_look_certain(value):
    low, high = mean_interval([value] * 5)
    assert 0 <= low <= value <= high <= 1
    assert high - low > 0.4


SHAPES = {
    "partial credit": ([0, 0.3, 0.6, 1], [0.3, 0.2, 0.1, 0.4], 0),
    "rarely scores": ([0, 0.3, 1], [0.93, 0.04, 0.03], 0),
    "rarely fails": ([0, 0.9, 1], [0.04, 0.16, 0.8], 0),
    "no difference": ([-1, 0, 1], [0.15, 0.7, 0.15], -1),
    "a rare gain": ([-1, 0, 1], [0.01, 0.91, 0.08], -1),
    "a large gain": ([-0.7, 0, 0.7, 1], [0.05, 0.4, 0.35, 0.2], -1),
}


@pytest.mark.parametrize("size", [3, 10, 40, 200])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_interval_holds_the_true_mean_95_times_in_100(shape, size):
    values, weights, floor = SHAPES[shape]
    truth, runs = np.dot(values, weights), 1500
    samples = np.random.default_rng(size).choice(values, (runs, size), p=weights).tolist()
    intervals = [mean_interval(sample, low=floor) for sample in samples]
    coverage = sum(low <= truth <= high for low, high in intervals) / runs
    assert coverage >= 0.93
    if size == 200:
        assert coverage <= 0.99, "The interval is wider than it need be."


def test_repeating_an_episode_does_not_narrow_the_interval():
    once, often = summarize(trials([1], [0], [1])), summarize(trials([1] * 9, [0] * 9, [1] * 9))
    assert (often.episodes, often.trials) == (3, 9)
    assert often.mean_score_interval == once.mean_score_interval == mean_interval([1, 0, 1])
    assert often.success_rate_interval == once.success_rate_interval


@pytest.mark.parametrize("expected_trials", [None, 3])
def test_pass_k_and_mixed_groups(expected_trials):
    summary = summarize(trials([1, 1, 1], [1, 1, 0], [0, 0.3, 0], [0, 0, 0]), expected_trials)
    assert summary.pass_k == pytest.approx({1: 5 / 12, 2: (1 + 1 / 3) / 4, 3: 1 / 4})
    assert summary.mixed_groups_share == 0.5
    assert summary.mean_score == pytest.approx(5.3 / 12)


def test_a_policy_error_is_counted_apart_and_every_episode_weighs_the_same():
    summary = summarize(trials([1, None], [0, 0], [None, None]), 2)
    assert (summary.episodes, summary.mean_score, summary.policy_errors) == (2, 0.5, 3)
    assert summary.pass_k == {1: 0.5, 2: 0}


def test_no_episodes_give_no_figures():
    summary = summarize([record(0, None)])
    assert (summary.episodes, summary.mean_score, summary.mean_score_interval) == (0, None, None)


def test_details_are_given_by_task_and_by_difficulty():
    goals = {"flag: A": False, "flag: B": False, "report": True}
    summary = summarize(
        [
            record(0, 0, goals=goals, errors={"rare": 1}, calls=2, prompt_tokens=90, completion_tokens=10),
            record(1, 1, task="other", errors={"common": 3}, calls=6, breakdown={"speed": 0.5}),
            record(2, 1, difficulty="hard", messages=[{"role": "tool"}], breakdown={"speed": 1}),
        ]
    )
    assert list(summary.errors.items()) == [("common", 3), ("rare", 1)]
    assert summary.unmet_goals == {"flag": 1}
    assert (summary.calls_per_episode, summary.tokens_per_episode) == (3, 100)
    assert summary.breakdown == {"speed": 0.75}
    assert {name: part.mean_score for name, part in summary.by_task.items()} == {
        "lockers/collect": 0.5,
        "lockers/other": 1,
    }
    assert summary.by_difficulty["easy"].calls_per_episode == 4
    assert summary.by_difficulty["hard"].errors == {}


def test_pairing_finds_a_gain_that_the_separate_intervals_hide():
    before = np.random.default_rng(0).uniform(0, 0.96, 400)
    a, b = trials(*([score] for score in before)), trials(*([score + 0.04] for score in before))
    gain = compare(a, reversed(b))
    assert summarize(a).mean_score_interval[1] > summarize(b).mean_score_interval[0]
    assert gain.mean_score == pytest.approx(0.04)
    assert 0 < gain.mean_score_interval[0] < 0.04 < gain.mean_score_interval[1]


def test_a_paired_interval_nears_scipys():
    a, b = np.random.default_rng(0).binomial(1, [[0.4], [0.6]], (2, 3000)).astype(float)
    gain = compare(trials(*a[:, None]), trials(*b[:, None]))
    low, high = stats.ttest_rel(b, a).confidence_interval()
    assert gain.success_rate_interval == pytest.approx((low, high), abs=0.03 * (high - low))


def test_only_episodes_scored_in_both_are_compared():
    gain = compare(trials([0, 1], [None], [1]), trials([1], [1], [0], [1]))
    assert gain.episodes == 2
    assert math.isclose(gain.mean_score, (0.5 - 1) / 2)


def test_other_revisions_and_other_episodes_are_refused():
    with pytest.raises(UsageError, match="Revisions 1 and 2 of lockers"):
        compare([record(0, 1)], [record(0, 1, revision=2)])
    with pytest.raises(UsageError, match="share no episodes"):
        compare([record(0, 1)], [record(0, 1, split="train"), record(1, 1)])
