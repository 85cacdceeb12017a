"""The one record that fits a description: "the parking charge on stay ST-4821"."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.description import Description
from orgos_env.domains.grammar.drawing.need import Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Table
from orgos_env.domains.model.field import Field


@dataclass(eq=False)
class ByConditions(Pick):
    name = "by conditions"
    weights = (0, 0, 4.0, 4.0, 4.0, 4.0)

    table: Table
    value: str
    description: Description

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return super().fits(scene, need) and need.table not in scene.mentions

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        description, members = Description.draw(scene, need, 1)
        description.surround(scene, need, members)
        return cls(need.table, members[0][0], description)

    def said(self) -> tuple[Field, ...]:
        return tuple(each.field for each in self.description.drawn())

    def lose(self, scene: Scene) -> Pick | None:
        failed = scene.draw.choice(self.description.drawn())
        scene.adjust(self.table, scene.record(self.table, self.value), failed, False)
        return self

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        phrase = self.description.words(speech, "the", many=False)
        return speech.introduce(phrase, self.table.noun) if after or len(phrase) > 75 else phrase

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[str]:
        return (yield from desk.one(self.table, (yield from self.description.solve(desk))))
