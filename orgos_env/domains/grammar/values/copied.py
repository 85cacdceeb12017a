"""A value that is copied from a record: "the room's nightly rate"."""

from dataclasses import dataclass
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Slot, Value
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.values.reading import Reading, convert, sources
from orgos_env.domains.grammar.wording.speech import SAME_AS, Speech
from orgos_env.domains.model.field import Field


@dataclass(eq=False)
class Copied(Value):
    name = "copied value"
    weights = (0, 0, 2, 2, 2, 2)
    inline = False

    field: Field
    reading: Reading
    added: bool

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        return slot.droppable and bool(sources(scene, slot))

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        reading, pool = Reading.draw(scene, slot), slot.field.pool
        if slot.field.ranked and (reading.value is None or not pool[0] <= reading.value <= pool[-1]):
            raise Misfit  # Such as a booking for a day that is past.
        return cls(slot.field, reading, slot.operation.adds_to(slot.field))

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        source = self.reading.source
        if source and self.reading.field.title == self.field.title and not self.added:
            return SAME_AS + source.words(speech)
        return self.reading.words(speech)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        value = yield from self.reading.solve(desk, subject)
        return desk.worked_out(self.field, convert(value, self.reading.field, self.field))
