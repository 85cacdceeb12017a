"""A state at rest, from which each call gets a copy."""

import copy
import gc
import io
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import tzinfo
from functools import cached_property
from itertools import compress, islice
from operator import not_
from types import BuiltinFunctionType, FunctionType
from typing import Any, NamedTuple

from orgos_env.functions.data import VALUES
from orgos_env.functions.lending import Lender, LentDict, LentList, Record
from orgos_env.functions.snapshot import contents, snapshot

UNPICKLABLE = (pickle.PicklingError, AttributeError, TypeError)
_FIXED = (*VALUES, tuple, frozenset, type, FunctionType, BuiltinFunctionType, tzinfo)
_SAMPLE = 32  # Records of each table.

Rows = dict[Any, Any] | list[Any]
Loose = dict[Any, object]
"""The items of a table that are no `Record`, by key or position: they are new, changed, or share a part."""


class StoredTable:
    """A large dict or list. `records` has `None` for each loose item."""

    def __init__(self, keys: list[Any] | None, records: list[Record | None]) -> None:
        self.keys, self.records = keys, records

    @property
    def places(self) -> Sequence[Any]:
        return range(len(self.records)) if self.keys is None else self.keys

    def holding(self, items: Iterable[object]) -> Rows:
        return list(items) if self.keys is None else dict(zip(self.keys, items, strict=True))

    @cached_property
    def originals(self) -> Rows:
        return self.holding([record and record.original for record in self.records])

    @cached_property
    def snapshots(self) -> Rows:
        return self.holding([record and record.snapshot for record in self.records])


class Packer(pickle.Pickler):
    """Pickles a thing with a number in place of each of some tables."""

    def __init__(self, thing: object, tables: Sequence[Rows] = ()) -> None:
        super().__init__(file := io.BytesIO())
        if numbers := {id(table): at for at, table in enumerate(tables)}:
            self.persistent_id = lambda part: numbers.get(id(part))  # type: ignore[method-assign]
        self.dump(thing)
        self.pickled = file.getvalue()

    def parts(self) -> dict[int, tuple[int, object]]:
        """All that it met, by `id`."""
        return self.memo.copy()


def changeable(parts: Mapping[int, tuple[int, object]], among: Iterable[int]) -> set[int]:
    return {key for key in among if not isinstance(parts[key][1], _FIXED)}


