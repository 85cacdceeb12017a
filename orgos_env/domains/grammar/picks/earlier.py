"""The record that an earlier clause made or found."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit, meets
from orgos_env.domains.grammar.drawing.need import Need, ready_for
from orgos_env.domains.grammar.drawing.scene import Export, Scene
from orgos_env.domains.grammar.part import Pick
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk, Skipped
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Link, Table, Verb


def _exports(scene: Scene, need: Need) -> list[Export]:
    fitting = [
        each for each in scene.exports if each.table is need.table and not (each.made and need.existing)
    ]
    fitting = [each for each in fitting if set(each.said).isdisjoint(need.unsaid)]
    return [each for each in fitting if meets(scene.later.get(each.table.kind, each.id), need.conditions)]


@dataclass(eq=False)
class Earlier(Pick):
    name = "earlier step"
    weights = (0, 0, 1, 3, 5, 12)
    leads = "chain"
    follows = True

    table: Table
    value: str
    step: int
    made: bool

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        tables = [field.to for field in verb.takes.values() if isinstance(field, Link)]
        tables = (
            [] if verb.table in tables and not verb.creates else [t for t in tables if tables.count(t) == 1]
        )
        needs = [Need(table) for table in tables] + [Need(verb.table, 0, ready_for(verb))] * (
            not verb.creates
        )
        return any(_exports(scene, need) for need in needs)

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return not need.plain and need.table not in scene.mentions and bool(_exports(scene, need))

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        return cls.of(scene, scene.draw.choice(_exports(scene, need)))

    @classmethod
    def of(cls, scene: Scene, export: Export) -> Self:
        scene.mention(export.table, described=True)
        scene.use(cls)
        return cls(export.table, export.id, export.step, export.made)

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        noun = f"new {self.table.noun}" if self.made else self.table.noun
        if speech.numbered:
            return f"the {noun} from step {self.step + 1}"
        return f"the {noun}" if self.made else f"that same {noun}"

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[str]:
        if self.step in desk.results:
            return desk.results[self.step]
        # A record that was found, and then could not be changed, may or may not count as a dependency.
        if not self.made and desk.blocked and desk.blocked.reason != "not_found":
            raise Misfit
        raise Skipped
        yield
