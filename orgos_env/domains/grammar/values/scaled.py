"""A field's own value, raised or lowered by a percentage and rounded. In a sweep, each record comes to another."""

from dataclasses import dataclass
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Slot, Value
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.solving.facts import Shown
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Table
from orgos_env.domains.model.english import owning
from orgos_env.domains.model.quantities import Money

_CHANGES = (-35, -22, -18, -15, -12, -8, -6, 4, 7, 9, 12, 15, 17, 24)
_UNITS = {1: "cent", 100: "dollar"}


@dataclass(eq=False)
class Scaled(Value):
    """It is rounded to the nearest `unit` of cents."""

    name = "percentage change"
    weights = (0, 0, 0, 1, 2.5, 9)
    inline = False

    table: Table
    field: Money
    change: int
    unit: int
    several: bool

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        table, field = slot.subjects[0].table, slot.field
        readable = table in scene.domain.visible and all(scene.exists(each.id) for each in slot.subjects)
        alone = table is not None and scene.mentions.count(table) == 1
        return (
            slot.droppable
            and isinstance(field, Money)
            and readable
            and alone
            and not slot.operation.adds_to(field)
        )

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        table: Any = slot.subjects[0].table
        field: Any = slot.field
        unit = 100 if field.pool[0] >= 2000 and scene.draw.chance(0.5) else 1
        return cls(table, field, scene.draw.choice(_CHANGES), unit, len(slot.subjects) > 1)

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        whose = f"{'each' if self.several else 'the'} {owning(self.table.noun)}"
        change = f"{abs(self.change)}% {'more' if self.change > 0 else 'less'}"
        return f"{change} than {whose} current {self.field.title}, to the nearest {_UNITS[self.unit]}"

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[int]:
        record_id = str(subject and subject.id)
        desk.rely(Shown(record_id, self.field))
        units, rest = divmod(
            (yield from desk.value(self.table, record_id, self.field)) * (100 + self.change), 100 * self.unit
        )
        if rest == 50 * self.unit and not desk.ignored:
            raise Misfit  # People round a half in different ways.
        return desk.worked_out(self.field, int(units + (rest > 50 * self.unit)) * self.unit)
