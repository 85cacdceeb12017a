"""A run's benchmark, before and after training."""

from typing import NamedTuple

from tool_envs.records.benchmark import BenchmarkResult
from tool_envs.reporting.answers.table import TableCell, span
from tool_envs.statistics.benchmark import Change, accuracy, changes


class BenchmarkTable(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[TableCell, ...]]
    harm: list[str]
    """A sentence, if any row fell by more than chance."""


def benchmark_table(stages: dict[str, BenchmarkResult]) -> BenchmarkTable | None:
    """The first stage and the last, paired by item. Until the last has a verdict, the first alone."""
    if not stages:
        return None
    first, last = next(iter(stages)), next(reversed(stages))
    before, after = stages[first], stages[last]
    title = f"{before.settings.benchmark.upper()}, {before.settings.half} half"
    if first == last:
        rows: list[tuple[TableCell, ...]] = [
            (TableCell(name), TableCell(f"{items:,}"), TableCell(f"{mean:.0%}", span(interval, ".0%")))
            for name, (items, mean, interval) in accuracy(before.verdicts).items()
        ]
        return BenchmarkTable(title, ("Category", "Items", first.capitalize()), rows, [])
    paired = changes(before, after)
    columns = ("Category", "Items", first.capitalize(), last.capitalize(), "Paired change, points")
    fallen = ", ".join(name for name, change in paired.items() if change.gain.interval[1] < 0)
    harm = [f"Training did harm on {title}: {fallen}."] if fallen else []
    return BenchmarkTable(title, columns, [_row(*each) for each in paired.items()], harm)


def _row(name: str, change: Change) -> tuple[TableCell, ...]:
    before, after, (items, gain, (low, high)) = change
    levels = map(TableCell, (name, f"{items:,}", f"{before:.0%}", f"{after:.0%}"))
    return *levels, TableCell(f"{100 * gain:+.0f}", span((100 * low, 100 * high), "+.0f"))
