"""Summaries of episodes, with 95% intervals. The unit is the episode: its trials are averaged first."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from statistics import NormalDist, fmean
from typing import NamedTuple

from orgos_env.core import EpisodeKey
from tool_envs.errors import UsageError
from tool_envs.records import Difference, EpisodeRecord, Interval, Scores, Summary

_Z = NormalDist().inv_cdf(0.975)


@dataclass
class _Mean:
    """A running mean, with what its interval needs."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        self.total += value
        self.squares += value * value

    @property
    def value(self) -> float | None:
        # Rounded, so that the order in which episodes end does not show in the last digits.
        return round(self.total / self.count, 12) if self.count else None

    def interval(self, low: float = 0.0, high: float = 1.0) -> Interval | None:
        if not self.count:
            return None
        weight = self.count + _Z**2

        def end(side: int) -> float:
            # The correction for continuity: half an observation moves from one extreme to the other.
            total = self.total + side * (high - low) / 2
            scatter = max(0.0, self.squares + side * (high**2 - low**2) / 2 - total**2 / self.count)
            margin = _Z * math.sqrt(scatter + (_Z * (high - low) / 2) ** 2)
            return round((total + _Z**2 * (low + high) / 2 + side * margin) / weight, 12)

        return max(low, end(-1)), min(high, end(+1))


def mean_interval(values: Iterable[float], low: float = 0.0, high: float = 1.0) -> Interval | None:
    """The 95% interval of the mean of values that lie from `low` to `high`, or `None` if there are none.

    It is Wilson's interval, corrected for continuity, with the values' own scatter in place of the binomial
    one. So it nears the normal interval as the sample grows, but, unlike Student's or the bootstrap's, it
    does not shrink to a point when a few values happen to agree.

    >>> [round(end, 2) for end in mean_interval([1.0] * 5)]
    [0.46, 1.0]
    """
    mean = _Mean()
    for value in values:
        mean.add(value)
    return mean.interval(low, high)


class Outcome(NamedTuple):
    """The score and the success of one trial, or their means over several."""

    score: float
    success: float


def _average(outcomes: Collection[Outcome]) -> Outcome:
    return Outcome(fmean(o.score for o in outcomes), fmean(o.success for o in outcomes))


def _outcome(record: EpisodeRecord) -> Outcome | None:
    return None if record.score is None else Outcome(record.score, bool(record.success))


@dataclass
class _Totals:
    """Running totals of one slice of an evaluation. They do not grow with the number of episodes."""

    score: _Mean = field(default_factory=_Mean)
    success: _Mean = field(default_factory=_Mean)
    mixed: _Mean = field(default_factory=_Mean)
    calls: _Mean = field(default_factory=_Mean)
    tokens: _Mean = field(default_factory=_Mean)
    pass_k: defaultdict[int, _Mean] = field(default_factory=lambda: defaultdict(_Mean))
    breakdown: defaultdict[str, _Mean] = field(default_factory=lambda: defaultdict(_Mean))
    errors: Counter[str] = field(default_factory=Counter)
    unmet_goals: Counter[str] = field(default_factory=Counter)
    stop_reasons: Counter[str] = field(default_factory=Counter)

    def add_trial(self, record: EpisodeRecord) -> None:
        self.stop_reasons[record.stop_reason] += 1
        if record.score is None:
            return
        self.errors.update(record.errors)
        self.unmet_goals.update({goal.partition(": ")[0] for goal in record.unmet_goals})
        for name, value in record.breakdown.items():
            self.breakdown[name].add(value)
        self.calls.add(
            sum(m.get("role") == "tool" for m in record.messages) if record.calls is None else record.calls
        )
        if record.prompt_tokens is not None and record.completion_tokens is not None:
            self.tokens.add(record.prompt_tokens + record.completion_tokens)

    def add_episode(self, trials: Collection[Outcome]) -> None:
        mean = _average(trials)
        self.score.add(mean.score)
        self.success.add(mean.success)
        successes = sum(bool(trial.success) for trial in trials)
        for k in range(1, len(trials) + 1):
            self.pass_k[k].add(math.comb(successes, k) / math.comb(len(trials), k))
        if len(trials) > 1:
            self.mixed.add(len({trial.score for trial in trials}) > 1)

    def fields(self) -> dict[str, object]:
        return {
            "episodes": self.score.count,
            "mean_score": self.score.value,
            "mean_score_interval": self.score.interval(),
            "success_rate": self.success.value,
            "success_rate_interval": self.success.interval(),
            "policy_errors": self.stop_reasons["policy_error"],
            "pass_k": {k: mean.value for k, mean in self.pass_k.items()},
            "mixed_groups_share": self.mixed.value,
            "breakdown": {name: mean.value for name, mean in self.breakdown.items()},
            "errors": _commonest_first(self.errors),
            "unmet_goals": _commonest_first(self.unmet_goals),
            "stop_reasons": _commonest_first(self.stop_reasons),
            "calls_per_episode": self.calls.value,
            "tokens_per_episode": self.tokens.value,
        }


