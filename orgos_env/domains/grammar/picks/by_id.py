"""A record by its id: "stay ST-4821"."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.drawing.need import Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Table


@dataclass(eq=False)
class ById(Pick):
    name = "by id"
    linking = False
    weights = (1, 0.6, 1, 0.7, 0.4, 0.2)

    table: Table
    value: str

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return True

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        scene.mention(need.table)
        return cls(need.table, scene.take(need)[0])

    def lose(self, scene: Scene) -> Pick:
        return ById(self.table, scene.world.new_id(self.table.kind, scene.draw))

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        named = before.endswith(f"{self.table.noun} ") or speech.draw.chance(0.2)
        return self.value if named else f"{self.table.noun} {self.value}"

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[str]:
        return self.value
        yield
