"""Which value: those that a correction, the requester or the handbook gives."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Rule, Slot, Term, Value
from orgos_env.domains.grammar.parts.stated import Stated, new_value
from orgos_env.domains.grammar.program import Secret, Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.domain import Operation, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Quantity
from orgos_env.domains.model.senses import AGREED
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.table import Facet, Link
from orgos_env.domains.model.words import Flag, Name


class Corrected(Value):
    """A value that the request first gets wrong, and corrects at its end."""

    name = "correction"

    field: Field
    wrong: Any
    value: Any

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        once = cls.name not in scene.parts and not any(cls.name in shape for shape in scene.shapes)
        return once and not isinstance(slot.field, Link | Flag | Several | Name)

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        right, wrong = new_value(scene, slot), new_value(scene, slot)
        if right == wrong:
            raise Misfit
        self = cls(slot.field, wrong, right)
        scene.require("correction", self)
        return self

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        return self.value if desk.heeds(self) else self.wrong
        yield


class Asked(Value):
    """A value that the request leaves out, so the requester must be asked for it."""

    name = "asking back"
    task = "clarify"
    inline = False
    shared = True

    operation: Operation
    field: Field
    options: Sequence[Any]
    value: Any

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return any(scene.hard_to_guess(cls, [field]) for field in verb.droppable)

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        # Left out, an optional value or one with a table in the handbook would not be missing.
        ruled = any(_sets(rule, slot.field) for rule in scene.program.rules(slot.operation))
        required = slot.field.name not in slot.operation.optional
        return slot.droppable and required and not ruled and scene.hard_to_guess(cls, [slot.field])

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        field, term = slot.field, Stated.draw(scene, slot._replace(plain=True))
        options = [*scene.world.ids(field.to.kind)] if isinstance(field, Link) else field.pool
        self = cls(slot.operation, field, options, term.value)
        scene.keep(Secret(slot.operation.key(field), term, self))
        return self

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        told: Term = yield from desk.ask(self.operation.key(self.field))
        return desk.unforeseen((yield from told.solve(desk)), self.options)


class Tariff(Rule):
    """A table of a field's values, by those of a `key`."""

    order = 2

    verb: Verb
    field: Field
    key: Facet
    rows: Mapping[Any, Any]
    why: str

    def __post_init__(self) -> None:
        self.topic = f"standard:{self.field.title}"


def _sets(rule: Rule, field: Field) -> bool:
    return isinstance(rule, Tariff) and rule.field is field


def _rows(scene: Scene, slot: Slot, key: Facet) -> list[Any]:
    """A value for each of the key's. They follow the ranges that the file has for it, or else rise with its order."""
    field, cases = slot.field, key.field.pool
    if not isinstance(field, Quantity):
        return [new_value(scene, slot) for _ in cases]
    if field.governor is key.field:
        own = field.pools.get(scene.facet(slot.subjects[0], key), field.pool)
        place = bisect_left(own[:-1], new_value(scene, slot))
        pools = [field.pools.get(case, field.pool) for case in cases]
        values = [pool[place * len(pool) // len(own)] for pool in pools]  # Each as far up its own range.
    else:
        values = [new_value(scene, slot) for _ in cases]
        values = sorted(values) if key.field.spec.ordered else values
    return [field.rounded(each) if field.rounded(each) > 0 else each for each in values]


class Tabled(Value):
    """A value that a table in the handbook sets."""

    name = "handbook table"
    task = "policy"
    inline = False

    verb: Verb
    field: Field

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        fields = [] if verb in scene.verbs or scene.customer else [each.field for each in verb.standards]
        return any(scene.hard_to_guess(cls, [field]) for field in fields)

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        verb = slot.operation
        has_table = isinstance(verb, Verb) and any(each.field is slot.field for each in verb.standards)
        is_open = slot.droppable and not (slot.story.ask and AGREED.search(slot.story.ask.wording.text))
        return isinstance(verb, Verb) and has_table and is_open and cls.suits(scene, verb)

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        verb: Any = slot.operation
        own = [each for each in verb.standards if each.field is slot.field]
        field, key, why = scene.among(
            [each for each in own if scene.facet(slot.subjects[0], each.key) is not None]
        )

        def tariff() -> Tariff:
            values = _rows(scene, slot, key)
            if len(set(values)) == 1:
                raise Misfit
            return Tariff(verb, field, key, dict(zip(key.field.pool, values, strict=True)), why)

        scene.issue(verb, tariff(), tariff)
        return cls(verb, field)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        value = None
        for page in (yield from desk.pages(self.verb)):
            if _sets(page.rule, self.field) and subject:
                desk.rely(page)
                value = page.rule.rows[(yield from desk.facet(subject, page.rule.key))]
        return desk.unforeseen(value, self.field.pool)
