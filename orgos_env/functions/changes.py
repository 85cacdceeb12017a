"""How one snapshot differs from another, whatever the order in which the work was done."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator
from enum import Enum
from typing import Any, NamedTuple

from orgos_env.core.answers.words import gist
from orgos_env.functions.snapshot import ID, Place, ids_in


class Mark(Enum):
    NEW = "a new item"
    ORDER = "the order"
    SEQUENCE = "the order of the new items"
    GONE = "gone"


class Change(NamedTuple):
    """A place in the state and what stands there now. The new items of one list or table share a place."""

    place: Place
    value: Hashable


Changes = Counter[Change]


class Leeway(NamedTuple):
    """What a comparison passes over.

    Attributes:
        listed: The values that `solve` sends in lists. Records that are made from those keep their order.
        prose: The gists of the free texts. Any text that has one of them stands for it.
    """

    free: Collection[str] = ()
    unordered: Collection[str] = ()
    listed: Collection[object] = ()
    prose: Collection[str] = ()


def place_name(place: Place) -> str:
    return " > ".join(str(getattr(key, "value", key)) for key in place) or "the state"


def is_named(place: Place, names: Collection[str]) -> bool:
    """A name stands for that field anywhere, and `orders.note` for any `note` under `orders`."""
    for name in names:
        *outer, last = name.split(".")
        keys = iter(place[:-1])
        if place and place[-1] == last and all(key in keys for key in outer):
            return True
    return False


def changes(old: Any, new: Any, leeway: Leeway | None = None) -> Changes:
    comparison = _Comparison(leeway or Leeway())
    found = list(comparison.differences(old, new, ()))
    return Counter(Change(place, comparison.frozen(value, place)) for place, value in found)


class _Comparison:
    def __init__(self, leeway: Leeway) -> None:
        self._free, self._unordered, self._listed, self._prose = leeway
        self._new: dict[Hashable, tuple[Place, Any]] = {}
        """The new records whose ids are free, by id."""

    def differences(self, old: Any, new: Any, place: Place) -> Iterator[tuple[Place, Any]]:
        if old == new or is_named(place, self._free):
            return
        old, new = self._loosened(old, place), self._loosened(new, place)
        if type(old) is type(new) is dict:
            for key, item in old.items():
                if item is not (other := new.get(key, Mark.GONE)):
                    yield from self.differences(item, other, (*place, key))
            for key in (key for key in new if key not in old):
                if self._is_new_id(key, new[key], place):
                    self._new[key] = place, new[key]
                    yield (*place, Mark.NEW), new[key]
                else:
                    yield from self.differences(Mark.GONE, new[key], (*place, self._meaning(key)))
        elif type(old) is type(new) is list:
            yield from self._in_list(old, new, place)
        else:
            yield place, new

    def _in_list(self, old: list[Any], new: list[Any], place: Place) -> Iterator[tuple[Place, Any]]:
        column = _key_column(old)
        before, after = self._keyed(old, column, place), self._keyed(new, column, place)
        for key, item in before.items():
            if item is not (other := after.get(key, Mark.GONE)):
                yield from self.differences(item, other, (*place, key))
        added = [item for key, item in after.items() if key not in before]
        for item in added:
            for name in ids_in(item)[:1] if type(item) is dict else ():
                if is_named((*place, name), self._free) and isinstance(item[name], Hashable):
                    self._new[item[name]] = place, item
            yield (*place, Mark.NEW), item
        if is_named(place, self._unordered):
            return
        if len(added) > 1:
            yield (*place, Mark.SEQUENCE), added
        order = [key if key in before else Mark.NEW for key in after]
        kept = [key for key in before if key in after]
        if column is None and len(old) == len(new) and list(before) != list(after):
            yield (*place, Mark.ORDER), tuple(after)  # Such as a row of seats.
        elif order[: len(kept)] != kept:
            yield (*place, Mark.ORDER), tuple(order)

    def _keyed(self, items: list[Any], column: object, place: Place) -> dict[Hashable, Any]:
        keys = [item.get(column) if type(item) is dict else None for item in items]
        if {*map(type, keys)} <= {str, int} and len(by_id := dict(zip(keys, items, strict=True))) == len(
            keys
        ):
            return by_id
        keyed: dict[Hashable, Any] = {}
        uses: Counter[Hashable] = Counter()
        for item in items:
            key = item[column] if type(item) is dict and column in item else item
            key = self.frozen(key, place, linked=False)
            keyed[(key, uses[key]) if uses[key] else key] = item
            uses[key] += 1
        return keyed

    def _is_new_id(self, key: object, record: Any, table: Place) -> bool:
        """Whether a key is a free id. If the record lacks it, `id` or `order_id` names those of `orders`."""
        record = record if type(record) is dict else {}
        names = [name for name, value in record.items() if value == key]
        if not names and table:
            names = [name for name in ("id", f"{str(table[-1]).removesuffix('s')}_id") if name not in record]
        return any(is_named((*table, name), self._free) for name in names)

    def frozen(self, value: Any, place: Place, *, linked: bool = True) -> Hashable:
        """Without its free fields, and any order that does not count. A free id gives way to its record."""
        value = self._loosened(value, place)
        if type(value) is dict:
            graded = (key for key in value if not is_named((*place, key), self._free))
            fields = ((key, self.frozen(value[key], (*place, key), linked=linked)) for key in graded)
            return frozenset((self._meaning(key), item) for key, item in fields)
        if type(value) is list:
            items = tuple(self.frozen(item, place, linked=linked) for item in value)
            is_table = all(self._is_row(item, place) for item in value)
            return (
                frozenset(Counter(items).items()) if is_table or is_named(place, self._unordered) else items
            )
        if linked and self._is_link(value, place):
            table, record = self._new[value]
            return Mark.NEW, self.frozen(record, table, linked=False)
        return self._meaning(value)

    def _meaning(self, value: Hashable) -> Hashable:
        return gist(value) if self._prose and isinstance(value, str) and gist(value) in self._prose else value

    def _is_link(self, value: Any, place: Place) -> bool:
        return value in self._new and (isinstance(value, str) or _takes_ids(place))

    def _is_row(self, item: Any, place: Place) -> bool:
        """Whether an item is known by an id, and not by its position."""
        if type(item) is not dict:
            return type(item) is not list and self._is_link(item, place)
        return bool(ids_in(item)) and not any(value in self._listed for value in item.values())

    def _loosened(self, value: Any, place: Place) -> Any:
        """An unordered tuple as a list. A snapshot has its items by position."""
        is_tuple = self._unordered and type(value) is dict and list(value) == list(range(len(value)))
        return list(value.values()) if is_tuple and is_named(place, self._unordered) else value


def _takes_ids(place: Place) -> bool:
    """A number that is an id in one field may be an amount in another."""
    return any(isinstance(key, str) and ID.search(key) for key in place[-2:])


def _key_column(rows: list[Any]) -> object:
    """The field that tells a list's records apart, if they have one."""
    if not rows or not all(type(row) is dict for row in rows):
        return None
    for name in [*ids_in(rows[0]), *rows[0]]:
        cells = [row.get(name) for row in rows]
        named = ID.search(str(name)) or all(isinstance(cell, str) for cell in cells)
        if (
            named
            and all(issubclass(kind, Hashable) for kind in {*map(type, cells)})
            and len({*cells}) == len(cells)
        ):
            return name
    return None
