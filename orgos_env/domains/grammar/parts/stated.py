"""Which value: those that a request simply states."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from orgos_env.core import Calls, names
from orgos_env.core.parsing.arguments import NO_FILTER, NOTHING
from orgos_env.domains.grammar.condition import Misfit, Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Slot, Term, Value, pick
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.condition import Condition
from orgos_env.domains.model.domain import Lookup, Operation, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.populating import stated
from orgos_env.domains.model.quantities import Count, Quantity
from orgos_env.domains.model.several import Several, Tags
from orgos_env.domains.model.table import Link
from orgos_env.domains.model.words import Choice, Flag

_TRIES = 8
_DEFAULT_SHARE, _ROUND_SHARE = 0.2, 0.7


def _as_if_left_out(operation: Operation, field: Field, value: Any) -> bool:
    """Whether it is the default, or a word that the parser takes for no value."""
    words = {str(each).casefold() for each in (value if isinstance(value, tuple) else [value])}
    unset = not isinstance(field, Choice | Tags) and not words.isdisjoint(NOTHING | NO_FILTER)
    return unset or (isinstance(operation, Lookup) and operation.defaults[field.name] == value)


def _wished(scene: Scene, field: Field, wishes: Sequence[Condition], governing: Any) -> Any:
    """A value that the occasion allows."""
    if isinstance(field, Tags):
        shunned = [each.value for each in wishes if each.test == "lacks"]
        wanted = [each.value for each in wishes if each.test == "has"] or field.stated(scene.draw)
        return field.gather([tag for tag in wanted if tag not in shunned]) or scene.among([])
    first, *others = wishes
    pool = [first.value] if first.test == "is" else first.side(field.pools.get(governing, field.pool), True)
    values = [value for value in pool if all(each.holds(value) for each in others)] if others else pool
    value = scene.among(values)
    # Wordings put a plural after the number.
    return 2 if isinstance(field, Count) and value in (0, 1) and 2 in values else value


def _as_asked(scene: Scene, field: Quantity, value: int, governing: Any) -> int:
    """Most who ask a question put a round figure in it."""
    even = field.rounded(value)
    is_sayable = even > 1 and even in field.pools.get(governing, field.pool)
    return even if is_sayable and scene.draw.chance(_ROUND_SHARE) else value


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
    wishes = [each.bound(partial(scene.facet, subject)) for each in slot.story.wishes(field)]
    for _ in range(_TRIES):
        if wishes:
            value = _wished(scene, field, wishes, governing)
        elif table and field is table.label:
            value = scene.any(table, field)
        else:
            value = stated(field, scene.draw, scene.world.ids, governing)
        if adds and isinstance(field, Quantity):
            even = field.rounded(value)
            value = even if even > 0 and all(each.holds(even) for each in wishes) else value
        elif isinstance(operation, Lookup) and isinstance(field, Quantity) and not slot.plain:
            value = _as_asked(scene, field, value, governing)
        if isinstance(value, str) and value in subject.values.values():
            continue  # Such as a rate from one currency to itself.
        if field.name in operation.optional and _as_if_left_out(operation, field, value):
            continue
        if adds and isinstance(field, Several) and not field.in_order:
            if lacking := [each for each in value if all(each not in record[field.at] for record in records)]:
                return tuple(lacking[:2])
        elif adds or not field.graded or all(record[field.at] != value for record in records):
            return value
    raise Misfit


def _spells_out_default(scene: Scene, slot: Slot, lookup: Lookup) -> bool:
    """Whoever asks does not know a lookup's defaults, and so sometimes gives one."""
    field = slot.field
    if not scene.wide or isinstance(field, Several) or field.governor:
        return False
    if isinstance(field, Flag):  # Or a model would learn to flip every flag that is mentioned.
        return field.name in lookup.defaults and bool(field.spec.words) and scene.draw.chance(0.5)
    default = lookup.defaults.get(field.name)
    is_sayable = default and not (isinstance(field, Count) and default == 1)  # A plural follows it.
    is_free = default not in slot.subjects[0].values.values()
    return bool(is_sayable) and is_free and scene.draw.chance(_DEFAULT_SHARE)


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
        if isinstance(slot.operation, Lookup) and _spells_out_default(scene, slot, slot.operation):
            return cls(field, slot.operation.defaults[field.name])
        if not isinstance(field, Link):
            return cls(field, new_value(scene, slot))
        # "That terminal" will not do where a clause has two.
        tables = [each.to for each in slot.operation.takes.values() if isinstance(each, Link)]
        plain = slot.plain or len(slot.subjects) > 1 or tables.count(field.to) > 1
        depth = max(scene.level.links - bool(slot.subjects[0].id), 0)
        if isinstance(slot.operation, Verb):
            chosen = pick(scene, slot.story.need_of(scene, field, depth, plain))
        else:
            chosen = pick(scene, Need(field.to, depth, plain=plain))
        records = [scene.record(each.table, each.id) for each in slot.subjects if each.table and each.id]
        if any(chosen.value in taken for taken in (slot.subjects[0].values.values(), *records)):
            raise Misfit
        return chosen


class Implied(Stated):
    """A value that goes without saying on its occasion."""

    inline = False

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        return desk.worked_out(self.field, self.value)
        yield
