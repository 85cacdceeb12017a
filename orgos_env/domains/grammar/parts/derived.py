"""Which value: those that follow from a record or a lookup."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit, Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick, Slot, Value, pick
from orgos_env.domains.grammar.parts.arguments import Arguments
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.solving.facts import Shown
from orgos_env.domains.model.domain import Domain, Facet, Link, Lookup, Table
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Day, Money, Quantity
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.words import Choice, Flag, Text

_SHARES = (10, 20, 25, 40, 50, 60, 75, 80, 90, 110, 120, 125, 150)
_DAYS = (1, 2, 3, 5, 7, 10, 14)
_CHANGES = (-35, -22, -18, -15, -12, -8, -6, 4, 7, 9, 12, 15, 17, 24)


def _alike(one: Field, other: Field) -> bool:
    """Whether a value of one field makes sense in the other."""
    measure = one.spec.measure
    same = measure is not None and measure == other.spec.measure and type(one) is type(other)
    return one is other or (same and not isinstance(one, Link | Several))


def _convert(value: Any, source: Field, target: Field) -> Any:
    """A value of one field, as the other holds it."""
    if isinstance(source, Quantity) and isinstance(target, Quantity):
        whole, rest = divmod(value * target.scale, source.scale)
        return value * target.scale / source.scale if rest else whole
    if isinstance(target, Choice) and value not in target.pool:
        raise Misfit
    return value


def _readable(scene: Scene, slot: Slot) -> list[tuple[Table, Field]]:
    return [] if len(slot.subjects) > 1 else _sources(scene.domain, slot.field)


@cache
def _sources(domain: Domain, field: Field) -> list[tuple[Table, Field]]:
    if isinstance(field, Link | Several | Flag) or field.spec.type in ("email", "person"):
        return []
    return [
        (table, other)
        for table in domain.visible
        for other in table.fields.values()
        if _alike(field, other) and not (other is field and field is table.label)
    ]


@dataclass(eq=False)
class Reading:
    """A field of a record: one that is picked, the call's own, or one that the argument `via` names.

    It comes to a value of the field `target`.
    """

    table: Table
    field: Field
    target: Field
    source: Pick | None
    via: Field | None
    value: Any

    @classmethod
    def draw(cls, scene: Scene, slot: Slot, own: bool = False) -> Self:
        """With `own`, it may be the present value of the very field that is to change."""
        (subject,), (table, field) = slot.subjects, scene.among(_readable(scene, slot))
        near: dict[Field | None, Any] = {}
        if subject.table is table and (own or field is not slot.field):
            near[None] = subject.id
        for name, each in slot.operation.takes.items():
            if isinstance(each, Link) and each.to is table:
                near[each] = subject.values.get(name)
        near = {via: record_id for via, record_id in near.items() if scene.exists(record_id)}
        if near and scene.names_once(table) and scene.draw.chance(0.75):
            source, via = None, scene.draw.choice(list(near))
        else:
            scene.aside, via = True, None
            source = pick(scene, Need(table, max(scene.level.links - 1, 0), unsaid=(field,), existing=True))
            scene.aside = False
        record = scene.record(table, source.value if source else near[via])
        return cls(table, field, slot.field, source, via, _convert(record[field.at], field, slot.field))

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        if self.source:
            record_id = yield from self.source.solve(desk)
        elif subject:
            record_id = subject.values[self.via.name] if self.via else subject.id
        desk.rely(Shown(record_id, self.field))
        return _convert((yield from desk.value(self.table, record_id, self.field)), self.field, self.target)


class Copied(Value):
    """A value that is copied from a record: "the room's nightly rate"."""

    name = "copied value"
    inline = False

    field: Field
    reading: Reading

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        return slot.droppable and bool(_readable(scene, slot))

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        reading, pool = Reading.draw(scene, slot), slot.field.pool
        if slot.field.ranked and (reading.value is None or not pool[0] <= reading.value <= pool[-1]):
            raise Misfit  # Such as a booking for a day that is past.
        return cls(slot.field, reading)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        return desk.worked_out(self.field, (yield from self.reading.solve(desk, subject)))


def _plausible(field: Quantity, value: float) -> bool:
    low, high = field.pool[0], field.pool[-1]
    return value == int(value) and low <= value <= high and (value != 0 or isinstance(field, Day))


class WorkedOut(Value):
    """A sum, a difference, a share or a date: `percent` of a reading, plus `sign` times a constant or another."""

    name = "worked-out value"
    inline = False

    field: Quantity
    reading: Reading
    percent: int = 100
    sign: int = 1
    other: Reading | int = 0

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        return slot.droppable and isinstance(slot.field, Quantity) and bool(_readable(scene, slot))

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        field: Any = slot.field
        draw, reading = scene.draw, Reading.draw(scene, slot, own=True)
        forms = ("share", "share", "constant", "constant", *["pair"] * field.additive)
        form = draw.choice(forms) if field.additive or isinstance(field, Money) else "constant"
        if form == "share":
            exact = [percent for percent in _SHARES if _plausible(field, reading.value * percent / 100)]
            return cls(field, reading, scene.among(exact))
        if form == "pair":
            other: Reading | int = Reading.draw(scene, slot)
        elif isinstance(field, Day):
            other = draw.choice(_DAYS)
        else:
            span = field.pool[-1] - field.pool[0]
            other = max(field.rounded(int(span * draw.uniform(0.03, 0.25))), field.pool.step)
        amount = other.value if isinstance(other, Reading) else other
        signs = [sign for sign in (1, -1) if _plausible(field, reading.value + sign * amount)]
        return cls(field, reading, 100, scene.among(signs), other)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        base = yield from self.reading.solve(desk, subject)
        other = self.other if isinstance(self.other, int) else (yield from self.other.solve(desk, subject))
        return desk.worked_out(self.field, int(base * self.percent // 100 + self.sign * other))


class Scaled(Value):
    """A field's own value, changed by a percentage to the nearest `unit` of cents. In a sweep, each has another."""

    name = "percentage change"
    inline = False

    table: Table
    field: Money
    change: int
    unit: int
    several: bool

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        table, field = slot.subjects[0].table, slot.field
        if not slot.droppable or not isinstance(field, Money) or slot.operation.adds_to(field):
            return False
        readable = table in scene.domain.visible and all(scene.exists(each.id) for each in slot.subjects)
        return readable and scene.names_once(table)

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        table: Any = slot.subjects[0].table
        field: Any = slot.field
        unit = 100 if field.pool[0] >= 2000 and scene.draw.chance(0.5) else 1
        return cls(table, field, scene.draw.choice(_CHANGES), unit, len(slot.subjects) > 1)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[int]:
        record_id = str(subject and subject.id)
        desk.rely(Shown(record_id, self.field))
        present = yield from desk.value(self.table, record_id, self.field)
        units, rest = divmod(present * (100 + self.change), 100 * self.unit)
        if rest == 50 * self.unit and not desk.ignored:
            raise Misfit  # People round a half in different ways.
        return desk.worked_out(self.field, int(units + (rest > 50 * self.unit)) * self.unit)


