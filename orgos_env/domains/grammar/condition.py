"""A test of one field."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from orgos_env.core import Draw
from orgos_env.domains.model.domain import Link
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Day, Money, Quantity
from orgos_env.domains.model.several import Several
from orgos_env.engine.data.world import Record

_TRIES = 8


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
        test = self.test
        if value is None:
            return False
        if test == "is":
            return bool(value == self.value)
        if test == "from":
            return bool(value >= self.value)
        if test == "to":
            return bool(value <= self.value)
        if test == "in":
            return value in self.value
        return bool(value != self.value) if test == "not" else self.value in value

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

    def keep(self, records: Iterable[Record]) -> list[Record]:
        at, wanted = self.field.at, self.value
        if self.test == "is":
            return [record for record in records if record[at] == wanted]
        if self.test == "from":
            return [record for record in records if record[at] is not None and record[at] >= wanted]
        if self.test == "to":
            return [record for record in records if record[at] is not None and record[at] <= wanted]
        return [record for record in records if self.holds(record[at])]


def matching(records: Iterable[Record], conditions: Iterable[Condition]) -> list[Record]:
    for condition in conditions:
        records = condition.keep(records)
    return list(records)


def meets(record: Record, conditions: Iterable[Condition]) -> bool:
    """Whether `matching` would keep it."""
    for each in conditions:
        value = record[each.field.at]
        if not (value == each.value if each.test == "is" else each.holds(value)):
            return False
    return True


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
