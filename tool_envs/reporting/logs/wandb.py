"""CSV from Weights & Biases: a chart's export, or a run's history as pandas saves it.

A chart has a column `RUN - KEY` for each run and key. Its `__MIN` and `__MAX` columns range over the runs of a
group, not over a step's rollouts, so they are not read.
"""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from tool_envs.errors import UsageError
from tool_envs.records import read_start, validate
from tool_envs.records.files import text_lines, warn_cut
from tool_envs.reporting.logs.steps import Logged, from_history
from tool_envs.reporting.source import Source

EXPORTS = "wandb_export*.csv*"

# The best name comes first. `_step` counts the calls of `wandb.log`, of which a training step may make several.
_STEP = ("train/global_step", "global_step", "iteration", "step", "_step")
_RUN = ("run", "run_name", "name")
_MEASURES = {
    "reward": ("train/reward", "reward", "train/mean_reward", "mean_reward"),
    "loss": ("train/loss", "loss"),
    "kl": ("train/kl", "kl"),
    "eval_reward": ("eval/reward", "eval_reward"),
}

Columns = dict[str, int]


def _runs(header: Iterable[str]) -> dict[str, Columns]:
    """For each run that has a step and a measure, the places of its columns."""
    own: defaultdict[str, Columns] = defaultdict(dict)
    for place, title in enumerate(header):
        run, _, key = title.strip().rpartition(" - ")
        own[run].setdefault(key.lower(), place)
    runs = {}
    for run, columns in list(own.items()):
        measures = _choose(columns, _MEASURES)
        if measures and "step" in (axes := _choose(own[""] | columns, {"step": _STEP, "run": _RUN})):
            runs[run] = measures | axes
    return runs


def _choose(columns: Columns, names: dict[str, tuple[str, ...]]) -> Columns:
    return {field: columns[key] for field, keys in names.items() for key in reversed(keys) if key in columns}


def _headers(path: Path) -> Iterator[tuple[list[str], str]]:
    """Each line that could be the header, and its delimiter. A spreadsheet may put a title above it."""
    for line in read_start(path).splitlines():
        for delimiter in ",;\t":
            if len(line) < csv.field_size_limit() and _runs(
                cells := next(csv.reader([line], delimiter=delimiter), [])
            ):
                yield cells, delimiter


def is_table(path: Path) -> bool:
    return any(_headers(path))


def read_table(path: Path, name: str) -> list[Source]:
    header, delimiter = next(_headers(path), ([], ""))
    if not header:
        raise UsageError(
            f"{path} needs a column of steps, such as {_STEP[0]} or Step, and one of "
            f"{', '.join(keys[0] for keys in _MEASURES.values())}."
        )
    runs = _runs(header)
    histories: defaultdict[str, list[Logged]] = defaultdict(list)
    for line, cells in _rows(path, header, delimiter):
        for run, columns in runs.items():
            given = {field: text for field, place in columns.items() if (text := cells[place].strip())}
            label = run or given.get("run", "")
            if given.keys() & _MEASURES:
                # Where a semicolon parts the cells, a comma is the decimal mark.
                numbers = {
                    k: v.replace(",", ".") if delimiter == ";" and k != "step" else v
                    for k, v in given.items()
                }
                histories[label].append(validate(Logged, numbers, f"{path}, line {line}"))
    sources = [from_history(rows, f"{name}: {run}" if run else name) for run, rows in histories.items()]
    return sources or [Source(name)]


def _rows(path: Path, header: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(text_lines(path), delimiter=delimiter)
    try:
        rows = [(reader.line_num, cells) for cells in reader if any(map(str.strip, cells))]
    except csv.Error as error:
        raise UsageError(f"{path}, line {reader.line_num}: not valid CSV ({error}).") from None
    first = next((line for line, cells in rows if cells == header), 0)
    for line, cells in rows:
        if line < first or cells == header:
            continue
        if len(cells) < len(header) and line == rows[-1][0]:
            warn_cut(path, line)
        elif any(cells[len(header) :]):
            raise UsageError(
                f"{path}, line {line}: it has {len(cells)} cells, and the header has {len(header)}."
            )
        else:
            yield line, cells + [""] * (len(header) - len(cells))
