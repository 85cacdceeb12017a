"""Results by kind of turn."""

from tests.support.stored import record
from tool_envs.statistics import mean_interval, summarize
from tool_envs.statistics.turns import TurnTotals, pair_turns

KINDS = ("act", "answer", "act")
PASSED, WRONG_WORDS, WRONG_CALLS = (True, True), (False, True), (False, False)


def chat(*outcomes, seed=0, trial=0):
    verdicts = [
        {"turn": turn, "kind": KINDS[turn], "passed": passed, "calls_right": calls_right}
        for turn, (passed, calls_right) in enumerate(outcomes)
    ]
    score = float(outcomes == (PASSED,) * 3)
    return record(seed, score, trial=trial, turns=KINDS, verdicts=verdicts, tags=["act", "answer"])


def figures(scores):
    return scores.count, scores.passed, scores.calls_right


def test_only_reached_turns_count_and_a_turns_trials_are_averaged_first():
    records = [
        chat(PASSED, WRONG_WORDS, PASSED),
        chat(WRONG_CALLS, trial=1),
        chat(WRONG_WORDS, seed=1),
        record(1, None, trial=1, turns=KINDS),
    ]
    summary = summarize(records, trials=2)
    assert summary == summarize(records)
    assert figures(summary.by_kind["act"]) == (3, 0.5, round(2.5 / 3, 12))
    assert summary.by_kind["act"].passed_interval == mean_interval([0.5, 1, 0])
    assert figures(summary.by_kind["answer"]) == (1, 0, 1)
    assert figures(summary.conversations) == (2, 0, 0.25)
    assert summary.by_tag == {}


def test_only_turns_that_both_reached_are_paired():
    a, b = TurnTotals(), TurnTotals()
    a.add(chat(WRONG_WORDS))
    a.add(chat(PASSED, seed=1))
    b.add(chat(PASSED, PASSED, PASSED))
    assert pair_turns(a, b) == {"act": [(0, 1, 0)], "whole conversation": [(0, 1, 1)]}
