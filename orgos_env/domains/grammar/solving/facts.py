"""The evidence that a write, an answer or a reason needs, and what the agent has been shown."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from orgos_env.domains.model.condition import Condition
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.table import Link, Table


@dataclass(frozen=True)
class Shown:
    """A record, or one of its fields."""

    id: str
    field: Field | None = None


@dataclass(frozen=True)
class Tested(Shown):
    """A field that a rule tests. A list that is filtered by it tells enough, even of a record that it leaves out."""


@dataclass(frozen=True)
class Covered:
    """These records, each in a list that was read to its end."""

    ids: tuple[str, ...]


@dataclass(frozen=True)
class Absent:
    """That no record has this id, or meets these conditions."""

    table: Table
    conditions: tuple[Condition, ...] = ()
    id: str = ""


class ListedIds(NamedTuple):
    """One page of a list: its ids, and those of the whole list."""

    table: Table
    filters: Mapping[Field, Any]
    query: str
    shown: Sequence[Any]
    whole: Sequence[Any]


class Memory(NamedTuple):
    """What results have shown.

    Attributes:
        read: Records that were shown one at a time, with the fields that were.
        heard: Pages, secrets, the inputs and options of lookups, and the ids that were said not to exist.
    """

    listings: tuple[ListedIds, ...] = ()
    read: tuple[tuple[str, Collection[Field]], ...] = ()
    heard: frozenset[object] = frozenset()

    def knows(self, fact: object) -> bool:
        if isinstance(fact, Tested) and any(fact.field in listing.filters for listing in self._complete()):
            return True
        if isinstance(fact, Shown):
            return self._saw(fact)
        if isinstance(fact, Covered):
            return {record[0] for listing in self._complete() for record in listing.whole} >= set(fact.ids)
        if isinstance(fact, Absent):
            values = {each.field: each.value for each in fact.conditions if each.test == "is"}
            lists = [listing for listing in self._complete() if listing.table is fact.table]
            return bool(fact.id and fact.id in self.heard) or _would_show(lists, fact, values)
        return fact in self.heard

    def _saw(self, fact: Shown) -> bool:
        field = fact.field
        if any(seen == fact.id and (field is None or field in fields) for seen, fields in self.read):
            return True
        listed = field is None or field.listed
        return listed and any(record[0] == fact.id for listing in self.listings for record in listing.shown)

    def _complete(self) -> list[ListedIds]:
        """The lists of which every row was shown, on whatever page."""
        seen = {record[0] for listing in self.listings for record in listing.shown}
        return [listing for listing in self.listings if all(record[0] in seen for record in listing.whole)]


def _would_show(lists: Sequence[ListedIds], absent: Absent, values: Mapping[Field, Any]) -> bool:
    """Whether the missing record, if it had these values, would have been in one of the lists."""
    text = " ".join([absent.id, *(value for field, value in values.items() if field.searchable)]).casefold()
    lists = [
        listing
        for listing in lists
        if all(values.get(field, value) == value for field, value in listing.filters.items())
        and all(word in text for word in listing.query.casefold().replace('"', " ").split())
    ]
    if any(listing.filters.keys() <= values.keys() for listing in lists):
        return True
    # Several lists may cover it between them: one for each value that it could have.
    further = (field for each in lists for field in each.filters if field not in values)
    field = next((field for field in further if not isinstance(field, Link)), None)
    tests = [each for each in absent.conditions if each.field is field]
    return field is not None and all(
        _would_show(lists, absent, {**values, field: value})
        for value in field.pool
        if all(each.holds(value) for each in tests)
    )
