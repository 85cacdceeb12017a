"""What a report is drawn from, whichever format it was read in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from tool_envs.records import EpisodeRecord, Interval, MetricsRecord, RunSummary, Summary
from tool_envs.records.benchmark import BenchmarkResult
from tool_envs.reporting.transcripts import Transcript


class Sample(NamedTuple):
    """One scored episode."""

    task: str
    score: float
    reward: float | None


class Checkpoint(NamedTuple):
    """A held-out evaluation made during training."""

    name: str
    step: int | None
    score: float | None
    interval: Interval | None
    reward: float | None


@dataclass
class Evaluated:
    """One evaluation: a stage of a run, or one that stands alone."""

    name: str
    summary: Summary
    samples: list[Sample] = field(default_factory=list)
    records: list[EpisodeRecord] = field(default_factory=list)
    """Without their messages, which would fill the memory."""
    transcripts: list[Transcript] = field(default_factory=list)
    finished: bool = True


@dataclass
class Source:
    """A run, an evaluation or a log. Whatever it does not have stays empty."""

    name: str
    is_run: bool = False
    steps: list[MetricsRecord] = field(default_factory=list)
    checkpoints: list[Checkpoint] = field(default_factory=list)
    stages: list[Evaluated] = field(default_factory=list)
    rollouts: list[Evaluated] = field(default_factory=list)
    benchmark: dict[str, BenchmarkResult] = field(default_factory=dict)
    """By stage, in order."""
    recipe: str | None = None
    summary: RunSummary | None = None

    @property
    def empty(self) -> bool:
        return not (self.is_run or self.steps or self.checkpoints or self.stages)

    @property
    def rewards(self) -> list[float | None]:
        return self.logged("mean_reward")

    @property
    def has_trials(self) -> bool:
        return any(stage.summary.trials > 1 for stage in self.stages)

    def logged(self, key: str) -> list[Any]:
        return [getattr(step, key) for step in self.steps]

    def title(self, stage: Evaluated) -> str:
        """A stage's name among those of other sources."""
        return self.name if stage.name == self.name else f"{self.name}: {stage.name}"


Sources = Sequence[Source]


def earlier_stage(stage: Evaluated, source: Source, sources: Sources) -> Evaluated | None:
    """What a stage is compared with: the one before it in its run, or else the first that stands alone."""
    if source.is_run:
        return next((before for before, after in pairwise(source.stages) if after is stage), None)
    alone = [each for other in sources if not other.is_run for each in other.stages if each.records]
    return alone[0] if stage.records and alone[0] is not stage else None


def by_step(rows: Iterable[MetricsRecord]) -> list[MetricsRecord]:
    """In order, and once each. The lines of one step are merged, and where both give a value the later stands."""
    merged: dict[int, MetricsRecord] = {}
    for row in rows:
        if earlier := merged.get(row.iteration):
            tasks = earlier.task_rewards | {k: v for k, v in row.task_rewards.items() if v is not None}
            row = earlier.model_copy(update=row.model_dump(exclude_none=True) | {"task_rewards": tasks})
        merged[row.iteration] = row
    return [merged[iteration] for iteration in sorted(merged)]
