from random import Random

import pytest

from tool_envs.training.curriculum.ladder import Ladder

RUNGS = [0, 1, 2, 3]


def climb(ladder, chances, task="task", rungs=RUNGS, groups=400):
    """The rungs that are played by a learner with these chances of success, in groups of 8."""
    random, played = Random(0), []
    for _ in range(groups):
        played.append(rung := ladder.choose(task, rungs, random.random()))
        ladder.move(task, rungs, rung, [random.random() < chances[rung] for _ in range(8)])
    return played


@pytest.mark.parametrize(
    ("chances", "best"),
    [
        ([0.5, 0, 0, 0], 0),
        ([1, 0.85, 0, 0], 1),
        ([1, 1, 0.15, 0], 2),
        ([1, 1, 1, 0.5], 3),
        ([0] * 4, 0),
        ([1] * 4, 3),
    ],
)
def test_most_groups_play_where_results_are_mixed_or_else_at_the_nearest_end(chances, best):
    assert climb(Ladder(), chances).count(best) > 320


def test_a_task_comes_down_again_when_the_learner_gets_worse():
    ladder = Ladder()
    climb(ladder, [1, 1, 1, 0.5])
    assert climb(ladder, [0.5, 0, 0, 0], groups=30)[-10:].count(0) >= 9


def test_a_task_is_played_only_on_its_own_rungs():
    assert set(climb(Ladder(), [1, 1, 0, 0], rungs=[1, 3])) == {1, 3}


def test_tasks_move_apart_and_a_new_one_starts_where_the_others_stand():
    ladder = Ladder()
    climb(ladder, [0.5, 0, 0, 0], "stiff")
    climb(ladder, [1, 1, 0.5, 0], "simple")
    levels = [ladder.level(task, RUNGS) for task in ("stiff", "simple", "new")]
    assert levels == pytest.approx([0, 2, 2], abs=0.3)
    assert ladder.level("new", [0, 1]) == 1
