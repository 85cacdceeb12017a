"""A few records, by their ids."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.drawing.need import Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Group
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Table
from orgos_env.domains.model.english import listed


@dataclass(eq=False)
class ByIds(Group):
    name = "by ids"
    weights = (1, 0.2, 0, 0, 0, 0)

    table: Table
    value: list[str]

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return not need.existing

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        scene.mention(need.table)
        return cls(need.table, [scene.take(need)[0] for _ in range(scene.draw.integer(*scene.level.members))])

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        return f"each of {listed(self.value)}" if after else self.together(speech, "")

    def together(self, speech: Speech, determiner: str) -> str:
        return f"{self.table.plural} {listed(self.value)}"

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[list[str]]:
        return self.value
        yield
