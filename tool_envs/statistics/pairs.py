"""The difference between two evaluations, paired by episode."""

import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise
from statistics import fmean

from orgos_env.core import EpisodeKey
from orgos_env.core.identity import Identity
from tool_envs.errors import UsageError
from tool_envs.records import Difference, EpisodeRecord
from tool_envs.statistics.intervals import mean_interval
from tool_envs.statistics.outcomes import Outcome, average, outcome_of


def pair(a: Iterable[EpisodeRecord], b: Iterable[EpisodeRecord]) -> dict[EpisodeKey, tuple[Outcome, Outcome]]:
    """The mean outcomes of each episode that both evaluations scored. It refuses to pair across versions."""
    simulators: defaultdict[str, set[Identity]] = defaultdict(set)
    first: dict[EpisodeKey, list[Outcome]] = {}
    second: dict[EpisodeKey, list[Outcome]] = {}
    for records, outcomes in ((a, first), (b, second)):
        for record in records:
            simulators[record.env].add(record.identity)
            if outcome := outcome_of(record):
                outcomes.setdefault(record.key, []).append(outcome)
    for identities in simulators.values():
        _check_comparable(sorted(identities))
    if not (shared := [key for key in first if key in second]):
        raise UsageError(
            "The two evaluations share no episodes. "
            "Evaluate both with the same --env, --task, --difficulty, --split and --seed."
        )
    return {key: (average(first[key]), average(second[key])) for key in shared}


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
