"""Which value: those that a record or a lookup of the same `measure` gives, where no occasion says otherwise."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit, Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick, Slot, Value, pick
from orgos_env.domains.grammar.parts.arguments import Arguments
from orgos_env.domains.grammar.parts.computed import COPIED, LOOKED_UP, convert, plausible
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.solving.facts import Shown
from orgos_env.domains.model.domain import Domain, Lookup, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.table import Facet, Link, Table
from orgos_env.domains.model.words import Choice, Flag, Text


def _alike(one: Field, other: Field) -> bool:
    """Whether a value of one field makes sense in the other."""
    measure = one.spec.measure
    same = measure is not None and measure == other.spec.measure and type(one) is type(other)
    return one is other or (same and not isinstance(one, Link | Several))


def _is_free(slot: Slot) -> bool:
    """A verb with occasions has its values from those alone."""
    has_occasions = isinstance(slot.operation, Verb) and slot.operation.occasions
    return slot.droppable and len(slot.subjects) == 1 and not has_occasions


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
class Measurement:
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
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        (subject,), (table, field) = slot.subjects, scene.among(_sources(scene.domain, slot.field))
        near: dict[Field | None, Any] = {}
        if subject.table is table and field is not slot.field:
            near[None] = subject.id
        for name, each in slot.operation.takes.items():
            if isinstance(each, Link) and each.to is table:
                near[each] = subject.values.get(name)
        near = {via: record_id for via, record_id in near.items() if scene.exists(record_id)}
        if near and scene.names_once(table) and scene.draw.chance(0.75):
            source, via = None, scene.draw.choice(list(near))
        else:
            via = None
            source = pick(scene, Need(table, max(scene.level.links - 1, 0), unsaid=(field,), existing=True))
        record = scene.record(table, source.value if source else near[via])
        return cls(table, field, slot.field, source, via, convert(record[field.at], field, slot.field))

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        if self.source:
            record_id = yield from self.source.solve(desk)
        elif subject:
            record_id = subject.values[self.via.name] if self.via else subject.id
        desk.rely(Shown(record_id, self.field))
        return convert((yield from desk.value(self.table, record_id, self.field)), self.field, self.target)


class Copied(Value):
    """A value that is copied from a record: "the room's nightly rate"."""

    name = COPIED
    inline = False

    field: Field
    reading: Measurement

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        return _is_free(slot) and bool(_sources(scene.domain, slot.field))

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        reading, pool = Measurement.draw(scene, slot), slot.field.pool
        if slot.field.ranked and (reading.value is None or not pool[0] <= reading.value <= pool[-1]):
            raise Misfit  # Such as a booking for a day that is past.
        return cls(slot.field, reading)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        return desk.worked_out(self.field, (yield from self.reading.solve(desk, subject)))


def _lookups(scene: Scene, slot: Slot) -> list[Lookup]:
    others = [each for each in scene.domain.lookups if each is not slot.operation]
    return [each for each in others if _alike(each.gives, slot.field)]


class LookedUp(Value):
    """A value that a lookup gives."""

    name = LOOKED_UP
    inline = False

    field: Field
    lookup: Lookup
    arguments: Arguments

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        return _is_free(slot) and bool(_lookups(scene, slot))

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
                value = scene.facet(subject, Facet(own, given=not subject.id))
                term.value = value if value in field.pool else term.value
        return cls(slot.field, lookup, arguments)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        value = yield from desk.look_up(self.lookup, (yield from self.arguments.solve(desk)).values)
        return desk.worked_out(
            self.field, plausible(self.field, convert(value, self.lookup.gives, self.field))
        )
