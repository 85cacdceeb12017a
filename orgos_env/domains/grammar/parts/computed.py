"""Which value: those that an occasion works out, or takes from a lookup."""

from collections.abc import Mapping
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Slot, Term, Value
from orgos_env.domains.grammar.parts.stated import Stated
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.domain import Consultation, Lookup
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.formula import Formula, NoValue
from orgos_env.domains.model.quantities import Day, Quantity
from orgos_env.domains.model.table import Facet

COPIED, LOOKED_UP = "copied value", "lookup's result"


class WorkedOut(Value):
    """The value of a formula. Only an occasion brings one, since only its wording can say it."""

    name = "worked-out value"
    inline = False

    field: Field
    formula: Formula
    figures: Mapping[str, Any]
    value: Any = None

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        return False

    @classmethod
    def of(cls, scene: Scene, slot: Slot, formula: Formula) -> Self:
        self = cls(slot.field, formula, slot.story.figures)
        self.value = self._from({facet: scene.facet(slot.subjects[0], facet) for facet in formula.facets})
        return self

    def _from(self, known: Mapping[Facet, Any]) -> Any:
        try:
            return plausible(self.field, self.formula.solve(self.field, known, self.figures, exact=True))
        except NoValue:
            raise Misfit from None

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        known, subject = {}, subject or Subject(None, None, {})
        for facet in self.formula.facets:
            desk.rely(*(yield from desk.grounds(subject, facet)))
            known[facet] = yield from desk.facet(subject, facet)
        return desk.worked_out(self.field, self._from(known))


class Consulted(Value):
    """What a lookup gives for values that the request states, or that follow from the call."""

    inline = False

    field: Field
    lookup: Lookup
    terms: Mapping[str, Term]

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        values = {}
        for name, term in self.terms.items():
            values[name] = yield from term.solve(desk, subject)
        value = convert((yield from desk.look_up(self.lookup, values)), self.lookup.gives, self.field)
        return desk.worked_out(self.field, plausible(self.field, value))


def part_for(use: Formula | Consultation) -> str:
    """The name under which a difficulty lets it in."""
    return LOOKED_UP if isinstance(use, Consultation) else COPIED if use.copies else WorkedOut.name


def computed(scene: Scene, slot: Slot, use: Formula | Consultation) -> Term:
    """Where no wording of the occasion's tells how to come by it, the value is simply stated."""
    story = slot.story
    if isinstance(use, Formula):
        term = WorkedOut.of(scene, slot, use)
        return term if story.ask else Stated(slot.field, term.value)
    if not story.ask:
        return Stated.draw(scene, slot)
    if use.lookup not in scene.domain.lookups:
        raise Misfit
    takes, stated = use.lookup.takes, story.figures.keys() - story.occasion.figures.keys()
    terms: dict[str, Term] = {
        name: Stated(takes[name], story.figures[name]) for name in takes if name in stated
    }
    terms |= {name: WorkedOut(takes[name], formula, {}) for name, formula in use.passed.items()}
    return Consulted(slot.field, use.lookup, terms)


def convert(value: Any, source: Field, target: Field) -> Any:
    """A value of one field, as the other holds it."""
    if isinstance(source, Quantity) and isinstance(target, Quantity):
        whole, rest = divmod(value * target.scale, source.scale)
        return value * target.scale / source.scale if rest else whole
    if target.spec.type == "choice" and value not in target.pool:
        raise Misfit
    return value


def plausible(field: Field, value: Any) -> Any:
    """The value, unless it is far from any that the field is drawn with, as a booking for a past day is."""
    if isinstance(field, Quantity):
        ends = [end for pool in (field.pool, *field.pools.values()) for end in (pool[0], pool[-1])]
        low, high = (field.pool[0], max(ends)) if isinstance(field, Day) else (min(ends), max(ends))
        slack = 0 if isinstance(field, Day) else 0.5
        if not low - abs(low) * slack <= value <= high + abs(high) * slack:
            raise Misfit
    return value
