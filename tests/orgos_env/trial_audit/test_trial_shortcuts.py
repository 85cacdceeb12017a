"""Judging without the protocol, or without one of its rules, fails, on seeds that no search has seen."""

from functools import cache
from itertools import product
from math import comb, factorial

import pytest

from orgos_env.trial_audit import InvestigatePatient
from orgos_env.trial_audit.shortcuts import overlook
from scripts.search_shortcuts import SCORING, episodes_of
from tests.support.trial_audits import SIMULATOR, proposals

every_difficulty = pytest.mark.parametrize("difficulty", SIMULATOR.difficulties)


@cache
def unseen(difficulty):
    return episodes_of(SIMULATOR, difficulty, SCORING)


@every_difficulty
@pytest.mark.parametrize("name", ["assume the usual ages", "flag the extremes"])
def test_a_guess_at_the_protocol_seldom_succeeds(difficulty, name):
    wins = 0
    for start in unseen(difficulty):
        played = start.fork().play(start.state.traps().shortcuts[name].play())
        assert len(played.state.decisions) == len(proposals(start))
        wins += played.grade().success
    assert wins <= (0.1 if difficulty == "easy" else 0.02) * len(SCORING)


@every_difficulty
def test_overlooking_any_one_rule_always_fails_and_overlooking_none_succeeds(difficulty):
    for start in unseen(difficulty)[:25]:
        given = start.state.given
        for rule in [*given.protocol.sections, *["amendment"] * (difficulty == "expert"), None]:
            assert start.fork().play(overlook(given, rule)).grade().success is (rule is None)


def likeliest_errors(records):
    """The best guess of someone who knows how `easy` is drawn, and sees all but the protocol."""
    size, places = len(records), range(len(records))
    no_age = {at for at in places if records[at]["age"] is None}
    died_first = {at for at in places if (records[at]["died"] or "never") < records[at]["treated"]}
    by_age = sorted(set(places) - no_age, key=lambda at: records[at]["age"])
    by_day = sorted(places, key=lambda at: records[at]["enrolled"])
    guesses = []
    for young, old, early, late in product(range(5), repeat=4):
        ages = [*by_age[:young], *by_age[::-1][:old], *no_age]
        days = [*by_day[:early], *by_day[::-1][:late], *died_first]
        wrong, out_of_age, out_of_time = len(ages) + len(days), young + old, early + late
        if out_of_age and out_of_time and 3 <= len({*ages, *days}) == wrong <= size - 2:
            odds = comb(wrong - 2, len(ages) - 1) * 0.5**wrong * 0.9 ** (out_of_age + out_of_time)
            odds *= comb(len(ages) - 1, len(no_age)) * comb(len(days) - 1, len(died_first))
            odds *= factorial(size - wrong) / factorial(size - len(ages)) / factorial(size - out_of_time)
            labels = dict.fromkeys(ages, "age") | dict.fromkeys(days, "timeline")
            guesses.append((odds / (out_of_age + 1) / (out_of_time + 1), [*map(labels.get, places)]))
    return max(guesses, key=lambda guess: guess[0])[1]


def test_at_easy_even_the_likeliest_verdicts_given_all_the_records_are_seldom_right():
    wins = 0
    for start in unseen("easy"):
        episode = start.fork()
        records = [episode.step(InvestigatePatient(patient_id=each.patient_id)) for each in proposals(start)]
        wins += likeliest_errors(records) == [each.error for each in proposals(start)]
    assert 0 < wins <= 0.1 * len(SCORING)
