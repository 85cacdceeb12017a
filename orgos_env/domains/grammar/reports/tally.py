"""Report on several records: how many they are, a total, or their ids."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.need import Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause, Group, group
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.solving.facts import Covered, Shown
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Link, Table
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Count
from orgos_env.domains.model.several import Several
from orgos_env.domains.spec import FieldSpec

_COUNT = FieldSpec(type="count", range=[0, 1])


def _group(scene: Scene, table: Table, *unsaid: Field) -> Group:
    return group(scene, Need(table, scene.depth, unsaid=unsaid, existing=True))


def _members(desk: Desk, records: Group) -> Calls[list[str]]:
    ids: list[str] = yield from records.solve(desk)
    if len(ids) < 2 and not desk.ignored:
        raise Misfit
    desk.rely(Covered(tuple(ids)))
    return ids


@dataclass(eq=False)
class TellCount(Clause):
    name = "report a count"
    weights = (0, 0.7, 2, 2, 2, 3)
    leads = "answer"
    reports = True

    records: Group
    field: Count

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        table = scene.among(scene.domain.visible)
        return cls(_group(scene, table), Count(table.plural, _COUNT, scene.domain.style))

    def words(self, speech: Speech) -> None:
        records = self.records.together(speech, "")
        speech.inquire(f"the number of {records}", f"How many {records} are there?" * ("'s " not in records))

    def solve(self, desk: Desk) -> Calls[None]:
        desk.report(self.field, len((yield from _members(desk, self.records))))


@dataclass(eq=False)
class TellTotal(Clause):
    name = "report a total"
    weights = (0, 0, 2, 2.5, 3, 30)
    leads = "answer"
    reports = True

    records: Group
    field: Field

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        table, field = scene.among(
            [(t, f) for t in scene.domain.visible for f in t.fields.values() if f.additive]
        )
        return cls(_group(scene, table, field), field)

    def words(self, speech: Speech) -> None:
        phrase = (
            f"the {speech.pick('total', 'combined', 'overall')} {self.field.title.removeprefix('total ')}"
        )
        phrase += f" {'across' if ' of ' in phrase else 'of'} {self.records.together(speech, 'all the')}"
        speech.inquire(phrase, f"What {self.field.be} {phrase}?")

    def solve(self, desk: Desk) -> Calls[None]:
        terms = []
        for record_id in (yield from _members(desk, self.records)):
            terms.append((yield from desk.value(self.records.table, record_id, self.field)))
            desk.rely(Shown(record_id, self.field))
        desk.report(self.field, sum(terms), terms)


@dataclass(eq=False)
class TellIds(Clause):
    name = "report ids"
    weights = (0, 0.5, 1.5, 1.5, 1.5, 3)
    leads = "answer"
    reports = True

    records: Group
    field: Several

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        table, style = scene.among(scene.domain.visible), scene.domain.style
        link = Link.of(table, style)
        return cls(_group(scene, table), Several("ids", link.spec, style).holding(link))

    def words(self, speech: Speech) -> None:
        phrase = f"the ids of {self.records.together(speech, 'all the')}"
        speech.inquire(phrase, f"What are {phrase}?")

    def solve(self, desk: Desk) -> Calls[None]:
        desk.report(self.field, tuple((yield from _members(desk, self.records))))
