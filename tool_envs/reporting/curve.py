"""A series of numbers as a rolling mean, and as text."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean

_BLOCKS = " ▁▂▃▄▅▆▇█"
_EIGHTHS = len(_BLOCKS) - 1


def known(values: Iterable[float | None]) -> list[float]:
    return [value for value in values if value is not None and math.isfinite(value)]


def mean(values: Iterable[float | None]) -> float | None:
    return fmean(present) if (present := known(values)) else None


def window(steps: int) -> int:
    """How many steps to average so that a trend shows through the noise: about a tenth of them."""
    return min(max(steps // 10, 3), 100)


def rolling_mean(values: Sequence[float | None], size: int) -> list[float | None]:
    """The mean of each value and up to `size - 1` before it. A gap stays a gap."""
    return [None if v is None else mean(values[max(0, i - size + 1) : i + 1]) for i, v in enumerate(values)]


def text_curve(values: Sequence[float | None], width: int = 60, height: int = 6) -> str:
    """A chart for the terminal. More values than `width` are averaged, and a missing one is left blank.

    >>> print(text_curve([0, 0.5, None, 1], width=4, height=2))
    1.00 ┤   █
    0.00 ┤▁█ █
    """
    if len(values) > width:
        edges = [len(values) * column // width for column in range(width + 1)]
        columns = [mean(values[start:end]) for start, end in pairwise(edges)]
    else:
        columns = [mean([value]) for value in values for _ in range(min(width // len(values), 4))]
    if not (present := known(columns)):
        return ""
    low, high = min(present), max(present)
    # The least value is one eighth high, so that it differs from a gap.
    scale = (height * _EIGHTHS - 1) / (high - low) if high > low else 0
    levels = [0 if value is None else 1 + int((value - low) * scale + 1e-9) for value in columns]
    labels = [f"{high:.2f}", *[""] * (height - 2), f"{low:.2f}"] if high > low else [f"{low:.2f}"]
    margin = max(map(len, labels))
    lines = []
    for label, row in zip(labels, reversed(range(len(labels))), strict=True):
        bars = "".join(_BLOCKS[min(max(level - row * _EIGHTHS, 0), _EIGHTHS)] for level in levels)
        lines.append(f"{label:>{margin}} {'┤' if label else '│'}{bars}".rstrip())
    return "\n".join(lines)