def _commonest_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def summarize(records: Iterable[EpisodeRecord], trials: int | None = None) -> Summary:
    """Summarize a stream of records. A `policy_error` is counted apart, and never as a score.

    Given `trials`, an episode is forgotten as soon as all its trials are in, so memory stays flat.
    """
    whole = _Totals()
    by_task: defaultdict[str, _Totals] = defaultdict(_Totals)
    by_difficulty: defaultdict[str, _Totals] = defaultdict(_Totals)
    waiting: defaultdict[EpisodeKey, list[Outcome]] = defaultdict(list)
    revisions: dict[str, int] = {}
    policies: set[str] = set()

    def slices(key: EpisodeKey) -> tuple[_Totals, ...]:
        return whole, by_task[f"{key.env}/{key.task}"], by_difficulty[key.difficulty]

    def close(key: EpisodeKey) -> None:
        outcomes = waiting.pop(key)
        for totals in slices(key):
            totals.add_episode(outcomes)

    for record in records:
        key = record.key
        policies.add(record.policy)
        revisions[record.env] = record.revision
        for totals in slices(key):
            totals.add_trial(record)
        if outcome := _outcome(record):
            waiting[key].append(outcome)
            if len(waiting[key]) == trials:
                close(key)
    for key in list(waiting):
        close(key)
    return Summary.model_validate(
        whole.fields()
        | {
            "policy": policies.pop() if len(policies) == 1 else None,
            "revisions": revisions,
            "trials": trials or max(whole.pass_k, default=1),
            "by_task": _scores(by_task),
            "by_difficulty": _scores(by_difficulty),
        }
    )


def _scores(slices: dict[str, _Totals]) -> dict[str, Scores]:
    return {name: Scores.model_validate(totals.fields()) for name, totals in slices.items()}


def pair(a: Iterable[EpisodeRecord], b: Iterable[EpisodeRecord]) -> dict[EpisodeKey, tuple[Outcome, Outcome]]:
    """The mean outcomes of each episode that both evaluations scored. It refuses to pair across revisions."""
    revisions: dict[str, int] = {}
    first: dict[EpisodeKey, list[Outcome]] = {}
    second: dict[EpisodeKey, list[Outcome]] = {}
    for records, outcomes in ((a, first), (b, second)):
        for record in records:
            if (revision := revisions.setdefault(record.env, record.revision)) != record.revision:
                raise UsageError(
                    f"Revisions {revision} and {record.revision} of {record.env} cannot be compared: "
                    "their episodes or scores differ. Evaluate both on one revision."
                )
            if outcome := _outcome(record):
                outcomes.setdefault(record.key, []).append(outcome)
    if not (shared := [key for key in first if key in second]):
        raise UsageError(
            "The two evaluations share no episodes. "
            "Evaluate both with the same --env, --task, --difficulty, --split and --seed."
        )
    return {key: (_average(first[key]), _average(second[key])) for key in shared}


def difference(pairs: Collection[tuple[Outcome, Outcome]]) -> Difference:
    """The mean of the second of each pair less the first."""
    scores = [b.score - a.score for a, b in pairs]
    successes = [b.success - a.success for a, b in pairs]
    return Difference(
        episodes=len(pairs),
        mean_score=fmean(scores),
        mean_score_interval=mean_interval(scores, low=-1.0),
        success_rate=fmean(successes),
        success_rate_interval=mean_interval(successes, low=-1.0),
    )


def compare(a: Iterable[EpisodeRecord], b: Iterable[EpisodeRecord]) -> Difference:
    """`b` less `a`, paired by episode."""
    return difference(pair(a, b).values())
