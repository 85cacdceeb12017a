"""A benchmark's figures: each category, and the mean of the categories. The unit is the item."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from tool_envs.errors import UsageError
from tool_envs.records import Interval
from tool_envs.records.benchmark import BenchmarkResult, ItemVerdict
from tool_envs.statistics.intervals import RunningMean

MEAN = "mean"


class Estimate(NamedTuple):
    items: int
    mean: float
    interval: Interval


class Change(NamedTuple):
    """On the items that both results have."""

    before: float
    after: float
    gain: Estimate


def accuracy(verdicts: Iterable[ItemVerdict]) -> dict[str, Estimate]:
    """By category, and last their `MEAN`."""
    return _by_category((each.category, each.correct) for each in verdicts)


def changes(a: BenchmarkResult, b: BenchmarkResult) -> dict[str, Change]:
    """`b` less `a`, paired by item: by category, and last their `MEAN`."""
    for name in ("benchmark", "version", "half"):
        if (one := getattr(a.settings, name)) != (other := getattr(b.settings, name)):
            raise UsageError(f"The two cannot be compared: the {name} is {one!r:.80} and {other!r:.80}.")
    second = {each.id: each for each in b.verdicts}
    pairs = [(each, second[each.id]) for each in a.verdicts if each.id in second]
    if not pairs:
        raise UsageError("The two results share no items.")
    before, after = map(accuracy, zip(*pairs, strict=True))
    gains = _by_category(((one.category, other.correct - one.correct) for one, other in pairs), low=-1)
    return {name: Change(before[name].mean, after[name].mean, gain) for name, gain in gains.items()}


def _by_category(values: Iterable[tuple[str, float]], low: float = 0) -> dict[str, Estimate]:
    groups = defaultdict[str, list[float]](list)
    for category, value in values:
        groups[category].append(value)
    estimates = {category: mean_of_groups([groups[category]], low) for category in sorted(groups)}
    return estimates | {MEAN: mean_of_groups(groups.values(), low)} if groups else {}


def mean_of_groups(groups: Collection[Sequence[float]], low: float = 0) -> Estimate:
    """The mean of the groups' means, of values from `low` to 1. For one group, the interval is `mean_interval`'s.

    For several, it is that of a plain sample with the same mean and standard error, and of Kish's effective size.
    """
    mean = fmean(map(fmean, groups))
    weighted = [(value, 1 / (len(groups) * len(group))) for group in groups for value in group]
    size = round(1 / sum(weight**2 for _, weight in weighted))
    variance = sum((weight * (value - mean)) ** 2 for value, weight in weighted)
    interval = RunningMean(size, size * mean, size * mean**2 + size**2 * variance).interval(low)
    assert interval
    return Estimate(len(weighted), mean, interval)
