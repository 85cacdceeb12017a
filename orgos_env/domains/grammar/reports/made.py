"""Report the id of what an earlier clause made."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause
from orgos_env.domains.grammar.picks.earlier import Earlier
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Link, Verb


@dataclass(eq=False)
class TellMade(Clause):
    name = "report a new id"
    weights = (0, 1, 3, 3, 2, 1)
    leads = "chain"
    follows = True
    reports = True

    record: Earlier
    field: Link

    @classmethod
    def follows_on(cls, scene: Scene, verb: Verb) -> bool:
        """Where two clauses are all that there is room for, the first must take enough calls by itself."""
        short = scene.level.clauses[1] <= 2 and scene.level.calls[0] > 3
        return verb.creates and not (
            short and not any(isinstance(field, Link) for field in verb.takes.values())
        )

    @classmethod
    def has_material(cls, scene: Scene) -> bool:
        return any(verb.creates for verb in scene.domain.requestable)

    @classmethod
    def fits(cls, scene: Scene, reports: bool) -> bool:
        return reports and any(export.made for export in scene.exports)

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        export = scene.among([export for export in scene.exports if export.made])
        return cls(
            Earlier.of(scene, export),
            Link.of(export.table, scene.domain.style),
        )

    def words(self, speech: Speech) -> None:
        speech.inquire(f"the id of {self.record.words(speech)}")

    def solve(self, desk: Desk) -> Calls[None]:
        desk.report(self.field, (yield from self.record.solve(desk)))