def _lookups(scene: Scene, slot: Slot) -> list[Lookup]:
    others = [each for each in scene.domain.lookups if each is not slot.operation]
    return [each for each in others if _alike(each.gives, slot.field)]


class LookedUp(Value):
    """A value that a lookup gives."""

    name = "lookup's result"
    inline = False

    field: Field
    lookup: Lookup
    arguments: Arguments

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        return slot.droppable and len(slot.subjects) == 1 and bool(_lookups(scene, slot))

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        lookup = scene.draw.choice(_lookups(scene, slot))
        if not (arguments := Arguments.draw(scene, lookup, plain=True)).complete():
            raise Misfit
        # What the lookup shares with the call, such as a kind of job, is the same in both.
        subject = slot.subjects[0]
        for name, term in arguments.terms.items():
            own, field = subject.table and subject.table.fields.get(name), lookup.takes[name]
            if isinstance(own, Choice | Text) and type(own) is type(field) and name not in lookup.optional:
                value = scene.facet(subject, Facet(None, own))
                term.value = value if value in field.pool else term.value
        return cls(slot.field, lookup, arguments)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        value = yield from desk.look_up(self.lookup, (yield from self.arguments.solve(desk)).values)
        return desk.worked_out(self.field, _convert(value, self.lookup.gives, self.field))
