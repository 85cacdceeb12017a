"""A value that the request gives."""

from dataclasses import dataclass
from typing import Any

from orgos_env.core import Calls
from orgos_env.core.parsing.arguments import NO_FILTER, NOTHING
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.need import Need, alive
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Slot, Term, Value, pick
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model import names
from orgos_env.domains.model.domain import Link, Lookup, Operation, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Quantity
from orgos_env.domains.model.several import Tags
from orgos_env.domains.model.words import Choice

_TRIES = 8


def _as_if_left_out(operation: Operation, field: Field, value: Any) -> bool:
    """Whether it is the default, or a word that the parser takes for no value."""
    words = {str(each).casefold() for each in (value if isinstance(value, tuple) else [value])}
    unset = not isinstance(field, Choice | Tags) and not words.isdisjoint(NOTHING | NO_FILTER)
    return unset or (isinstance(operation, Lookup) and operation.defaults[field.name] == value)


def new_value(scene: Scene, slot: Slot) -> Any:
    """A value for an argument that would change each record."""
    operation, field, subject = slot.operation, slot.field, slot.subjects[0]
    table, governor = subject.table, field.governor
    records = [scene.record(table, each.id) for each in slot.subjects if table and each.id]
    governing = None
    if governor:
        fixed = operation.sets.get(governor) if isinstance(operation, Verb) else governor.spec.default
        governing = subject.values.get(
            governor.name, records[0][governor.at] if records and fixed is None else fixed
        )
    if table and table.label and field.spec.type == "email" and table.label.spec.type == "person":
        owner = records[0][table.label.at] if records else subject.values.get(table.label.name)
        if owner and len(slot.subjects) == 1:
            return names.address(owner).replace(".com", scene.draw.choice((".org", ".net")))
    adds = operation.adds_to(field)
    for _ in range(_TRIES):
        value = (
            scene.any(table, field) if table and field is table.label else field.stated(scene.draw, governing)
        )
        if adds and isinstance(field, Quantity):
            value = field.rounded(value) if field.rounded(value) > 0 else value
        if isinstance(value, str) and value in subject.values.values():
            continue  # Such as a rate from one currency to itself.
        if field.name in operation.optional and _as_if_left_out(operation, field, value):
            continue
        if adds and isinstance(field, Tags):
            if value := tuple(tag for tag in value if all(tag not in record[field.at] for record in records))[
                :2
            ]:
                return value
        elif adds or not field.graded or all(record[field.at] != value for record in records):
            return value
    raise Misfit


@dataclass(eq=False)
class Stated(Value):
    """`quoted` is unset for a lookup, whose phrases are part of the sentence."""

    name = "stated value"
    weights = (1, 1, 6, 3, 2, 1.2)

    field: Field
    value: Any
    quoted: bool = True

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        return True

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Term:
        field = slot.field
        if not isinstance(field, Link):
            return cls(field, new_value(scene, slot), isinstance(slot.operation, Verb))
        # "That terminal" will not do where a clause has two.
        twins = [
            each for each in slot.operation.takes.values() if isinstance(each, Link) and each.to is field.to
        ]
        plain = slot.plain or len(slot.subjects) > 1 or len(twins) > 1
        chosen = pick(
            scene,
            Need(
                field.to,
                max(scene.level.links - 1, 0) if slot.subjects[0].id else scene.level.links,
                alive(field.to) if isinstance(slot.operation, Verb) else (),
                plain=plain,
            ),
        )
        if chosen.value in slot.subjects[0].values.values() or any(
            each.id and each.table and chosen.value in scene.record(each.table, each.id)
            for each in slot.subjects
        ):
            raise Misfit
        return chosen

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        return speech.value(self.field, self.value, before, after, self.quoted or not before)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        return self.value
        yield
