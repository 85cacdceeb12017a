"""Scores by task, difficulty, tag and simulator, in few enough rows to read however many simulators there are."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tool_envs.records import Interval, Summary
from tool_envs.statistics.slicing import easiest_first

MOST_ROWS = {"task": 24, "difficulty": 24, "tag": 16, "simulator": 10}


class SliceScore(NamedTuple):
    mean: float
    interval: Interval | None


class Slices(NamedTuple):
    names: list[str]
    """Those to show, in order. If they are not all, they are the weakest."""
    total: int
    stages: list[dict[str, SliceScore]]


def slice_scores(stages: Sequence[Summary]) -> dict[str, Slices]:
    """By task, and by whatever else divides the episodes in another way."""
    found: dict[str, Slices] = {}
    seen = []
    for way, most in MOST_ROWS.items():
        scores = [_scores(summary, way) for summary in stages]
        latest = {name: score.mean for stage in scores for name, score in stage.items()}
        values = [Counter(stage.values()) for stage in scores]
        # Slices that all tie would match those of any way that has as many.
        tied = len(latest) > 1 and all(len(stage) <= 1 for stage in values)
        if len(latest) < (1 if way in ("task", "tag") else 2) or (values in seen and not tied):
            continue
        seen.append(values)
        names = sorted(latest, key=easiest_first)
        if way in ("tag", "simulator") or len(names) > most:
            names.sort(key=latest.__getitem__)
        found[way] = Slices(names[:most], len(names), scores)
    return found


def _scores(summary: Summary, way: str) -> dict[str, SliceScore]:
    return {
        name: SliceScore(scores.mean_score, scores.mean_score_interval)
        for name, scores in summary.slices(way).items()
        if scores.mean_score is not None
    }
