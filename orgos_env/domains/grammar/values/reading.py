"""Reading a value off a record, for the parts that copy it or work with it."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.need import Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick, Slot, Term, pick
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.solving.facts import Shown
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Domain, Link, Table
from orgos_env.domains.model.english import owning
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Quantity
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.words import Choice, Flag


def alike(one: Field, other: Field) -> bool:
    """Whether a value of one field makes sense in the other."""
    measure = one.spec.measure
    same = measure is not None and measure == other.spec.measure and type(one) is type(other)
    return one is other or (same and not isinstance(one, Link | Several))


def convert(value: Any, source: Field, target: Field) -> Any:
    """A value of one field, as the other holds it."""
    if isinstance(source, Quantity) and isinstance(target, Quantity):
        return (
            value * target.scale / source.scale
            if value * target.scale % source.scale
            else value * target.scale // source.scale
        )
    if isinstance(target, Choice) and value not in target.pool:
        raise Misfit
    return value


def sources(scene: Scene, slot: Slot) -> list[tuple[Table, Field]]:
    return [] if len(slot.subjects) > 1 else _sources(scene.domain, slot.field)


@cache
def _sources(domain: Domain, field: Field) -> list[tuple[Table, Field]]:
    if isinstance(field, Link | Several | Flag) or field.spec.type in ("email", "person"):
        return []
    return [
        (table, other)
        for table in domain.visible
        for other in table.fields.values()
        if alike(field, other) and not (other is field and field is table.label)
    ]


@dataclass(eq=False)
class Reading(Term):
    """A field of a record: one that is picked, the call's own, or one that the argument `via` names."""

    table: Table
    field: Field
    source: Pick | None
    via: Field | None = None

    @classmethod
    def draw(cls, scene: Scene, slot: Slot, own: bool = False) -> Self:
        """With `own`, it may be the present value of the very field that is to change."""
        (subject,), (table, field) = slot.subjects, scene.among(sources(scene, slot))
        near: dict[Field | None, Any] = (
            {None: subject.id} if subject.table is table and (own or field is not slot.field) else {}
        )
        near |= {
            each: subject.values.get(name)
            for name, each in slot.operation.takes.items()
            if isinstance(each, Link) and each.to is table
        }
        near = {via: record_id for via, record_id in near.items() if scene.exists(record_id)}
        if near and scene.mentions.count(table) == 1 and scene.draw.chance(0.75):
            self = cls(table, field, None, via := scene.draw.choice(list(near)))
            record_id = near[via]
        else:
            scene.aside = True
            source = pick(scene, Need(table, max(scene.level.links - 1, 0), unsaid=(field,), existing=True))
            scene.aside = False
            self, record_id = cls(table, field, source), source.value
        self.value = convert(scene.record(table, record_id)[field.at], field, slot.field)
        return self

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        if self.source:
            return attribute(self.field, self.source.words(speech, after=after))
        return f"the {owning(self.via.says) if self.via else owning(self.table.noun) + ' current'} {self.field.title}"

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        if self.source:
            record_id = yield from self.source.solve(desk)
        elif subject:
            record_id = subject.values[self.via.name] if self.via else subject.id
        desk.rely(Shown(record_id, self.field))
        return (yield from desk.value(self.table, record_id, self.field))


def attribute(field: Field, owner: str) -> str:
    if owner.startswith("the ") or owner[-1].isdigit() or "'s " in owner or " of " in field.title:
        return f"the {field.title} {'for' if ' of ' in field.title else 'of'} {owner}"
    return f"{owning(owner)} {field.title}"
