"""CSV from Weights & Biases: a chart's export, or a run's history as pandas saves it.

A chart has a column `RUN - KEY` for each run and key. Its `__MIN` and `__MAX` columns range over the runs of a
group, not over a step's rollouts, so they are not read.
"""

import csv
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from tool_envs.errors import UsageError
from tool_envs.records import validate
from tool_envs.records.files import text_lines, warn_cut
from tool_envs.reporting.logs.steps import Logged, from_entries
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


def runs_in(header: Iterable[str]) -> dict[str, Columns]:
    """For each run that has a step and a measure, the places of its columns."""
    own: defaultdict[str, Columns] = defaultdict(dict)
    for place, title in enumerate(header):
        run, _, key = title.strip('" ').rpartition(" - ")
        own[run].setdefault(key.lower(), place)
    runs = {}
    for run, columns in list(own.items()):
        measures = _choose(columns, _MEASURES)
        if measures and "step" in (axes := _choose(own[""] | columns, {"step": _STEP, "run": _RUN})):
            runs[run] = measures | axes
    return runs


def _choose(columns: Columns, names: dict[str, tuple[str, ...]]) -> Columns:
    return {field: columns[key] for field, keys in names.items() for key in reversed(keys) if key in columns}


def read_table(path: Path, name: str) -> list[Source]:
    reader = csv.reader(text_lines(path))
    try:
        rows = [(reader.line_num, cells) for cells in reader if any(map(str.strip, cells))]
    except csv.Error as error:
        raise UsageError(f"{path}, line {reader.line_num}: not valid CSV ({error}).") from None
    header = rows[0][1] if rows else []
    if not (runs := runs_in(header)):
        raise UsageError(
            f"{path} must begin with the names of its columns, parted by commas. It needs a column of steps, "
            f"such as {_STEP[0]} or Step, and one of {', '.join(keys[0] for keys in _MEASURES.values())}."
        )
    histories: defaultdict[str, list[Logged]] = defaultdict(list)
    for line, cells in rows:
        where = f"{path}, line {line}"
        if any(cells[len(header) :]):
            raise UsageError(f"{where}: it has {len(cells)} cells, and the header has {len(header)}.")
        if len(cells) < len(header) and line == rows[-1][0]:
            warn_cut(path, line)
        elif cells != header:
            filled = {place: cell.strip() for place, cell in enumerate(cells) if cell.strip()}
            for run, columns in runs.items():
                given = {field: filled[place] for field, place in columns.items() if place in filled}
                if given.keys() & _MEASURES:
                    histories[run or given.get("run", "")].append(validate(Logged, given, where))
    sources = [from_entries(logged, f"{name}: {run}" if run else name) for run, logged in histories.items()]
    return sources or [Source(name)]
