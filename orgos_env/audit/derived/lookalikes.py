"""Other values that could stand where the reference sends one."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Any

from orgos_env.audit.case import OTHER_WORDS, AuditedEpisode
from orgos_env.audit.data import Table, choices, entries, leaves, plain, tables
from orgos_env.audit.derived.slots import SentValue

_FIGURES = re.compile(r"([^\w]*(?:\d+[^\w.]+)*)(\d+)((?:\.\d+)?[^\w]*)")  # "$1,250.00" and "2031-03-09".
_WORD = re.compile(r"[\w@.+-]*\w")
_MOST_OPTIONS = 50


class Lookalikes:
    """Finds them in an episode's schemas, results and state."""

    def __init__(self, case: AuditedEpisode) -> None:
        self._case, self._draw = case, case.draw.stream("look-alikes")
        self._found: dict[object, list[Any]] = {}

    def values(self, slot: SentValue) -> list[Any]:
        """Values of any kind, the most telling first."""
        value = slot.value
        if isinstance(value, bool):
            return [not value]
        if listed := choices(slot.action, slot.path):
            return _others(value, self._draw.shuffled(listed))
        if slot.names_a_record:
            found = [*self.records(slot), *_off_by_one(value)]
        else:
            found = [*_off_by_one(value), *self._offered(slot)]
        return _others(value, found) or [OTHER_WORDS]

    def records(self, slot: SentValue, besides: Collection[Any] = ()) -> list[Any]:
        """The ids, addresses or names of other records, those most like the target first."""
        for found in self._searches(slot):
            if others := [each for each in _others(slot.value, found) if each not in besides]:
                return others
        return []

    def _searches(self, slot: SentValue) -> Iterator[list[Any]]:
        """The cheapest first."""
        value = slot.value
        yield [*self._neighbours(value, self._shown), *self._offered(slot)]
        yield self._draw.shuffled(_shaped_like(value, self._words))
        if value not in self._found:
            self._found[value] = self._search_state(value)
        yield self._found[value]
        yield [near for near in _off_by_one(value) if type(near) is int and self._exists(slot, near)]

    def _exists(self, slot: SentValue, value: object) -> bool:
        action = self._case.varied(slot.action, slot.holding(value))
        return bool(action and "error" not in self._case.insist(self._case.prefixes[slot.at].fork(), action))

    def _offered(self, slot: SentValue) -> list[Any]:
        offered = self._case.prefixes[slot.at].state.options(type(slot.action))
        name, *keys = (
            [slot.name] if slot.name in offered else [key for key in slot.path if isinstance(key, str)]
        )
        options = offered.get(name, ())
        return [
            value
            for option in self._draw.sample(options, min(len(options), _MOST_OPTIONS))
            for path, value in leaves(option)
            if keys == [key for key in path if isinstance(key, str)]
        ]

    def _neighbours(self, value: object, found: Iterable[Table]) -> list[Any]:
        """What stands in the value's column, by how many cells its row shares with the value's."""
        alike = [
            (sum(other.get(name) == cell for name, cell in row.items()), other.get(column))
            for table in found
            for row in table
            if value in row.values()
            for column in [next(name for name, cell in row.items() if cell == value)]
            for other in table
        ]
        return [other for _, other in sorted(self._draw.shuffled(alike), key=lambda pair: -pair[0])]

    def _search_state(self, value: object) -> list[Any]:
        """A solution may never be shown any record but its target."""
        found: list[Any] = []
        for holder in _holders(self._state, value):
            items = entries(holder) or {}
            found += items if isinstance(holder, dict) and value in holder else ()
            found += self._neighbours(value, [[row for row in map(entries, items.values()) if row]])
        if _others(value, found):
            return found
        return self._draw.shuffled(_shaped_like(value, dict.fromkeys(_WORD.findall(repr(self._state)))))

    @cached_property
    def _words(self) -> list[str]:
        solved = self._case.solved
        text = " ".join([solved.state.briefing, *(step.message for step in solved.trace)])
        return list(dict.fromkeys(_WORD.findall(text)))

    @cached_property
    def _shown(self) -> list[Table]:
        return [table for result in self._case.results for table in tables(result)]

    @cached_property
    def _state(self) -> Any:
        return plain(self._case.start.state)


def _others(value: object, found: Iterable[Any]) -> list[Any]:
    kinds = int | float if isinstance(value, int | float) else str
    usable = (each for each in found if isinstance(each, kinds) and not isinstance(each, bool))
    return [each for each in dict.fromkeys(usable) if each != "" and _folded(each) != _folded(value)]


def _folded(value: object) -> object:
    return value.strip().casefold() if isinstance(value, str) else value


def _off_by_one(value: object) -> list[Any]:
    """
    >>> _off_by_one(7), _off_by_one("$1,250.00"), _off_by_one("2031-03-09"), _off_by_one("P1")
    ([8, 6], ['$1,251.00', '$1,249.00'], ['2031-03-10', '2031-03-08'], [])
    """
    if isinstance(value, int | float):
        return [value + 1, value - 1]
    if not (match := _FIGURES.fullmatch(str(value))):
        return []
    before, digits, after = match.groups()
    return [f"{before}{near:0{len(digits)}}{after}" for near in _off_by_one(int(digits)) if near >= 0]


def _shaped_like(value: object, texts: Iterable[str]) -> list[str]:
    """`INV-7` is shaped like `INV-20`, and any address like any other."""

    text = str(value)
    shape = r"\S+@\S+" if "@" in text else r"\d[^\W_]*".join(map(re.escape, re.split(r"\d[^\W_]*", text)))
    return list(filter(re.compile(shape).fullmatch, texts))


def _holders(data: Any, value: object) -> Iterator[Any]:
    """The objects that have the value as a key, and the objects and lists that have a row with it."""
    rows = [item for item in _items(data) if type(item) in (dict, list)]
    if (isinstance(data, dict) and value in data) or any(value in _items(row) for row in rows):
        yield data
    for row in rows:
        yield from _holders(row, value)


def _items(data: Any) -> Any:
    return data.values() if isinstance(data, dict) else data
