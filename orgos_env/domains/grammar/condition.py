"""Tests of a record's fields, and those that a clause needs its record to pass."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

from orgos_env.core import Draw
from orgos_env.domains.model.domain import Link, Table, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Day, Money, Quantity
from orgos_env.domains.model.several import Several
from orgos_env.engine.data.world import Record

_TRIES = 8
_TESTS: Mapping[str, Callable[[Any, Any], bool]] = {
    "is": operator.eq,
    "not": operator.ne,
    "in": lambda value, among: value in among,
    "from": operator.ge,
    "to": operator.le,
    "has": operator.contains,
}


class Misfit(Exception):
    """What was drawn does not make a request with one meaning, so it is drawn again."""


class Hopeless(Exception):
    """No further try at this clause can fit, so the whole request is drawn again."""


@dataclass(eq=False, slots=True)
class Condition:
    """`from` and `to` include their ends. With `via`, the field is that of a linked record."""

    field: Field
    test: Literal["is", "not", "in", "from", "to", "has"]
    value: Any
    via: Link | None = None

    @property
    def values(self) -> Sequence[Any]:
        return self.value if self.test == "in" else [self.value]

    def holds(self, value: Any) -> bool:
        return value is not None and _TESTS[self.test](value, self.value)

    def suits_layer(self, depth: int) -> bool:
        """Whether it points the way that a rule would, or at an odd `depth` the way that its exception would."""
        risky = self.field.spec.risky
        if self.field.ranked:
            side = risky or ("high" if isinstance(self.field, Money) else None)
            found = {side == ("high" if self.test == "from" else "low")} if side else set()
        else:
            risks = risky if isinstance(risky, list) else [risky]
            found = set() if risky is None else {each in risks for each in self.values}
        return found <= {depth % 2 == 0}


def matching(records: Iterable[Record], conditions: Iterable[Condition]) -> list[Record]:
    for condition in conditions:
        at, test, wanted = condition.field.at, _TESTS[condition.test], condition.value
        if test is operator.eq:  # Most are, and drawing a request is mostly this.
            records = [record for record in records if record[at] == wanted]
        else:
            records = [record for record in records if record[at] is not None and test(record[at], wanted)]
    return list(records)


def meets(record: Record, conditions: Iterable[Condition]) -> bool:
    return all(each.holds(record[each.field.at]) for each in conditions)


def true_of(draw: Draw, field: Field, value: Any, via: Link | None = None) -> Condition:
    """A condition that a value meets, and that others of its field do not."""
    if value is None or value == ():
        raise Misfit
    if isinstance(field, Quantity):
        for _ in range(_TRIES):
            margin = len(field.pool) // 6  # A threshold near an end would hold of nearly everything.
            limit = field.rounded(draw.choice(field.pool[margin : len(field.pool) - margin]))
            if field.pool[0] < limit < field.pool[-1] and not (isinstance(field, Day) and limit == value):
                return Condition(field, "from" if limit <= value else "to", limit, via)
        raise Misfit
    if isinstance(field, Several):
        return Condition(field, "has", draw.choice(value), via)
    if field.spec.ordered and value in field.pool and len(field.pool) > 2 and draw.chance(0.4):
        at = min(field.pool.index(value), len(field.pool) - 2)
        return Condition(field, "in", tuple(field.pool[at : at + 2]), via)
    return Condition(field, "is", value, via)


def false_of(draw: Draw, field: Field, value: Any, via: Link | None = None) -> Condition:
    for _ in range(_TRIES):
        if not (condition := true_of(draw, field, field.stated(draw), via)).holds(value):
            return condition
    raise Misfit


class Need(NamedTuple):
    """What a clause requires of the record that it is about.

    Attributes:
        depth: How many more links its description may follow.
        conditions: What must be true of it, without being said.
        unsaid: The fields that its description may not use.
        existing: It must be there from the start, and not be made by an earlier clause.
        plain: It must be named in a word or two.
        anchors: Other records are described by their link to it.
    """

    table: Table
    depth: int = 0
    conditions: tuple[Condition, ...] = ()
    unsaid: tuple[Field, ...] = ()
    existing: bool = False
    plain: bool = False
    anchors: bool = False


@cache
def alive(table: Table) -> tuple[Condition, ...]:
    """What is true of a record that has not been called off."""
    others = {field: tuple(v for v in field.pool if v not in ended) for field, ended in table.endings.items()}
    return tuple(Condition(field, "in", values) for field, values in others.items() if values)


@cache
def ready_for(verb: Verb) -> tuple[Condition, ...]:
    """What is true of a record that a verb works on and changes."""
    allowed = [
        Condition(field, "has", values[0]) if isinstance(field, Several) else Condition(field, "in", values)
        for field, values in verb.only_if.items()
    ]
    changed = [Condition(field, "not", value) for field, value in verb.sets.items() if field.graded]
    going = [each for each in alive(verb.table) if each.field not in (*verb.only_if, *verb.changes)]
    return (*allowed, *going, *(() if verb.required else changed[:1]))
