"""Two ways to read too little of a list. Each gives `None` where the reference meets no such list."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from orgos_env.audit.case import AuditedEpisode
from orgos_env.audit.data import PAGING, Table, tables
from orgos_env.audit.derived.slots import slots_of, with_records
from orgos_env.core import Action, Episode, Result
from orgos_env.core.following import follow


def first_hit(case: AuditedEpisode) -> Episode | None:
    """Where the reference goes on with one row of a list, go on with the first."""
    calls, changed = list(case.calls), False
    briefing = case.start.state.briefing
    names = [
        {
            slot.value
            for slot in slots_of(at, action)
            if slot.names_a_record and not PAGING.fullmatch(slot.name)
        }
        - {name for name in action.references() if name in briefing}
        for at, action in enumerate(calls)
    ]
    for at, result in enumerate(case.results):
        later = range(at + 1, len(calls))
        written = set().union(*(names[step] for step in later if calls[step].kind != "read"))
        for table in tables(result) if calls[at].kind == "read" else ():
            rows = _picked(table, written) or _picked(table, set().union(*names[at + 1 :]))
            if len(rows) == 1 and len(table) > 1:
                first = {cell: table[0].get(key, cell) for key, cell in rows[0].items() if _is_name(cell)}
                calls[at + 1 :] = [with_records(case, action, first) for action in calls[at + 1 :]]
                changed = True
    return case.play(case.start.fork(), calls) if changed else None


def _picked(table: Table, names: set[Any]) -> Table:
    """The rows that alone hold one of the names."""
    cells = Counter(cell for row in table for cell in row.values() if _is_name(cell) and cell in names)
    return [row for row in table if any(_is_name(cell) and cells[cell] == 1 for cell in row.values())]


def _is_name(cell: object) -> bool:
    return type(cell) in (str, int)


def first_page(case: AuditedEpisode) -> Episode | None:
    """The reference, to which every page of a list but the first is empty."""
    firsts: dict[str, dict[str, Any]] = {}

    def turns(action: Action) -> bool:
        arguments = action.arguments()
        page = {name: arguments.pop(name) for name in list(arguments) if PAGING.fullmatch(name)}
        return action.kind == "read" and firsts.setdefault(f"{action.operation}{arguments}", page) != page

    def blank(episode: Episode, action: Action) -> Result | None:
        return _emptied(case.insist(episode.fork(), action)) if turns(action) else None

    return deceive(case, blank) if any(map(turns, case.calls)) else None


def _emptied(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: item if key == "columns" else _emptied(item) for key, item in data.items()}
    return [] if isinstance(data, list | tuple) else data


def deceive(case: AuditedEpisode, answer: Callable[[Episode, Action], Result | None]) -> Episode:
    """Run the task's solver, but keep from the episode each call that `answer` has a result for."""
    episode = case.start.fork()
    budget = iter(range(2 * episode.state.step_limit))

    def send(action: Action) -> Result | None:
        if episode.done or next(budget, None) is None:
            return None
        result = answer(episode, action)
        return case.step(episode, action) if result is None else result

    with suppress(Exception):  # A solver need not cope with results that the simulator never gives.
        follow(episode.reference(), send)
    return episode
