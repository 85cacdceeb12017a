"""Folders of `baseline_<task>.json` and `grpo/<checkpoint>/results.json`."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from tool_envs.records import Number, Scores, StoredModel, Summary, read_json
from tool_envs.records.files import plain_name
from tool_envs.reporting.ordering import natural_order
from tool_envs.reporting.source import Checkpoint, Evaluated, Sample, Source
from tool_envs.statistics import mean_interval

BASELINES = "baseline_*.json"
RESULTS = "results.json"

_ROUNDING = 0.005


class _Results(StoredModel):
    status: str | None = None
    mean_grader_score: Number = None
    mean_reward: Number = None


class _Played(StoredModel):
    grader_score: Number = None
    total_reward: Number = None


class _Baseline(StoredModel):
    status: str | None = None
    summary: _Results = _Results()
    episodes: list[_Played] = []


def artifact_files(folder: Path) -> list[Path]:
    found = (*folder.glob(f"{BASELINES}*"), *folder.glob(f"grpo/*/{RESULTS}*"))
    return [path for path in found if plain_name(path).endswith(".json")]


def read_artifacts(path: Path, name: str) -> list[Source]:
    """A folder of `baseline_<task>.json` and `grpo/<checkpoint>/results.json`, or one such file."""
    files = sorted(artifact_files(path) if path.is_dir() else [path], key=natural_order)
    results = [file for file in files if plain_name(file).lower() == RESULTS]
    checkpoints = list(filter(None, map(_read_checkpoint, results)))
    checkpoints.sort(key=lambda checkpoint: math.inf if checkpoint.step is None else checkpoint.step)
    baseline = _read_baselines(file for file in files if file not in results)
    return [Source(name, checkpoints=checkpoints, stages=[baseline] if baseline else [])]


def _read_checkpoint(path: Path) -> Checkpoint | None:
    results = read_json(path, _Results)
    score, reward = results.mean_grader_score, results.mean_reward
    if results.status == "not_run" or (score is None and reward is None):
        return None
    name = path.resolve().parent.name
    numbers = re.findall(r"\d{1,15}", name)
    return Checkpoint(name, int(numbers[-1]) if numbers else None, score, None, reward)


def _read_baselines(paths: Iterable[Path]) -> Evaluated | None:
    by_task, samples = {}, []
    for path in paths:
        task = Path(plain_name(path)).stem.removeprefix("baseline_")
        baseline = read_json(path, _Baseline, may_be_cut=True)
        if "not_run" in (baseline.status, baseline.summary.status):
            continue
        played = [
            Sample(task, episode.grader_score, episode.total_reward)
            for episode in baseline.episodes
            if episode.grader_score is not None
        ]
        scores = _scores([sample.score for sample in played], baseline.summary.mean_grader_score)
        if scores.mean_score is not None:
            by_task[task] = scores
            samples += played
    if not by_task:
        return None
    # Means can be pooled only if every task lists the episodes behind its own.
    pooled = all(scores.episodes for scores in by_task.values())
    whole = _scores([sample.score for sample in samples] if pooled else [], None)
    return Evaluated("baseline", Summary(**whole.model_dump(), by_task=by_task), samples)


def _scores(values: list[float], stated: float | None) -> Scores:
    """The stated mean, with an interval only if the listed episodes are the ones that it was taken from."""
    if not values or (stated is not None and abs(stated - fmean(values)) > _ROUNDING):
        return Scores(episodes=0, mean_score=stated)
    bounded = all(0 <= value <= 1 for value in values)
    return Scores(
        episodes=len(values),
        mean_score=fmean(values) if stated is None else stated,
        mean_score_interval=mean_interval(values) if bounded else None,
    )
