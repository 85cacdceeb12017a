"""Putting away what `build` makes. A large state is split into records, so that a call copies only those it reaches."""

import pickle
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

from pydantic import BaseModel

from orgos_env.functions.data import VALUES, slots
from orgos_env.functions.lending import Record
from orgos_env.functions.stored import (
    UNPICKLABLE,
    Packer,
    Rows,
    Stored,
    StoredTable,
    changeable,
    without_collecting,
)

_LARGE = 20_000  # Bytes.
_FEWEST_ROWS = 16
_TANGLED = 5  # Records that take so many times the room of the whole state hold each other.


class Store:
    """One simulator's. Its episodes share the states and the records that they have in common."""

    def __init__(self) -> None:
        self._records: WeakValueDictionary[bytes, Record] = WeakValueDictionary()
        self._stored = lru_cache(maxsize=2)(self._split)

    def __reduce__(self) -> tuple[Any, ...]:
        return Store, ()

    def put(self, state: object) -> Stored:
        try:
            pickled = pickle.dumps((state, []))
        except UNPICKLABLE:
            return Stored.copying(state)
        return self._stored(pickled) if len(pickled) > _LARGE else Stored(pickled)

    @without_collecting()
    def _split(self, pickled: bytes) -> Stored:
        state, _ = pickle.loads(pickled)
        tables = list(_tables_in(state, set()))
        seen, room = Packer(state, tables).parts(), _TANGLED * len(pickled)
        packed, shared = {}, set[int]()
        for item in (item for table in tables for item in _items(table) if not isinstance(item, VALUES)):
            packer = Packer(item)
            packed[id(item)] = packer.pickled, (parts := packer.parts())
            shared |= seen.keys() & parts.keys()
            seen |= parts
            if (room := room - len(packer.pickled)) < 0:
                return Stored(pickled)
        shared = changeable(seen, shared)
        if not seen.keys().isdisjoint(map(id, tables)):
            return Stored(pickled)  # A record holds a table.
        apart = {key: own for key, (own, parts) in packed.items() if shared.isdisjoint(parts)}
        split, loose = [], []
        for rows in tables:
            items = _items(rows)
            records = [self._record(apart[id(item)], item) if id(item) in apart else None for item in items]
            split.append(table := StoredTable(list(rows) if isinstance(rows, dict) else None, records))
            loose.append({at: rows[at] for at, each in zip(table.places, records, strict=True) if not each})
        return Stored(Packer((state, loose), tables).pickled, split)

    def _record(self, pickled: bytes, item: object) -> Record:
        return self._records.get(pickled) or self._records.setdefault(pickled, Record(pickled, item))


def _items(rows: Rows) -> list[object]:
    return list(rows.values()) if isinstance(rows, dict) else rows


def _tables_in(thing: Any, met: set[int]) -> Iterator[Rows]:
    """The outermost ones. What has its own way to be unpickled is left whole, since that may read a table."""
    if id(thing) in met or isinstance(thing, VALUES) or callable(thing):
        return
    met.add(id(thing))
    if _is_table(thing):
        yield thing
        return
    if type(thing) in (dict, list, tuple):
        parts = _items(thing)
    elif isinstance(thing, BaseModel) or not hasattr(thing, "__setstate__"):
        kind: type = type(thing)
        own = (getattr(thing, name, None) for name in slots(kind))
        parts = [*getattr(thing, "__dict__", {}).values(), *own]
    else:
        return
    for part in parts:
        yield from _tables_in(part, met)


def _is_table(thing: Any) -> bool:
    """Items that can be ordered may be a heap's, and `heapq` reads a list without asking it."""
    if type(thing) not in (dict, list) or len(thing) < _FEWEST_ROWS:
        return False
    first: Any = _items(thing)[0]
    if isinstance(thing, list):
        return type(first).__lt__ in (object.__lt__, dict.__lt__) and first is not None  # type: ignore[operator]
    return not isinstance(first, VALUES) and all(isinstance(key, VALUES) for key in thing)
