"""Conversations, turn by turn. The unit is a turn that was reached: its trials are averaged first."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Any

from orgos_env.core import EpisodeKey
from tool_envs.records import EpisodeRecord, Summary, TurnScores
from tool_envs.statistics.intervals import RunningMean
from tool_envs.statistics.pairs import ScoredTwice

_WHOLE = "whole conversation"


class TurnTotals:
    """Whether each turn passed, and whether its calls were right. The whole conversation counts as one more."""

    def __init__(self) -> None:
        self.trials = defaultdict[EpisodeKey, dict[tuple[str, int], list[tuple[bool, bool]]]](dict)
        self._means = defaultdict[str, tuple[RunningMean, RunningMean]](
            lambda: (RunningMean(), RunningMean())
        )

    def add(self, record: EpisodeRecord) -> None:
        if not record.verdicts or record.score is None:
            return
        trials = self.trials[record.key]
        for each in record.verdicts:
            trials.setdefault((each.kind, each.turn), []).append((each.passed, each.calls_right))
        trials.setdefault((_WHOLE, 0), []).append((bool(record.success), record.calls_right))

    def close(self, key: EpisodeKey) -> None:
        """Count a conversation whose trials are all in, and forget them."""
        for (kind, _), trials in self.trials.pop(key, {}).items():
            for mean, share in zip(self._means[kind], _shares(trials), strict=True):
                mean.add(share)

    def fields(self) -> dict[str, Any]:
        """A summary's keys. Tickets have none."""
        scores = {kind: _scores(*self._means[kind]) for kind in _in_order(self._means)}
        return {"conversations": scores.pop(_WHOLE), "by_kind": scores} if scores else {}


def _shares(trials: list[tuple[bool, bool]]) -> Iterable[float]:
    return map(fmean, zip(*trials, strict=True))


def _scores(passed: RunningMean, calls: RunningMean) -> dict[str, Any]:
    return {
        "count": passed.count,
        "passed": passed.value,
        "passed_interval": passed.interval(),
        "calls_right": calls.value,
        "calls_right_interval": calls.interval(),
    }


def _in_order(kinds: Iterable[str]) -> list[str]:
    return sorted(kinds, key=lambda kind: (kind == _WHOLE, kind))


def turn_rows(summary: Summary) -> dict[str, TurnScores]:
    """Each kind of turn, and last the whole conversation."""
    return (summary.by_kind or {}) | ({_WHOLE: summary.conversations} if summary.conversations else {})


def pair_turns(a: TurnTotals, b: TurnTotals) -> dict[str, list[ScoredTwice]]:
    """By kind, the turns that both reached. A turn's score is whether it passed, and its success is its calls'."""
    pairs = defaultdict[str, list[ScoredTwice]](list)
    for key, turns in a.trials.items():
        others = b.trials.get(key, {})
        for turn in filter(others.__contains__, turns):
            (before, calls_before), (after, calls_after) = _shares(turns[turn]), _shares(others[turn])
            pairs[turn[0]].append(ScoredTwice(before, after, calls_after - calls_before))
    return {kind: pairs[kind] for kind in _in_order(pairs)}
