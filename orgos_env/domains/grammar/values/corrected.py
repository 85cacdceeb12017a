"""A value that the request first gets wrong, and corrects at its end."""

from dataclasses import dataclass
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.arguments import argument_name
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Slot, Value
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.stated import Stated, new_value
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Link, Verb
from orgos_env.domains.model.quantities import Day
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.words import Flag


@dataclass(eq=False)
class Corrected(Value):
    name = "correction"
    weights = (0, 0, 0.6, 0.8, 0.8, 0.8)

    right: Stated
    wrong: Stated
    what: str
    step: int

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        once = cls.name not in scene.parts and not any(cls.name in shape for shape in scene.shapes)
        return once and not isinstance(slot.field, Link | Flag | Several)

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        right, wrong = (
            Stated(slot.field, new_value(scene, slot), isinstance(slot.operation, Verb)) for _ in range(2)
        )
        self = cls(right, wrong, argument_name(slot.operation, slot.field.name), scene.step)
        self.value = right.value
        scene.weigh("correction", self)
        return self

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        where = speech.place(self.step)
        frame = speech.pick(
            "Sorry, the {what} should be {right}, not {wrong}.",
            "Correction: I gave the {what} as {wrong}, but it should be {right}.",
            "Actually, I meant {right} for the {what}, not {wrong}.",
            "Oh, and I got the {what} wrong: it's {right} rather than {wrong}.",
        )
        right, wrong = self.right.words(speech), self.wrong.words(speech)
        speech.postscripts.append(frame.format(what=self.what + where, right=right, wrong=wrong))
        field = self.wrong.field
        return wrong if isinstance(field, Day) else self.wrong.words(speech, before, after)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        return (self.right if desk.heeds(self) else self.wrong).solve(desk)
