"""Results by slice, in few enough rows to read however many simulators there are."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from tool_envs.cli.terminal import tables
from tool_envs.statistics.slicing import easiest_first

T = TypeVar("T")

_MOST_ROWS = {"task": 24, "difficulty": 24, "tag": 12, "simulator": 10}


def print_slices(
    whole: T,
    by_task: Mapping[str, T],
    ways: Mapping[str, Mapping[str, T]],
    *,
    header: Sequence[str],
    cells: Callable[[T], Sequence[str]],
    rank: Callable[[T], tuple[float, float]],
    worst: str,
) -> None:
    """One table, or else the total and a table for each way that divides the episodes.

    Tags and simulators are listed by `rank`, the `worst` first.
    """
    first: dict[str, T] = {}
    below: dict[str, dict[str, T]] = {}
    # A row for each `simulator/task` would leave the tags out, or repeat a task's name.
    if ways["tag"] or len(ways["task"]) < len(by_task):
        for way, slices in ways.items():
            names = sorted(slices, key=easiest_first) if way == "difficulty" else list(slices)
            title, most = f"by {way}", _MOST_ROWS[way]
            if way in ("tag", "simulator") or len(names) > most:
                names.sort(key=lambda name: (rank(slices[name]), name))
                title += f", {worst} first" + f" ({most} of {len(names)})" * (len(names) > most)
            if len(names) >= (1 if way == "tag" else 2):
                below[title] = {name: slices[name] for name in names[:most]}
    else:
        for part in (by_task, ways["difficulty"]):
            first |= part if len(part) > 1 else {}
    first["all" if len(by_task) > 1 else next(iter(by_task))] = whole
    tables(
        [[title, *header[1:]], *([name, *cells(part)] for name, part in rows.items())]
        for title, rows in [(header[0], first), *below.items()]
    )
