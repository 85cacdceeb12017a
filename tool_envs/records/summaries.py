"""What the JSON files of an evaluation and of a run hold."""

from typing import Any

from tool_envs.records.formats import Count, Number, Real, Record, Versioned

Interval = tuple[Real, Real]
"""The two ends of a 95% confidence interval."""


class Scores(Record):
    """The results of a set of episodes. The trials of one episode are averaged first."""

    episodes: Count
    mean_score: Number = None
    mean_score_interval: Interval | None = None
    success_rate: Number = None
    success_rate_interval: Interval | None = None
    policy_errors: Count = 0
    pass_k: dict[Count, Real] = {}
    mixed_groups_share: Real | None = None
    breakdown: dict[str, Real] = {}
    errors: dict[str, Count] = {}
    unmet_goals: dict[str, Count] = {}
    stop_reasons: dict[str, Count] = {}
    calls_per_episode: Real | None = None
    tokens_per_episode: Real | None = None


class Summary(Scores, Versioned):
    """An evaluation's `summary.json`."""

    policy: str | None = None
    revisions: dict[str, Count] = {}
    trials: Count = 1
    by_task: dict[str, Scores] = {}
    by_difficulty: dict[str, Scores] = {}


class Settings(Versioned):
    """An evaluation's `settings.json`: what resuming it must find unchanged."""

    policy: str
    revisions: dict[str, Count]
    options: dict[str, Any]


class Difference(Record):
    """The second of two evaluations less the first, paired on the episodes that they share."""

    episodes: Count
    mean_score: Real
    mean_score_interval: Interval | None = None
    success_rate: Real
    success_rate_interval: Interval | None = None


class RunSummary(Versioned):
    """A run's `summary.json`."""

    stages: dict[str, Scores] = {}
    gain: Difference | None = None
    """The trained model less the stage before GRPO."""
    iterations: Count | None = None
    seconds: dict[str, Real] = {}
    versions: dict[str, str] = {}
    hardware: str | None = None
    notes: list[str] = []
    """What a reader must know to judge the gain. The report shows them beside it."""
