"""The summary of a stream of episodes."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from statistics import fmean

from orgos_env.core import EpisodeKey
from tool_envs.records import EpisodeRecord, Prices, Scores, Summary
from tool_envs.statistics.intervals import RunningMean
from tool_envs.statistics.outcomes import Outcome, average, outcome_of
from tool_envs.statistics.slicing import WAYS, slices_of
from tool_envs.statistics.usage import Meter


@dataclass(slots=True, eq=False, repr=False)
class _Totals:
    """Running totals of one slice of an evaluation. They do not grow with the number of episodes."""

    score: RunningMean = field(default_factory=RunningMean)
    success: RunningMean = field(default_factory=RunningMean)
    with_errors: RunningMean = field(default_factory=RunningMean)
    mixed: RunningMean = field(default_factory=RunningMean)
    calls: RunningMean = field(default_factory=RunningMean)
    tokens: RunningMean = field(default_factory=RunningMean)
    meter: Meter = field(default_factory=Meter)
    pass_k: defaultdict[int, RunningMean] = field(default_factory=lambda: defaultdict(RunningMean))
    breakdown: defaultdict[str, RunningMean] = field(default_factory=lambda: defaultdict(RunningMean))
    errors: Counter[str] = field(default_factory=Counter)
    unmet_goals: Counter[str] = field(default_factory=Counter)
    stop_reasons: Counter[str] = field(default_factory=Counter)

    def add_trial(self, record: EpisodeRecord, unmet: Iterable[str]) -> None:
        self.stop_reasons[record.stop_reason] += 1
        self.meter.add(record)
        if record.score is None:
            return
        for code, count in record.errors.items():
            self.errors[code] += count
        for kind in unmet:
            self.unmet_goals[kind] += 1
        for name, value in record.breakdown.items():
            self.breakdown[name].add(value)
        self.calls.add(
            sum(m.get("role") == "tool" for m in record.messages) if record.calls is None else record.calls
        )
        if record.prompt_tokens is not None and record.completion_tokens is not None:
            self.tokens.add(record.prompt_tokens + record.completion_tokens)

    def fields(self, prices: Prices | None) -> dict[str, object]:
        failed = self.stop_reasons["policy_error"]
        return {
            "episodes": self.score.count,
            "mean_score": self.score.value,
            "mean_score_interval": self.score.interval(),
            "success_rate": self.success.value,
            "success_rate_interval": self.success.interval(),
            "policy_errors": failed,
            "mean_score_with_errors_as_zero": self.with_errors.value if failed else None,
            "pass_k": {k: mean.value for k, mean in self.pass_k.items()},
            "mixed_groups_share": self.mixed.value,
            "breakdown": {name: mean.value for name, mean in self.breakdown.items()},
            "errors": _commonest_first(self.errors),
            "unmet_goals": _commonest_first(self.unmet_goals),
            "stop_reasons": _commonest_first(self.stop_reasons),
            "calls_per_episode": self.calls.value,
            "tokens_per_episode": self.tokens.value,
            "usage": self.meter.usage(prices),
        }


def _add_episode(slices: Iterable[_Totals], outcomes: Collection[Outcome | None]) -> None:
    with_errors = fmean([outcome.score if outcome else 0 for outcome in outcomes])
    trials = [outcome for outcome in outcomes if outcome]
    mean, successes = average(trials) if trials else None, sum(bool(trial.success) for trial in trials)
    passes = [math.comb(successes, k) / math.comb(len(trials), k) for k in range(1, len(trials) + 1)]
    for totals in slices:
        totals.with_errors.add(with_errors)
        if mean:
            totals.score.add(mean.score)
            totals.success.add(mean.success)
        for k, share in enumerate(passes, 1):
            totals.pass_k[k].add(share)
        if len(trials) > 1:
            totals.mixed.add(len({trial.score for trial in trials}) > 1)


def _commonest_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def summarize(
    records: Iterable[EpisodeRecord], trials: int | None = None, prices: Prices | None = None
) -> Summary:
    """Summarize a stream of records. A `policy_error` is counted apart, and never as a score.

    Given `trials`, an episode is forgotten as soon as all its trials are in, so memory stays flat.
    """
    whole = _Totals()
    by_task: defaultdict[str, _Totals] = defaultdict(_Totals)
    ways = {way: defaultdict[str, _Totals](_Totals) for way in WAYS}
    holders: dict[EpisodeKey, list[_Totals]] = {}
    waiting: defaultdict[EpisodeKey, list[Outcome | None]] = defaultdict(list)
    revisions: dict[str, int] = {}
    digests: dict[str, str] = {}
    policies: set[str] = set()

    def close(key: EpisodeKey) -> None:
        _add_episode(holders.pop(key), waiting.pop(key))

    for record in records:
        key = record.key
        policies.add(record.policy)
        revisions[record.env] = record.revision
        if record.digest:
            digests[record.env] = record.digest
        if key not in holders:
            slices = (ways[way][name] for way, name in slices_of(key, record.tags))
            holders[key] = [whole, by_task[f"{key.env}/{key.task}"], *slices]
        unmet = {goal.partition(": ")[0] for goal in record.unmet_goals}
        for totals in holders[key]:
            totals.add_trial(record, unmet)
        waiting[key].append(outcome_of(record))
        if len(waiting[key]) == trials:
            close(key)
    for key in list(waiting):
        close(key)
    return Summary.model_validate(
        whole.fields(prices)
        | {
            "policy": policies.pop() if len(policies) == 1 else None,
            "revisions": revisions,
            "digests": digests,
            "trials": trials or max(whole.pass_k, default=1),
            "prices": prices,
            "by_task": _scores(by_task, prices),
            "by_difficulty": _scores(ways["difficulty"], prices),
            "by_task_name": _scores(ways["task"], prices),
            "by_tag": _scores(ways["tag"], prices),
            "by_simulator": _scores(ways["simulator"], prices),
        }
    )


def _scores(slices: dict[str, _Totals], prices: Prices | None) -> dict[str, Scores]:
    """It empties `slices` as it goes, so that their totals and their scores are not all held at once."""
    return {name: Scores.model_validate(slices.pop(name).fields(prices)) for name in list(slices)}
