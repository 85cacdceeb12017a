"""Wrong values that the agent wrote where it was allowed to write."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from orgos_env.engine.authoring.app import App
from orgos_env.engine.authoring.case import Wanted
from orgos_env.engine.data.world import CREATED, Change, Record, World
from orgos_env.engine.runtime.ledger import Ledger


class _Slip(NamedTuple):
    record: Record
    field: str
    value: Any
    stands: bool
    """Whether the record still has the value."""


@dataclass
class Slips:
    """What an episode's slips come to.

    One may be corrected, at some cost in quality. A second is damage, or an agent could try each value in turn.
    """

    corrected: bool = False
    damage: tuple[str, ...] = ()
    violations: tuple[str, ...] = ()


def judge_slips(ledger: Ledger) -> Slips:
    verdict, forgivable = Slips(), 1
    slips = list(_slips(ledger))
    on_the_way = _on_the_way(ledger.plan.play_reference) if slips else []
    for place, (record, field, value, stands) in slips:
        if (place, value) in on_the_way:
            continue
        app = next(app for app in ledger.plan.apps.values() if type(record) in app.records)
        if _is_irreversible(app, field, value) or (forgivable := forgivable - 1) < 0:
            verdict.damage += (record[0],)
        if stands and field in app.binding:
            verdict.violations += (f"{record[0]}: Its {field} was left at a value that the rules exclude.",)
        verdict.corrected |= not stands
    return verdict


@lru_cache(maxsize=1)  # The rollouts of a group are graded in a row.
def _on_the_way(play_reference: Callable[[], tuple[Ledger, object]]) -> list[tuple[tuple[int, int], Any]]:
    """A value on the way to the right one, as in a chain of approvals, is no slip. The reference shows which."""
    return [(place, slip.value) for place, slip in _slips(play_reference()[0])]


def _is_irreversible(app: App, field: str, value: Any) -> bool:
    values = app.irreversible.get(field)
    return values is not None and not isinstance(value, _Removal) and (not values or value in values)


def _slips(ledger: Ledger) -> Iterator[tuple[tuple[int, int], _Slip]]:
    world, changes = ledger.world, defaultdict[str, list[Change]](list)
    for change in world.journal:
        changes[change.record[0]].append(change)
    for index, case in enumerate(ledger.plan.cases):
        for place, wanted in enumerate(() if case.blocker else case.wanted):
            if (record := wanted.subject(world)) is not None and record[0] in changes:
                for slip in _wrong_values(world, wanted, record, changes[record[0]]):
                    yield (index, place), slip


class _Removal(NamedTuple):
    """An item that belongs in a tuple was taken out of it."""

    item: Any


def _wrong_values(world: World, wanted: Wanted, record: Record, changes: list[Change]) -> Iterator[_Slip]:
    is_new, field = callable(wanted.record), wanted.field
    written = [getattr(r, field) for r, f in changes if f in (field, CREATED)]
    if not written:
        return
    right = wanted.values(world)
    last, is_tuple = written[-1], isinstance(written[-1], tuple)
    first = (() if is_tuple else "") if is_new else getattr(record, field)
    for at, (old, new) in enumerate(zip([first, *written], written, strict=False), 1):
        if is_tuple:
            added = [item for item in new if item not in old and item not in first and item not in right]
            removed = [item for item in old if item not in new and item in right]
            yield from (_Slip(record, field, item, item in last) for item in added)
            yield from (_Slip(record, field, _Removal(item), item not in last) for item in removed)
        elif new != first and new not in right:
            yield _Slip(record, field, new, at == len(written))
