"""Tests of a record's fields, and of a call's arguments."""

import operator
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from orgos_env.core import Draw
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Quantity
from orgos_env.domains.model.table import Facet, Link
from orgos_env.engine.data.world import Record

Test = Literal["is", "not", "in", "from", "to", "above", "below", "between", "has", "lacks"]

MIRRORED: Mapping[Test, Test] = {
    "is": "is",
    "not": "not",
    "from": "to",
    "to": "from",
    "above": "below",
    "below": "above",
}
_TESTS: Mapping[Test, Callable[[Any, Any], bool]] = {
    "is": operator.eq,
    "not": operator.ne,
    "in": lambda value, among: value in among,
    "from": operator.ge,
    "to": operator.le,
    "above": operator.gt,
    "below": operator.lt,
    "between": lambda value, ends: ends[0] <= value <= ends[1],
    "has": operator.contains,
    "lacks": lambda values, one: one not in values,
}
_RISING = {"from": True, "above": True, "to": False, "below": False}


@dataclass(eq=False, slots=True)
class Condition:
    """`from`, `to` and `between` include their ends. `via` and `given` are those of its `facet`.

    Attributes:
        other: The field that it compares with, in place of a value.
        options: What each episode draws its value from.
    """

    field: Field
    test: Test
    value: Any
    via: tuple[Link, ...] = ()
    given: bool = False
    other: Facet | None = None
    options: Sequence[Any] = ()

    @classmethod
    def on(cls, facet: Facet, test: Test, value: Any = None, **further: Any) -> "Condition":
        return cls(facet.field, test, value, facet.via, facet.given, **further)

    @property
    def facet(self) -> Facet:
        return Facet(self.field, self.via, self.given)

    @property
    def facets(self) -> Sequence[Facet]:
        return [self.facet, self.other] if self.other else [self.facet]

    @property
    def values(self) -> Sequence[Any]:
        return () if self.other else self.value if self.test in ("in", "between") else [self.value]

    def holds(self, value: Any) -> bool:
        return value is not None and self.value is not None and _TESTS[self.test](value, self.value)

    def at(self, facet: Facet) -> "Condition":
        """The same test, of the field as it is reached from elsewhere."""
        return Condition(facet.field, self.test, self.value, facet.via, facet.given, self.other, self.options)

    def drawn(self, draw: Draw) -> "Condition":
        twin = self.at(self.facet)
        twin.value = draw.choice(self.options) if self.options else self.value
        return twin

    def bound(self, read: Callable[[Facet], Any]) -> "Condition":
        """With the value that the `other` field has."""
        if not self.other:
            return self
        value, theirs = read(self.other), self.other.field
        if isinstance(self.field, Quantity) and isinstance(theirs, Quantity) and value is not None:
            whole, rest = divmod(value * self.field.scale, theirs.scale)
            value = value * self.field.scale / theirs.scale if rest else whole
        return Condition.on(self.facet, self.test, value)

    def passes(self, read: Callable[[Facet], Any]) -> bool:
        return self.bound(read).holds(read(self.facet))

    def side(self, pool: Sequence[Any], holds: bool) -> Sequence[Any]:
        """The values of a sorted pool that it is true of, or false of. Those nearest a threshold come first."""
        if self.test not in _RISING:
            return [value for value in pool if self.holds(value) == holds]
        rising = _RISING[self.test]
        at = bisect_left(pool, True, key=lambda value: self.holds(value) == rising)
        return pool[at:] if holds == rising else pool[:at][::-1]


Layer = tuple[Condition, ...]
"""Conditions that must all hold."""


def drawn(layer: Layer, draw: Draw) -> Layer:
    return tuple(each.drawn(draw) for each in layer)


def matching(records: Iterable[Record], conditions: Iterable[Condition]) -> list[Record]:
    for condition in conditions:
        at, test, wanted = condition.field.at, _TESTS[condition.test], condition.value
        if test is operator.eq:  # Most are, and drawing a request is mostly this.
            records = [record for record in records if record[at] == wanted]
        else:
            records = [record for record in records if record[at] is not None and test(record[at], wanted)]
    return list(records)


def meets(record: Record, conditions: Iterable[Condition]) -> bool:
    for each in conditions:  # noqa: SIM110  A generator takes twice as long.
        if not each.holds(record[each.field.at]):
            return False
    return True
