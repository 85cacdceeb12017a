"""Logs in JSON with an entry for each step."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import AliasChoices, ConfigDict, Field, RootModel

from tool_envs.records import Count, MetricsRecord, Number, StoredModel, read_json, read_lines
from tool_envs.reporting.source import Checkpoint, Source, by_step

REWARD_CURVE = "reward_curve.json"
TRAINER_STATE = "trainer_state.json"

_EVALUATION_KEYS = {"format", "iteration", "eval_reward"}


class _Point(StoredModel):
    step: Count
    mean: Number
    min: Number = None
    max: Number = None


class _Curve(RootModel[list[_Point]]):
    model_config = ConfigDict(defer_build=True)


class _Metrics(MetricsRecord):
    eval_reward: Number = Field(None, validation_alias=AliasChoices("eval_reward", "eval_mean_reward"))


class Logged(StoredModel):
    """An entry of TRL's history."""

    step: Count
    reward: Number = None
    loss: Number = None
    kl: Number = None
    eval_reward: Number = None


class _TrainerState(StoredModel):
    log_history: list[Logged]


def _checkpoints(rewards: Iterable[tuple[int, float | None]]) -> list[Checkpoint]:
    latest = {step: reward for step, reward in rewards if reward is not None}
    return [Checkpoint(f"step {step}", step, None, None, latest[step]) for step in sorted(latest)]


def from_history(history: list[Logged], name: str) -> Source:
    steps = (
        MetricsRecord(iteration=row.step, mean_reward=row.reward, loss=row.loss, kl=row.kl)
        for row in history
        # Evaluations and the closing totals are entries too, under the number of a training step.
        if row.model_fields_set & {"reward", "loss", "kl"}
    )
    checkpoints = _checkpoints((row.step, row.eval_reward) for row in history)
    return Source(name, steps=by_step(steps), checkpoints=checkpoints)


def read_metrics_file(path: Path, name: str) -> list[Source]:
    rows = list(read_lines(path, _Metrics))
    checkpoints = _checkpoints((row.iteration, row.eval_reward) for row in rows)
    steps = (row for row in rows if row.eval_reward is None or row.model_fields_set - _EVALUATION_KEYS)
    return [Source(name, steps=by_step(steps), checkpoints=checkpoints)]


def read_reward_curve(path: Path, name: str) -> list[Source]:
    steps = (
        MetricsRecord(
            iteration=point.step, mean_reward=point.mean, min_reward=point.min, max_reward=point.max
        )
        for point in read_json(path, _Curve, may_be_cut=True).root
    )
    return [Source(name, steps=by_step(steps))]


def read_trainer_state(path: Path, name: str) -> list[Source]:
    return [from_history(read_json(path, _TrainerState, may_be_cut=True).log_history, name)]


def read_history(path: Path, name: str) -> list[Source]:
    """TRL's `log_history`, saved by itself."""
    return [from_history(list(read_lines(path, Logged)), name)]
