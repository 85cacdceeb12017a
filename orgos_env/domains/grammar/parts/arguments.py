"""The arguments of one call, and the values that a request simply states."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.core.parsing.arguments import NO_FILTER, NOTHING
from orgos_env.domains.grammar.condition import Misfit, Need, alive
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick, Slot, Term, Value, pick
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model import names
from orgos_env.domains.model.domain import Link, Lookup, Operation, Table, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.option import Options
from orgos_env.domains.model.populating import stated
from orgos_env.domains.model.quantities import Quantity
from orgos_env.domains.model.several import Tags
from orgos_env.domains.model.wording import SUBJECT, Wording
from orgos_env.domains.model.words import Choice, Flag

_TRIES = 8
_OPTIONS_SET = (0, 0, 0, 1, 1, 1, 1, 2, 2, 3)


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
        present = records[0][governor.at] if records and fixed is None else fixed
        governing = subject.values.get(governor.name, present)
    if table and table.label and field.spec.type == "email" and table.label.spec.type == "person":
        owner = records[0][table.label.at] if records else subject.values.get(table.label.name)
        if owner and len(slot.subjects) == 1:
            return names.address(owner).replace(".com", scene.draw.choice((".org", ".net")))
    adds = operation.adds_to(field)
    for _ in range(_TRIES):
        if table and field is table.label:
            value = scene.any(table, field)
        else:
            value = stated(field, scene.draw, scene.world.ids, governing)
        if adds and isinstance(field, Quantity):
            value = field.rounded(value) if field.rounded(value) > 0 else value
        if isinstance(value, str) and value in subject.values.values():
            continue  # Such as a rate from one currency to itself.
        if field.name in operation.optional and _as_if_left_out(operation, field, value):
            continue
        if adds and isinstance(field, Tags):
            if lacking := [tag for tag in value if all(tag not in record[field.at] for record in records)]:
                return tuple(lacking[:2])
        elif adds or not field.graded or all(record[field.at] != value for record in records):
            return value
    raise Misfit


class Stated(Value):
    """A value that the request gives."""

    name = "stated value"

    field: Field
    value: Any

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        return True

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Term:
        field = slot.field
        if not isinstance(field, Link):
            return cls(field, new_value(scene, slot))
        # "That terminal" will not do where a clause has two.
        tables = [each.to for each in slot.operation.takes.values() if isinstance(each, Link)]
        plain = slot.plain or len(slot.subjects) > 1 or tables.count(field.to) > 1
        depth = max(scene.level.links - bool(slot.subjects[0].id), 0)
        conditions = alive(field.to) if isinstance(slot.operation, Verb) else ()
        chosen = pick(scene, Need(field.to, depth, conditions, plain=plain))
        records = [scene.record(each.table, each.id) for each in slot.subjects if each.table and each.id]
        if any(chosen.value in taken for taken in (slot.subjects[0].values.values(), *records)):
            raise Misfit
        return chosen


def _wording(scene: Scene, operation: Operation, drops: bool) -> Wording:
    """With `drops`, it is if possible one that can do without a required value."""
    for _ in operation.says:
        wording = scene.wording(operation.says)
        if not drops or operation.required.keys() - wording.fixed:
            break
    return wording


def _can_state(operation: Operation, wording: Wording, name: str) -> bool:
    """A lookup's flag is worded to fit inside its sentence, as "by express courier" is, and fits no other."""
    return isinstance(operation, Verb) or name in wording.names or not isinstance(operation.takes[name], Flag)


def _options(scene: Scene, operation: Operation) -> Options:
    """Mostly one or two, and never all of several. A request may spell out a default, but for a flag's."""
    if not (offered := operation.options):
        return {}
    count = min(scene.draw.choice(_OPTIONS_SET), max(len(offered) - 1, 1))
    return {
        option: not option.default if isinstance(option.field, Flag) else option.field.stated(scene.draw)
        for option in scene.draw.sample(offered, count)
    }


@dataclass(eq=False)
class Arguments:
    """`wording` is the one of the domain's own that they fill. It decides which of them may be left out."""

    operation: Operation
    wording: Wording
    terms: dict[str, Term]
    options: Options = dataclasses.field(default_factory=dict)

    @classmethod
    def draw(
        cls,
        scene: Scene,
        operation: Operation,
        ids: Sequence[str | None] = (None,),
        plain: bool = False,
        wording: Wording | None = None,
    ) -> Self:
        """For the records with these ids. All but one or two of the values are simply stated."""
        draw, takes = scene.draw, operation.takes
        wanted = [] if plain else [kind for kind in scene.wanted if kind in Value.kinds]
        wording = wording or _wording(scene, operation, drops=bool(wanted))
        table = operation.table if isinstance(operation, Verb) else None
        alone = isinstance(operation, Verb) and not operation.sets and not operation.required
        names = [
            name
            for name, field in takes.items()
            if name not in operation.optional
            or name in wording.fixed
            or (field.graded and draw.chance(0.5 + 0.3 * alone) and _can_state(operation, wording, name))
        ]
        if any(ids):  # The records that led to the subject are dealt with before its values are said.
            scene.described = [each for each in scene.described if each is table]
        values: dict[str, Any] = {}
        subjects = [Subject(table, record_id, values) for record_id in ids]
        slots = [Slot(operation, takes[name], name not in wording.fixed, subjects, plain) for name in names]
        special = [] if plain else draw.shuffled(slot for slot in slots if slot.field.graded)
        if wanted:
            special.sort(key=lambda slot: not any(kind.fits(scene, slot) for kind in wanted))
        special = special[: max(len(wanted), 1 + scene.level.reaches("expert"))]
        # What the others may depend on comes first.
        slots.sort(
            key=lambda slot: (not isinstance(slot.field, Link), slot in special, bool(slot.field.governor))
        )
        terms = {}
        for slot in slots:
            kind = scene.choose(Value.kinds, slot) if slot in special else Stated
            term = terms[slot.field.name] = kind.draw(scene, slot)
            values[slot.field.name] = term.value
        return cls(operation, wording, terms, {} if plain else _options(scene, operation))

    @property
    def values(self) -> dict[str, Any]:
        """As they were drawn."""
        return {name: term.value for name, term in self.terms.items()}

    def picks(self) -> list[Pick]:
        return [term for term in self.terms.values() if isinstance(term, Pick)]

    def complete(self) -> bool:
        """Whether its wording holds every value, with no further sentence."""
        return self.graded() <= self.wording.shown(self.inline())

    def inline(self) -> set[str]:
        """The names of the placeholders that it can fill."""
        names = {name for name, term in self.terms.items() if term.inline}
        return {SUBJECT} | (names & (self.graded() | self.wording.fixed))

    def graded(self) -> set[str]:
        return {name for name in self.terms if self.operation.takes[name].graded}

    def solve(self, desk: Desk, table: Table | None = None, record_id: str | None = None) -> Calls[Subject]:
        values: dict[str, Any] = {}
        subject = Subject(table, record_id, values, self.options)
        for name, term in self.terms.items():
            values[name] = yield from term.solve(desk, subject)
        return subject
