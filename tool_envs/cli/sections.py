"""Results by slice, in few enough rows to read however many simulators there are."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from tool_envs.cli.terminal import Section
from tool_envs.statistics.slicing import easiest_first

T = TypeVar("T")

_MOST_ROWS = {"task": 24, "difficulty": 24, "tag": 12, "simulator": 10}


def needs_sections(by_task: Mapping[str, object], ways: Mapping[str, Mapping[str, object]]) -> bool:
    """Whether a row for each `simulator/task` would repeat a task's name, or leave the tags out."""
    return bool(ways["tag"]) or len(ways["task"]) < len(by_task)


def sections(
    ways: Mapping[str, Mapping[str, T]],
    header: Sequence[str],
    cells: Callable[[T], Sequence[str]],
    rank: Callable[[T], tuple[float, float]],
    worst: str,
) -> list[Section]:
    """A table for each way that divides the episodes. Tags and simulators are listed by `rank`, the `worst` first."""
    tables = []
    for way, slices in ways.items():
        names = sorted(slices, key=easiest_first) if way == "difficulty" else list(slices)
        if len(names) < (1 if way == "tag" else 2):
            continue
        title, most = f"by {way}", _MOST_ROWS[way]
        if way in ("tag", "simulator") or len(names) > most:
            names.sort(key=lambda name: (rank(slices[name]), name))
            title += f", {worst} first" + f" ({most} of {len(names)})" * (len(names) > most)
        tables.append(Section([title, *header], [[name, *cells(slices[name])] for name in names[:most]]))
    return tables
