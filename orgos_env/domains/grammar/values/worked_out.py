"""A value that is worked out from others: a sum, a difference, a share or a date."""

from dataclasses import dataclass
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Slot, Value
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.values.reading import Reading, convert, sources
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.quantities import Day, Money, Quantity

_SHARES = (10, 20, 25, 40, 50, 60, 75, 80, 90, 110, 120, 125, 150)
_DAYS = {
    1: "the day",
    2: "two days",
    3: "three days",
    5: "five days",
    7: "a week",
    10: "ten days",
    14: "two weeks",
}


def _plausible(field: Quantity, value: float) -> bool:
    low, high = field.pool[0], field.pool[-1]
    return value == int(value) and low <= value <= high and (value != 0 or isinstance(field, Day))


@dataclass(eq=False)
class WorkedOut(Value):
    """`percent` of a reading, plus `sign` times a constant or a second reading."""

    name = "worked-out value"
    weights = (0, 0, 0, 3.5, 4, 5)
    inline = False

    field: Quantity
    reading: Reading
    percent: int = 100
    sign: int = 1
    other: Reading | int = 0

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        return slot.droppable and isinstance(slot.field, Quantity) and bool(sources(scene, slot))

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        field: Any = slot.field
        draw, reading = scene.draw, Reading.draw(scene, slot, own=True)
        form = (
            draw.choice(("share", "share", "constant", "constant", *["pair"] * field.additive))
            if field.additive or isinstance(field, Money)
            else "constant"
        )
        if form == "share":
            exact = [percent for percent in _SHARES if _plausible(field, reading.value * percent / 100)]
            return cls(field, reading, scene.among(exact))
        if form == "pair":
            other: Reading | int = Reading.draw(scene, slot)
        elif isinstance(field, Day):
            other = draw.choice(list(_DAYS))
        else:
            other = max(
                field.rounded(int((field.pool[-1] - field.pool[0]) * draw.uniform(0.03, 0.25))),
                field.pool.step,
            )
        amount = other.value if isinstance(other, Reading) else other
        signs = [sign for sign in (1, -1) if _plausible(field, reading.value + sign * amount)]
        return cls(field, reading, 100, scene.among(signs), other)

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        if isinstance(self.other, Reading):
            first, second = self.reading.words(speech, after="..."), self.other.words(speech)
            return f"{first} {'plus' if self.sign > 0 else 'minus'} {second}"
        base = self.reading.words(speech)
        if self.percent != 100:
            change = f"{abs(self.percent - 100)}% {'more' if self.percent > 100 else 'less'} than {base}"
            return change if self.percent >= 75 and speech.draw.chance(0.5) else f"{self.percent}% of {base}"
        if isinstance(self.field, Day):
            return f"{_DAYS[self.other]} {'after' if self.sign > 0 else 'before'} {base}"
        return (
            f"{self.field.speak(self.other, speech.today)} {'more' if self.sign > 0 else 'less'} than {base}"
        )

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        base = convert((yield from self.reading.solve(desk, subject)), self.reading.field, self.field)
        other = self.other
        if isinstance(other, Reading):
            other = convert((yield from other.solve(desk, subject)), other.field, self.field)
        return desk.worked_out(self.field, int(base * self.percent // 100 + self.sign * other))
