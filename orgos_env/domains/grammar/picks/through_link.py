"""The record that another one links to: "the guest for stay ST-4821"."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit, meets
from orgos_env.domains.grammar.drawing.need import Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick, pick
from orgos_env.domains.grammar.picks.by_id import ById
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Link, Table
from orgos_env.domains.model.english import owning


def _sources(scene: Scene, table: Table) -> list[tuple[Table, Link]]:
    return [(other, link) for other in scene.domain.visible for link in other.links if link.to is table]


@dataclass(eq=False)
class ThroughLink(Pick):
    """With `apart`, it may get a sentence of its own."""

    name = "through a link"
    weights = (0, 0, 2, 2.5, 3, 3)

    table: Table
    value: str
    source: Pick
    link: Link
    apart: bool

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return need.depth > 0 and not need.plain and bool(_sources(scene, need.table))

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        table, link = scene.draw.choice(_sources(scene, need.table))
        if table is not need.table:
            scene.mention(need.table)
        source = pick(scene, Need(table, need.depth - 1, unsaid=(link,), existing=True, anchors=need.anchors))
        if table is need.table:
            scene.mention(table, aside=True)
        apart = isinstance(source, ById | ThroughLink) and scene.mentions.count(need.table) == 1
        scene.described += [need.table] * apart
        record = scene.record(need.table, scene.record(table, source.value)[link.at])
        if record[0] in scene.held and not meets(record, need.conditions):
            raise Misfit
        scene.held.add(scene.conform(need.table, record, need.conditions)[0])
        return cls(need.table, record[0], source, link, apart)

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        source = self.source.words(speech, after="...")
        if source.startswith("the ") or source[-1].isdigit() or "'s " in source:
            joint = "for" if isinstance(self.source, ById) else "of"
            phrase = f"the {self.link.says} {joint} {source}"
            return speech.introduce(phrase, self.table.noun) if after and self.apart else phrase
        return f"{owning(source)} {self.link.says}"

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[str]:
        target: str = yield from desk.value(
            self.source.table, (yield from self.source.solve(desk)), self.link
        )
        return target
