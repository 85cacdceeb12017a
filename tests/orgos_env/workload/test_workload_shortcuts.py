"""Play that leaves part of the state unread fails, on seeds that no search has seen."""

from functools import cache, partial

import pytest

from orgos_env.core.following import follow
from orgos_env.workload import WorkloadEnv
from orgos_env.workload.scenarios import LEVELS
from orgos_env.workload.shortcuts import timer
from scripts.search_shortcuts import SCORING, best, episodes_of

BOTH = ("fatigue high", "stress critical")
NO_TIMER = (99, 99, 99)


@cache
def unseen(difficulty):
    return episodes_of(WorkloadEnv.simulator, difficulty, SCORING)


def succeeds(start, steps):
    episode = start.fork()

    def send(action):
        result = episode.step(action)
        lost = "missed" in result or any(episode.state.world.overwork.values())
        return None if lost or episode.done else result

    follow(steps, send)
    return episode.grade().success


def success_rate(difficulty, policy):
    return sum(succeeds(start, policy(start.state.given)) for start in unseen(difficulty)) / len(SCORING)


@pytest.mark.parametrize("difficulty", LEVELS)
def test_each_shortcut_keeps_to_its_bound(difficulty):
    timed, unread = (0.4, 0.1) if difficulty == "easy" else (0.15, 0.02)
    bounds = {
        "breaks on a timer": timed,
        "ignore stress": timed,
        "ignore fatigue": timed,
        "a fixed rota": unread,
        "read only refusals": 0.1,
    }
    declared = [(start, start.state.traps().shortcuts) for start in unseen(difficulty)]
    assert {name: shortcut.success for name, shortcut in declared[0][1].items()} == bounds
    for name, bound in bounds.items():
        wins = sum(succeeds(start, shortcuts[name].play()) for start, shortcuts in declared)
        assert wins <= bound * len(SCORING), name


@pytest.mark.parametrize("difficulty", ["easy", "medium"])
@pytest.mark.parametrize(
    "settings",
    [
        {"stints": (1, 1, 1), "rest": 1},
        {"stints": NO_TIMER, "heeds": BOTH[:1]},
        {"stints": NO_TIMER, "heeds": BOTH[1:]},
    ],
    ids=["so cautious that nobody is overworked", "fatigue alone", "stress alone"],
)
def test_neither_caution_nor_one_level_is_enough(difficulty, settings):
    assert success_rate(difficulty, partial(timer, **settings)) <= 0.05


def test_the_search_finds_the_policy_that_reads_both_levels_and_it_wins():
    policies = [partial(timer, stints=NO_TIMER, heeds=heeds) for heeds in ((), BOTH[:1], BOTH, BOTH[1:])]
    assert best(policies, unseen("medium")) is policies[2]
    assert success_rate("medium", policies[2]) >= 0.9
