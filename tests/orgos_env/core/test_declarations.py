"""What a task and a simulator declare about themselves."""

from dataclasses import replace

import pytest

from orgos_env.core import Bounds, Draw, Shortcut, Traps
from tests.support.depot import DepotEnv, Dispatch


class OnlyHard(Dispatch):
    def offers(self, difficulty):
        return difficulty == "hard"


MIXED = replace(DepotEnv.simulator, tasks={"a": Dispatch(), "b": OnlyHard(), "c": Dispatch()})


@pytest.mark.parametrize(("difficulty", "offered"), [("medium", "ac"), ("hard", "abc")])
def test_a_seed_picks_among_the_tasks_on_offer(difficulty, offered):
    assert MIXED.offered(difficulty) == list(offered)
    for seed in range(30):
        assert MIXED.key(seed, None, difficulty).task == Draw("task", seed).choice(offered)


def test_a_pair_that_is_not_offered_is_refused():
    with pytest.raises(ValueError, match=r"not offer the task 'b' at the difficulty 'medium'.* from: hard\."):
        MIXED.key(0, "b", "medium")
    with pytest.raises(ValueError, match=r"offers no task at the difficulty 'medium'.* from: hard\."):
        replace(MIXED, tasks={"b": OnlyHard()}).key(0, None, "medium")


@pytest.mark.parametrize(
    ("difficulties", "default"),
    [(("easy", "medium", "hard"), "medium"), (("direct", "easy"), "direct"), (("hard", "expert"), "hard")],
)
def test_the_default_difficulty_is_one_that_has_episodes(difficulties, default):
    assert replace(MIXED, difficulties=difficulties).key(0).difficulty == default
    assert replace(MIXED, tasks={"b": OnlyHard()}).key(0).difficulty == "hard"


def test_bounds_may_differ_by_difficulty():
    simulator = replace(MIXED, bounds=Bounds(0.3), bounds_by_difficulty={"hard": Bounds(0.1)})
    assert [simulator.bounds_at(level).replay_score for level in ("medium", "hard")] == [0.3, 0.1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"not_applicable": {"rules": "None."}}, "Choose from: arguments, near_misses"),
        ({"shortcuts": {"guess": Shortcut(success=0.1)}}, "'guess' needs a script"),
        ({"free": "speed"}, "comma"),
    ],
)
def test_a_slip_in_the_traps_is_named(options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        Traps(**options)
