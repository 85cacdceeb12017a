"""What the JSON files of an evaluation and of a run hold."""

from typing import Any

from tool_envs.records.formats import Number, Record, Versioned

Interval = tuple[float, float]
"""The two ends of a 95% confidence interval."""


class Scores(Record):
    """The results of a set of episodes. The trials of one episode are averaged first."""

    episodes: int
    mean_score: Number = None
    mean_score_interval: Interval | None = None
    success_rate: Number = None
    success_rate_interval: Interval | None = None
    policy_errors: int = 0
    pass_k: dict[int, float] = {}
    mixed_groups_share: float | None = None
    breakdown: dict[str, float] = {}
    errors: dict[str, int] = {}
    unmet_goals: dict[str, int] = {}
    stop_reasons: dict[str, int] = {}
    calls_per_episode: float | None = None
    tokens_per_episode: float | None = None


class Summary(Scores, Versioned):
    """An evaluation's `summary.json`."""

    policy: str | None = None
    revisions: dict[str, int] = {}
    trials: int = 1
    by_task: dict[str, Scores] = {}
    by_difficulty: dict[str, Scores] = {}


class Settings(Versioned):
    """An evaluation's `settings.json`: what resuming it must find unchanged."""

    policy: str
    revisions: dict[str, int]
    options: dict[str, Any]


class Difference(Record):
    """The second of two evaluations less the first, paired on the episodes that they share."""

    episodes: int
    mean_score: float
    mean_score_interval: Interval | None = None
    success_rate: float
    success_rate_interval: Interval | None = None


class RunSummary(Versioned):
    """A run's `summary.json`."""

    stages: dict[str, Scores] = {}
    gain: Difference | None = None
    """The trained model less the stage before GRPO."""
    iterations: int | None = None
    seconds: dict[str, float] = {}
    versions: dict[str, str] = {}
    hardware: str | None = None
    notes: list[str] = []
    """What a reader must know to judge the gain. The report shows them beside it."""
