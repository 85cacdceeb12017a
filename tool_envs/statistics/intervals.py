"""A mean and its 95% interval."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

from tool_envs.records import Interval

_Z = NormalDist().inv_cdf(0.975)


@dataclass(slots=True)
class RunningMean:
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
    mean = RunningMean()
    for value in values:
        mean.add(value)
    return mean.interval(low, high)
