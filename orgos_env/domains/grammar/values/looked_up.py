"""A value that a lookup gives."""

from dataclasses import dataclass
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.arguments import Arguments
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Slot, Value
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.values.reading import alike, convert
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Facet, Lookup
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Day
from orgos_env.domains.model.words import Choice, Text


def _lookups(scene: Scene, slot: Slot) -> list[Lookup]:
    return [
        each for each in scene.domain.lookups if each is not slot.operation and alike(each.gives, slot.field)
    ]


@dataclass(eq=False)
class LookedUp(Value):
    name = "lookup's result"
    weights = (0, 0, 3, 3, 3, 3)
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
        for name, term in arguments.terms.items():
            own = slot.subjects[0].table.fields.get(name) if slot.subjects[0].table else None
            if (
                own
                and isinstance(own, Choice | Text)
                and type(own) is type(lookup.takes[name])
                and name not in lookup.optional
            ):
                value = scene.facet(slot.subjects[0], Facet(None, own))
                term.value = value if value in lookup.takes[name].pool else term.value
        return cls(slot.field, lookup, arguments)

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        phrase = self.arguments.words(speech)
        if phrase.startswith("the "):
            return phrase
        speech.preface(f"{speech.pick('Find out', 'Check', 'Look up')} {phrase}.")
        return (
            "that date"
            if isinstance(self.field, Day)
            else "that figure"
            if self.field.ranked
            else "the result"
        )

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        value = yield from desk.look_up(self.lookup, (yield from self.arguments.solve(desk)).values)
        return desk.worked_out(self.field, convert(value, self.lookup.gives, self.field))
