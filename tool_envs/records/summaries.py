"""What the JSON files of an evaluation and of a run hold."""

from collections.abc import Mapping
from typing import Any, Self

from orgos_env.core.identity import Identity
from tool_envs.records.formats import Count, Number, Real, StoredModel, Versioned

Interval = tuple[Real, Real]
"""The two ends of a 95% confidence interval."""


class Prices(StoredModel):
    """What a million tokens cost, in any currency."""

    input: Real
    output: Real
    cached: Real


class Usage(StoredModel):
    """Totals over the trials, those without a score included, since they were paid for too."""

    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None
    cached_tokens: Count | None = None
    reasoning_tokens: Count | None = None
    uncounted_trials: Count = 0
    """The trials whose tokens are unknown, which the totals and the cost leave out."""
    mean_latency: Real | None = None
    cost: Real | None = None


class Scores(StoredModel):
    """The results of a set of episodes. The trials of one episode are averaged first."""

    episodes: Count
    mean_score: Number = None
    mean_score_interval: Interval | None = None
    success_rate: Number = None
    success_rate_interval: Interval | None = None
    policy_errors: Count = 0
    mean_score_with_errors_as_zero: Number = None
    """The mean if each `policy_error` had scored 0. It is given only if there was one."""
    pass_k: dict[Count, Real] = {}
    mixed_groups_share: Real | None = None
    breakdown: dict[str, Real] = {}
    errors: dict[str, Count] = {}
    unmet_goals: dict[str, Count] = {}
    stop_reasons: dict[str, Count] = {}
    calls_per_episode: Real | None = None
    tokens_per_episode: Real | None = None
    usage: Usage | None = None


class TurnScores(StoredModel):
    """Of so many turns or conversations, the share that passed, and the share whose calls were right."""

    count: Count
    passed: Real
    passed_interval: Interval
    calls_right: Real
    calls_right_interval: Interval


class Summary(Scores, Versioned):
    """An evaluation's `summary.json`."""

    policy: str | None = None
    revisions: dict[str, Count] = {}
    digests: dict[str, str] = {}
    trials: Count = 1
    prices: Prices | None = None
    by_task_name: dict[str, Scores] = {}
    """Over all the simulators that have a task of that name."""
    by_difficulty: dict[str, Scores] = {}
    by_tag: dict[str, Scores] = {}
    by_simulator: dict[str, Scores] = {}
    by_task: dict[str, Scores] = {}
    by_kind: dict[str, TurnScores] | None = None
    """In a chat, the turns that were reached."""
    conversations: TurnScores | None = None
    """In a chat, whole conversations. One that ended early fails by its calls too."""

    def slices(self, way: str) -> dict[str, Scores]:
        """By `task`, `difficulty`, `tag` or `simulator`. Another program's results have only `by_task`."""
        return (self.by_task_name or self.by_task) if way == "task" else getattr(self, f"by_{way}")


class Settings(Versioned):
    """An evaluation's `settings.json`: what resuming it must find unchanged."""

    policy: str
    policy_digest: str | None = None
    """Of a function's code and settings, or of the weights in a model's folder."""
    revisions: dict[str, Count]
    digests: dict[str, str] = {}
    options: dict[str, Any]

    @classmethod
    def of(cls, identities: Mapping[str, Identity], **fields: Any) -> Self:
        revisions = {name: each.revision for name, each in identities.items()}
        return cls(
            revisions=revisions, digests={name: each.digest for name, each in identities.items()}, **fields
        )


class Difference(StoredModel):
    """The second of two evaluations minus the first, paired on the episodes that they share."""

    episodes: Count
    mean_score: Real
    mean_score_interval: Interval | None = None
    success_rate: Real
    success_rate_interval: Interval | None = None


class RunSummary(Versioned):
    """A run's `summary.json`."""

    stages: dict[str, Scores] = {}
    gain: Difference | None = None
    """The trained model less the stage before GRPO. Without GRPO, the warm start less the baseline."""
    iterations: Count | None = None
    seconds: dict[str, Real] = {}
    versions: dict[str, str] = {}
    hardware: str | None = None
    notes: list[str] = []
    """What a reader must know to judge the gain. The report shows them beside it."""