@contextmanager
def without_collecting() -> Iterator[None]:
    """Copying makes many objects and no garbage, and each collection that it sets off walks every state in memory."""
    if was_enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Stored:
    """It never changes, so episodes and forks share it. Its pickle holds all but the records of its tables."""

    def __init__(self, pickled: bytes, tables: Sequence[StoredTable] = (), unpickled: object = None) -> None:
        self._pickled, self._tables, self._unpickled = pickled, tables, unpickled

    def __reduce__(self) -> tuple[Any, ...]:
        return Stored, (self._pickled, self._tables, self._unpickled)

    @classmethod
    def copying(cls, state: object) -> "Stored":
        """Several times as slow as a pickle, but it takes local classes and lambdas."""
        return cls(b"", unpickled=copy.deepcopy(state))

    @cached_property
    def size(self) -> int:
        """In bytes."""
        return len(self._pickled) + sum(len(record.pickled) for record in self._shelf.values())

    @cached_property
    def _shelf(self) -> dict[int, Record]:
        return {id(each.original): each for table in self._tables for each in table.records if each}

    def _load(self, tables: Sequence[Rows]) -> tuple[Any, list[Loose]]:
        if not self._pickled:
            return copy.deepcopy(self._unpickled), []
        loader = _Loader(io.BytesIO(self._pickled))
        loader.tables = tables
        state, loose = loader.load()
        return state, loose

    def open(self) -> "Opened":
        lender = Lender(self._shelf)
        tables = [(LentList if each.keys is None else LentDict)(each.originals) for each in self._tables]
        state, loose = self._load(tables)
        for table, items in zip(tables, loose, strict=True):
            table.lender = lender
            for at, item in items.items():
                table[at] = item
        return Opened(state, tables, lender)

    def after(self, opened: "Opened", expects_writes: bool = True) -> "Stored":
        """The state as a call has left it. That is this one itself, if the call is seen to have changed nothing."""
        try:
            return self._after(opened, opened.lender.intact(expects_writes))
        except UNPICKLABLE:
            return Stored.copying(opened.state)

    def _after(self, opened: "Opened", intact: Mapping[int, Record]) -> "Stored":
        packer, tables = self._pack(opened, intact)
        is_alike = all(new is old for new, old in zip(tables, self._tables, strict=True))
        if is_alike and (packer.pickled == self._pickled or packer.pickled == self._pickled_again):
            return self
        # A record that has come to share a part with a loose one must from now on be copied with that.
        own = changeable(parts := packer.parts(), parts) if intact else set()
        loans = opened.lender.loans
        apart = {key: intact[key] for key in intact if own.isdisjoint(Packer(loans[key].copy).parts())}
        if len(apart) < len(intact):
            packer, tables = self._pack(opened, apart)
        stored = Stored(packer.pickled, tables)
        vars(stored)["_shelf"] = self._shelf
        return stored

    @cached_property
    def _pickled_again(self) -> bytes:
        return self._pickled and self._pack(self.open(), {})[0].pickled

    def _pack(self, opened: "Opened", intact: Mapping[int, Record]) -> tuple[Packer, list[StoredTable]]:
        found = [self._sorted_out(table) for table in opened.tables]
        uses = Counter(id(item) for _, others in found for item in others.values())
        tables, kept = [], []
        for old, table, (records, others) in zip(self._tables, opened.tables, found, strict=True):
            for at, item in others.items():
                records[at] = intact.get(id(item)) if uses[id(item)] == 1 else None
            new = StoredTable(list(table) if isinstance(table, dict) else None, records)
            tables.append(old if (new.keys, new.records) == (old.keys, old.records) else new)
            kept.append({new.places[at]: item for at, item in others.items() if not records[at]})
        return Packer((opened.state, kept), opened.tables), tables

    def _sorted_out(self, table: Rows) -> tuple[list[Record | None], dict[int, object]]:
        """The record at each position that was never reached, and the other items by position."""
        items = list(dict.values(table)) if isinstance(table, dict) else list.copy(table)
        records = list(map(self._shelf.get, map(id, items)))
        return records, {at: items[at] for at in compress(range(len(items)), map(not_, records))}

    @cached_property
    def snapshot(self) -> Any:
        """Those of the records are shared with every other state that has them."""
        tables = [table.snapshots.copy() for table in self._tables]
        state, loose = self._load(tables)
        for table, items in zip(tables, loose, strict=True):
            for at, item in items.items():
                table[at] = item
        return snapshot(state, {id(table): items for table, items in zip(tables, loose, strict=True)})

    @cached_property
    def outline(self) -> Any:
        """A snapshot without the records of the tables. It has all that calls have written."""
        return self._shortened(0)

    @cached_property
    def sample(self) -> Any:
        """The outline, and the first few records of each table."""
        return self._shortened(_SAMPLE)

    def _shortened(self, most: int) -> Any:
        if not self._tables:
            return self.snapshot
        tables = [type(table.originals)() for table in self._tables]
        state, loose = self._load(tables)
        for rows, table, items in zip(tables, self._tables, loose, strict=True):
            pairs = zip(table.places, table.records, strict=True)
            first = {at: record.original for at, record in islice(pairs, most) if record}
            rows.update(first | items) if isinstance(rows, dict) else rows.extend((first | items).values())
        return snapshot(state)

    @cached_property
    def contents(self) -> set[Any]:
        """Its keys and values, as JSON data."""
        return contents(self.outline).union(*self._table_contents())

    def _table_contents(self) -> Iterator[Iterable[Any]]:
        for table in self._tables:
            yield map(str, table.keys or ())
            yield from (record.contents for record in table.records if record)


class Opened(NamedTuple):
    """A copy of the state, for one call."""

    state: Any
    tables: Sequence[LentDict | LentList]
    lender: Lender


class _Loader(pickle.Unpickler):
    tables: Sequence[Rows]

    def persistent_load(self, number: int) -> Rows:
        return self.tables[number]
