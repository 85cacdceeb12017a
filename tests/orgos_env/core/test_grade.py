"""The score formula."""

import pytest

from orgos_env.core import Grade
from orgos_env.core.grade import efficiency

MET, HALF = {"a": True, "b": True}, {"a": True, "b": False}


@pytest.mark.parametrize(
    ("grade", "score", "success"),
    [
        (Grade(0, 1, {"a": False}, {}), 0, False),
        (Grade(1, 1, MET, {}), 1, True),
        (Grade(1, 0.65, MET, {}), 0.65, True),
        (Grade(0.5, 0.9, HALF, {}), 0.27, False),
        (Grade(1, 1, MET, {}, violations=("late",)), 0.3, False),
        (Grade(1, 1, MET, {}, violations=("late",), damage=("x", "y")), 0.075, False),
        (Grade(1, sum([0.1] * 10, start=0.0) - 1e-16, MET, {}), 1, True),
    ],
)
def test_score_and_success(grade, score, success):
    assert (grade.score, grade.success) == (score, success)


def test_the_poorest_success_outranks_the_best_failure():
    assert Grade(1, 0.65, MET, {}).score > Grade(1, 1, HALF, {}).score


def test_efficiency_is_full_up_to_par_and_falls_evenly_to_the_limit():
    assert [efficiency(calls, 10, 20) for calls in (0, 10, 15, 20)] == [1, 1, 0.5, 0]
    assert efficiency(20, 20, 20) == 1


@pytest.mark.parametrize("progress", [0, 0.5, 1])
def test_each_harm_lowers_the_reward_at_any_progress(progress):
    rewards = [Grade(progress, 1, HALF, {}, damage=("x",) * harm).reward for harm in range(100)]
    assert rewards == sorted(set(rewards), reverse=True)
    assert rewards[0] == Grade(progress, 1, HALF, {}).score
    assert rewards[-1] > -0.04


def test_half_the_work_with_one_harm_is_worth_more_than_doing_nothing():
    assert Grade(0.5, 0.65, HALF, {}, violations=("late",)).reward > Grade(0, 1, HALF, {}).reward == 0
