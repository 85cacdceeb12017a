"""A value that a table in the handbook sets."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.arguments import argument_name
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import (
    Slot,
    Value,
)
from orgos_env.domains.grammar.program import Page, Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.stated import new_value
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Facet, Verb
from orgos_env.domains.model.english import owning
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Day, Money, Quantity
from orgos_env.domains.model.several import Tags
from orgos_env.domains.model.words import Choice, Flag

_MOST_ROWS = 7
_FACT = re.compile(
    r"\b(reason|cause|weight|height|length|area|age|year|reading|result|score|rating|mileage|temperature|species|count)\b"
)
_SET_UNITS = ("%", "percent", "minutes", "hours", "days", "weeks", "months", "points", "GB", "GiB")


@cache
def _is_standard(field: Field) -> bool:
    """A handbook can set a price or a priority, but not what something weighs."""
    if not isinstance(field, Choice | Quantity | Tags) or isinstance(field, Day) or field.governor:
        return False
    likely = not _FACT.search(field.says) and (
        isinstance(field, Money) or field.spec.unit in (None, *_SET_UNITS)
    )
    return likely if field.spec.standard is None else field.spec.standard


@cache
def _keys(verb: Verb) -> list[Facet]:
    return [
        each
        for each in verb.facets
        if isinstance(each.field, Choice | Flag) and 1 < len(each.field.pool) <= _MOST_ROWS
    ]


@dataclass(eq=False)
class Tariff:
    """The table itself."""

    order = 2

    verb: Verb
    field: Field
    key: Facet
    rows: Mapping[Any, Any]

    def paragraph(self, speech: Speech) -> str:
        via, key = self.key
        owner = (
            f"the {self.verb.table.noun}" if via is None else f"the {owning(self.verb.table.noun)} {via.says}"
        )
        what = argument_name(self.verb, self.field.name)
        if isinstance(key, Flag):
            basis, cases = f"whether {owner} is marked as {key.says}", {True: "If so", False: "If not"}
        else:
            basis, cases = (
                f"the {key.says} of {owner}",
                {each: f'For "{key.speak(each, 0)}"' for each in key.pool},
            )
        rows = " ".join(f"{cases[case]}, use {speech.value(self.field, self.rows[case])}." for case in cases)
        return f"Where a request leaves the {what} to this handbook, it goes by {basis}. {rows}"

    def enforce(self, desk: Desk, subject: Subject, page: Page) -> Calls[None]:
        return
        yield


@dataclass(eq=False)
class Tabled(Value):
    name = "handbook table"
    weights = (0, 0, 0, 1.2, 1.8, 2)
    leads = "policy"
    inline = False

    verb: Verb
    field: Field

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        if verb in scene.verbs or not _keys(verb):
            return False
        return any(_is_standard(field) and scene.hard_to_guess(cls, [field]) for field in verb.droppable)

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        verb, field = slot.operation, slot.field
        required = field.name not in verb.optional
        return (
            isinstance(verb, Verb)
            and slot.droppable
            and _is_standard(field)
            and required
            and cls.suits(scene, verb)
        )

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        verb: Any = slot.operation
        field = slot.field
        key = scene.among([each for each in _keys(verb) if scene.facet(slot.subjects[0], each) is not None])

        def tariff() -> Tariff:
            values = [new_value(scene, slot) for _ in key.field.pool]
            if isinstance(field, Quantity):
                values = [field.rounded(each) if field.rounded(each) > 0 else each for each in values]
                values = sorted(values) if key.field.spec.ordered else values
            if len(set(values)) == 1:
                raise Misfit
            return Tariff(verb, field, key, dict(zip(key.field.pool, values, strict=True)))

        scene.issue(verb, f"Standard {field.title}", tariff(), tariff)
        return cls(verb, field)

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        amount = (
            self.verb.adds_to(self.field)
            and self.field.ranked
            and not self.field.title.startswith("number of ")
        )
        standard = f"the standard {'amount' if amount else self.field.title} from the handbook"
        return speech.pick("what the handbook gives", standard, "whatever the handbook sets")

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        value = None
        for page in (yield from desk.pages(self.verb)):
            if page.rule.field is self.field and subject:
                desk.rely(page)
                value = page.rule.rows[(yield from desk.facet(subject, page.rule.key))]
        return desk.unforeseen(value, self.field.pool)
