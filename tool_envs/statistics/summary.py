"""The summary of a stream of episodes."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Any

from orgos_env.core import EpisodeKey
from tool_envs.records import EpisodeRecord, Prices, Scores, Summary
from tool_envs.statistics.intervals import RunningMean
from tool_envs.statistics.slicing import sliced_tags, slices_of
from tool_envs.statistics.turns import TurnTotals
from tool_envs.statistics.usage import Meter


class _Totals:
    """Running totals of one slice of an evaluation. They do not grow with the number of episodes."""

    def __init__(self) -> None:
        self.means = defaultdict[str, RunningMean](RunningMean)
        self.breakdown = defaultdict[str, RunningMean](RunningMean)
        self.pass_k = defaultdict[int, RunningMean](RunningMean)
        self.counts = defaultdict[str, Counter[str]](Counter)
        self.meter = Meter()

    def add_trial(self, record: EpisodeRecord) -> None:
        self.counts["stop_reasons"][record.stop_reason] += 1
        self.meter.add(record)
        if record.score is None:
            return
        self.counts["errors"].update(record.errors)
        self.counts["unmet_goals"].update({goal.partition(": ")[0] for goal in record.unmet_goals})
        for name, value in record.breakdown.items():
            self.breakdown[name].add(value)
        results = (message.get("role") == "tool" for message in record.messages)
        self.means["calls"].add(sum(results) if record.calls is None else record.calls)
        if record.prompt_tokens is not None and record.completion_tokens is not None:
            self.means["tokens"].add(record.prompt_tokens + record.completion_tokens)

    def add_episode(self, trials: list[tuple[float | None, bool]]) -> None:
        """Each trial is a score, if it has one, and whether it succeeded."""
        self.means["with_errors"].add(fmean([score or 0 for score, _ in trials]))
        if not (scores := [score for score, _ in trials if score is not None]):
            return
        successes = sum(success for score, success in trials if score is not None)
        self.means["score"].add(fmean(scores))
        self.means["success"].add(successes / len(scores))
        for k in range(1, len(scores) + 1):
            self.pass_k[k].add(math.comb(successes, k) / math.comb(len(scores), k))
        if len(scores) > 1:
            self.means["mixed"].add(len(set(scores)) > 1)

    def fields(self, prices: Prices | None) -> dict[str, Any]:
        means, failed = self.means, self.counts["stop_reasons"]["policy_error"]
        return {
            "episodes": means["score"].count,
            "mean_score": means["score"].value,
            "mean_score_interval": means["score"].interval(),
            "success_rate": means["success"].value,
            "success_rate_interval": means["success"].interval(),
            "policy_errors": failed,
            "mean_score_with_errors_as_zero": means["with_errors"].value if failed else None,
            "pass_k": {k: mean.value for k, mean in self.pass_k.items()},
            "mixed_groups_share": means["mixed"].value,
            "breakdown": {name: mean.value for name, mean in self.breakdown.items()},
            **{name: _commonest_first(counts) for name, counts in self.counts.items()},
            "calls_per_episode": means["calls"].value,
            "tokens_per_episode": means["tokens"].value,
            "usage": self.meter.usage(prices),
        }


def _commonest_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def summarize(
    records: Iterable[EpisodeRecord], trials: int | None = None, prices: Prices | None = None
) -> Summary:
    """Summarize a stream of records. A `policy_error` is counted apart, and never as a score.

    Given `trials`, an episode is forgotten as soon as all its trials are in, so memory stays flat.
    """
    whole, turns = _Totals(), TurnTotals()
    ways = defaultdict[str, defaultdict[str, _Totals]](lambda: defaultdict(_Totals))
    waiting: dict[EpisodeKey, tuple[list[_Totals], list[tuple[float | None, bool]]]] = {}
    revisions: dict[str, int] = {}
    digests: dict[str, str] = {}
    policies: set[str] = set()

    def close(key: EpisodeKey) -> None:
        turns.close(key)
        holders, outcomes = waiting.pop(key)
        for totals in holders:
            totals.add_episode(outcomes)

    for record in records:
        key = record.key
        policies.add(record.policy)
        revisions[record.env] = record.revision
        if record.digest:
            digests[record.env] = record.digest
        turns.add(record)
        slices = [ways[way][name] for way, name in slices_of(key, sliced_tags(record))]
        own_task = ways["simulator/task"][f"{key.env}/{key.task}"]
        holders, outcomes = waiting.setdefault(key, ([whole, own_task, *slices], []))
        for totals in holders:
            totals.add_trial(record)
        outcomes.append((record.score, bool(record.success)))
        if len(outcomes) == trials:
            close(key)
    for key in list(waiting):
        close(key)
    return Summary(
        **whole.fields(prices),
        **turns.fields(),
        policy=policies.pop() if len(policies) == 1 else None,
        revisions=revisions,
        digests=digests,
        trials=trials or max(whole.pass_k, default=1),
        prices=prices,
        by_task=_scores(ways["simulator/task"], prices),
        by_difficulty=_scores(ways["difficulty"], prices),
        by_task_name=_scores(ways["task"], prices),
        by_tag=_scores(ways["tag"], prices),
        by_simulator=_scores(ways["simulator"], prices),
    )


def _scores(slices: dict[str, _Totals], prices: Prices | None) -> dict[str, Scores]:
    """It empties `slices` as it goes, so that their totals and their scores are not all held at once."""
    return {name: Scores(**slices.pop(name).fields(prices)) for name in list(slices)}
