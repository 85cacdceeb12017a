"""Scores by task, difficulty, tag and simulator, in few enough rows to read however many simulators there are."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from tool_envs.records import EpisodeRecord, Interval, Scores
from tool_envs.reporting.source import Evaluated
from tool_envs.statistics import mean_interval
from tool_envs.statistics.slicing import easiest_first

MOST_ROWS = {"task": 24, "difficulty": 24, "tag": 16, "simulator": 10}


class SliceScore(NamedTuple):
    mean: float
    interval: Interval | None
    members: frozenset[Hashable]


class Slices(NamedTuple):
    names: list[str]
    """Those to show, in order. If they are not all, they are the weakest."""
    total: int
    stages: list[dict[str, SliceScore]]


def task_labels(names: Iterable[str]) -> dict[str, str]:
    """For each `simulator/task`, its row. Simulators that share their tasks' names share the rows."""
    parts = {name: name.rpartition("/") for name in names}
    simulators, tasks = ({part[at] for part in parts.values()} for at in (0, 2))
    bare = len(simulators) == 1 or len(tasks) < len(parts)
    return {name: part[2] if bare else name for name, part in parts.items()}


def slice_scores(stages: Sequence[Evaluated]) -> dict[str, Slices]:
    """By task, and by whatever else divides the episodes in another way."""
    named = [{f"{r.env}/{r.task}" for r in stage.records} or stage.summary.by_task for stage in stages]
    tasks = task_labels(name for names in named for name in names)
    ways: dict[str, Callable[[EpisodeRecord], Iterable[str]]] = {
        "task": lambda record: [tasks[f"{record.env}/{record.task}"]],
        "difficulty": lambda record: [record.difficulty],
        "tag": lambda record: set(record.tags),
        "simulator": lambda record: [record.env],
    }
    found: dict[str, Slices] = {}
    divisions = []
    for way, names_of in ways.items():
        scores = [
            _of_records(s.records, names_of) if s.records else _of_summary(s, way, tasks) for s in stages
        ]
        latest = {name: score.mean for stage in scores for name, score in stage.items()}
        division = [{score.members for score in stage.values()} for stage in scores]
        if len(latest) < (1 if way in ("task", "tag") else 2) or division in divisions:
            continue
        divisions.append(division)
        names = sorted(latest, key=easiest_first)
        if way in ("tag", "simulator") or len(names) > MOST_ROWS[way]:
            names.sort(key=latest.__getitem__)
        found[way] = Slices(names[: MOST_ROWS[way]], len(names), scores)
    return found


def _of_records(
    records: Iterable[EpisodeRecord], names_of: Callable[[EpisodeRecord], Iterable[str]]
) -> dict[str, SliceScore]:
    trials: defaultdict[str, defaultdict[Hashable, list[float]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        if record.score is not None:
            for name in names_of(record):
                trials[name][record.key].append(record.score)
    means = {name: list(map(fmean, episodes.values())) for name, episodes in trials.items()}
    return {n: SliceScore(fmean(v), mean_interval(v), frozenset(trials[n])) for n, v in means.items()}


def _of_summary(stage: Evaluated, way: str, tasks: Mapping[str, str]) -> dict[str, SliceScore]:
    """For an evaluation whose episodes are gone. Means can be pooled, and their intervals cannot."""
    summary = stage.summary
    parts = {"difficulty": summary.by_difficulty, "tag": summary.by_tag}.get(way, summary.by_task)
    groups: defaultdict[str, dict[str, Scores]] = defaultdict(dict)
    for name, scores in parts.items():
        labels = {"task": tasks.get(name), "simulator": name.rpartition("/")[0]}
        if (label := labels.get(way, name)) and scores.mean_score is not None:
            groups[label][name] = scores
    pooled = {}
    for label, group in groups.items():
        first, *rest = members = group.values()
        mean = fmean([s.mean_score or 0 for s in members], [s.episodes or 1 for s in members])
        alone = SliceScore(first.mean_score or 0, first.mean_score_interval, frozenset(group))
        pooled[label] = alone._replace(mean=mean, interval=None) if rest else alone
    return pooled
