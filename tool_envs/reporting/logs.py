"""Readers of the logs that other programs write."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from pydantic import ConfigDict, RootModel

from tool_envs.records import Count, MetricsRecord, Number, Record, Scores, Summary, read_json
from tool_envs.reporting.ordering import natural_order
from tool_envs.reporting.source import Checkpoint, Sample, Source, Stage, by_step
from tool_envs.statistics import mean_interval

REWARD_CURVE = "reward_curve.json"
TRAINER_STATE = "trainer_state.json"
BASELINES = "baseline_*.json"
RESULTS = "results.json"

_ROUNDING = 0.005


class _Point(Record):
    step: Count
    mean: Number
    min: Number = None
    max: Number = None


class _Curve(RootModel[list[_Point]]):
    model_config = ConfigDict(defer_build=True)


class _Logged(Record):
    step: Count
    reward: Number = None
    loss: Number = None
    kl: Number = None
    eval_reward: Number = None


class _TrainerState(Record):
    log_history: list[_Logged]


class _Results(Record):
    status: str | None = None
    mean_grader_score: Number = None
    mean_reward: Number = None


class _Played(Record):
    grader_score: Number = None
    total_reward: Number = None


class _Baseline(Record):
    status: str | None = None
    summary: _Results = _Results()
    episodes: list[_Played] = []


def read_reward_curve(path: Path, name: str) -> Source:
    steps = (
        MetricsRecord(
            iteration=point.step, mean_reward=point.mean, min_reward=point.min, max_reward=point.max
        )
        for point in read_json(path, _Curve, may_be_cut=True).root
    )
    return Source(name, steps=by_step(steps))


def read_trainer_state(path: Path, name: str) -> Source:
    history = read_json(path, _TrainerState, may_be_cut=True).log_history
    steps = (
        MetricsRecord(iteration=row.step, mean_reward=row.reward, loss=row.loss, kl=row.kl)
        for row in history
        # Evaluations and the closing totals are entries too, under the number of a training step.
        if row.model_fields_set & {"reward", "loss", "kl"}
    )
    checkpoints = [
        Checkpoint(f"step {row.step}", row.step, None, None, row.eval_reward)
        for row in history
        if row.eval_reward is not None
    ]
    return Source(name, steps=by_step(steps), checkpoints=checkpoints)


def artifact_files(folder: Path) -> list[Path]:
    return [*folder.glob(BASELINES), *folder.glob(f"grpo/*/{RESULTS}")]


def read_artifacts(path: Path, name: str) -> Source:
    """A folder of `baseline_<task>.json` and `grpo/<checkpoint>/results.json`, or one such file."""
    files = sorted(artifact_files(path) if path.is_dir() else [path], key=natural_order)
    checkpoints = [c for file in files if file.name.lower() == RESULTS and (c := _read_checkpoint(file))]
    checkpoints.sort(key=lambda checkpoint: math.inf if checkpoint.step is None else checkpoint.step)
    baseline = _read_baselines(file for file in files if file.name.lower() != RESULTS)
    return Source(name, checkpoints=checkpoints, stages=[baseline] if baseline else [])


def _read_checkpoint(path: Path) -> Checkpoint | None:
    results = read_json(path, _Results)
    score, reward = results.mean_grader_score, results.mean_reward
    if results.status == "not_run" or (score is None and reward is None):
        return None
    name = path.resolve().parent.name
    numbers = re.findall(r"\d{1,15}", name)
    return Checkpoint(name, int(numbers[-1]) if numbers else None, score, None, reward)


def _read_baselines(paths: Iterable[Path]) -> Stage | None:
    by_task, samples = {}, []
    for path in paths:
        task, baseline = path.stem.removeprefix("baseline_"), read_json(path, _Baseline, may_be_cut=True)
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
    return Stage("baseline", Summary(**whole.model_dump(), by_task=by_task), samples)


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
