"""The difference between two evaluations, paired by episode."""

import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from orgos_env.core import EpisodeKey
from orgos_env.core.identity import Identity
from tool_envs.errors import UsageError
from tool_envs.records import Difference, EpisodeRecord
from tool_envs.statistics.intervals import mean_interval


class ScoredTwice(NamedTuple):
    """One episode's scores in two evaluations, and the rise of its success. Each is a mean over its trials."""

    before: float
    after: float
    success_gain: float


def pair(a: Iterable[EpisodeRecord], b: Iterable[EpisodeRecord]) -> dict[EpisodeKey, ScoredTwice]:
    """Each episode that both evaluations scored. It refuses to pair across versions."""
    simulators: defaultdict[str, set[Identity]] = defaultdict(set)
    first: dict[EpisodeKey, list[tuple[float, bool]]] = {}
    second: dict[EpisodeKey, list[tuple[float, bool]]] = {}
    for records, trials in ((a, first), (b, second)):
        for record in records:
            simulators[record.env].add(record.identity)
            if record.score is not None:
                trials.setdefault(record.key, []).append((record.score, bool(record.success)))
    for identities in simulators.values():
        _check_comparable(sorted(identities))
    pairs = {}
    for key in filter(second.__contains__, first):
        before, success_before = map(fmean, zip(*first[key], strict=True))
        after, success_after = map(fmean, zip(*second[key], strict=True))
        pairs[key] = ScoredTwice(before, after, success_after - success_before)
    if not pairs:
        raise UsageError(
            "The two evaluations share no episodes. "
            "Evaluate both with the same --env, --task, --difficulty, --split and --seed."
        )
    return pairs


def _check_comparable(identities: list[Identity]) -> None:
    for one, other in pairwise(identities):
        if one.revision != other.revision:
            raise UsageError(
                f"Revisions {one.revision} and {other.revision} of {one.name} cannot be compared: "
                "their episodes or scores differ. Evaluate both on one revision."
            )
        if one.change_to(other):
            raise UsageError(
                f"{one.name} was edited between these episodes, or is the name of two simulators, so they "
                "cannot be compared. Evaluate both on one version of it."
            )
        warnings.warn(
            f"Some episodes of {one.name} have no digest, so an edit to it would go unseen.", stacklevel=2
        )


def difference(pairs: Collection[ScoredTwice]) -> Difference:
    """The mean of the second of each pair less the first."""
    scores = [each.after - each.before for each in pairs]
    successes = [each.success_gain for each in pairs]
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
