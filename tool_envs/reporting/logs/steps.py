"""Logs in JSON with an entry for each step. Each is read as our metrics under other names."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import AliasChoices, ConfigDict, Field, RootModel

from tool_envs.records import Count, MetricsRecord, Number, StoredModel, read_json, read_lines
from tool_envs.reporting.source import Checkpoint, Source, by_step

REWARD_CURVE = "reward_curve.json"
TRAINER_STATE = "trainer_state.json"

_NOT_OF_TRAINING = {"format", "iteration", "eval_reward"}


class _Metrics(MetricsRecord):
    eval_reward: Number = Field(None, validation_alias=AliasChoices("eval_reward", "eval_mean_reward"))


class Logged(_Metrics):
    """An entry of TRL's history."""

    iteration: Count = Field(alias="step")
    mean_reward: Number = Field(None, alias="reward")


class _Point(Logged):
    mean_reward: Number = Field(alias="mean")
    min_reward: Number = Field(None, alias="min")
    max_reward: Number = Field(None, alias="max")


class _Curve(RootModel[list[_Point]]):
    model_config = ConfigDict(defer_build=True)


class _TrainerState(StoredModel):
    log_history: list[Logged]


def from_entries(entries: Sequence[_Metrics], name: str) -> Source:
    # Evaluations and the closing totals are entries too, under the number of a training step.
    steps = by_step(entry for entry in entries if entry.model_fields_set - _NOT_OF_TRAINING)
    held_out = {entry.iteration: entry.eval_reward for entry in entries if entry.eval_reward is not None}
    checkpoints = [Checkpoint(f"step {step}", step, None, None, held_out[step]) for step in sorted(held_out)]
    return Source(name, steps=steps, checkpoints=checkpoints)


def read_metrics_file(path: Path, name: str) -> list[Source]:
    return [from_entries(list(read_lines(path, _Metrics)), name)]


def read_reward_curve(path: Path, name: str) -> list[Source]:
    return [from_entries(read_json(path, _Curve, may_be_cut=True).root, name)]


def read_trainer_state(path: Path, name: str) -> list[Source]:
    return [from_entries(read_json(path, _TrainerState, may_be_cut=True).log_history, name)]


def read_history(path: Path, name: str) -> list[Source]:
    """TRL's `log_history`, saved by itself."""
    return [from_entries(list(read_lines(path, Logged)), name)]
