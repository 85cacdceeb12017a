"""The oldest or largest of several records."""

import re
from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.description import Description
from orgos_env.domains.grammar.drawing.need import Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Table
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Count, Day


def _rankings(need: Need) -> list[Field]:
    return [field for field in need.table.columns if field.ranked and field not in need.unsaid]


def _ends(field: Field) -> tuple[str, str]:
    if isinstance(field, Day) or re.search(r"\byear$", field.says):
        return "earliest", "latest"
    if isinstance(field, Count) and field.counts:
        return "fewest", "most"
    if re.search(r"(length|duration|distance|time|term)$", field.says):
        return "shortest", "longest"
    sized = re.search(r"(area|size|volume|capacity|amount|quantity|budget|width|diameter)$", field.says)
    return ("smallest", "largest") if sized else ("lowest", "highest")


@dataclass(eq=False)
class Extreme(Pick):
    name = "oldest or largest"
    weights = (0, 0, 1, 1.5, 2, 2.5)

    table: Table
    value: str
    description: Description
    field: Field
    highest: bool

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return super().fits(scene, need) and need.table not in scene.mentions and bool(_rankings(need))

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        field, highest = scene.draw.choice(_rankings(need)), scene.draw.chance(0.55)
        need = need._replace(unsaid=(*need.unsaid, field))
        description, members = Description.draw(scene, need, scene.draw.integer(4, 6))
        members.sort(key=lambda record: record[field.at], reverse=highest)
        # The best few each fail one condition, so that no condition can be ignored.
        conditions = description.drawn()
        for record, failed in zip(members, conditions, strict=False):
            scene.adjust(need.table, record, failed, False)
        if len(members) < len(conditions) + 2:
            raise Misfit
        best = members[len(conditions)]
        scene.rivals[best[0]] = [record[0] for record in members if record is not best]
        description.shorten(scene)
        return cls(need.table, best[0], description, field, highest)

    def said(self) -> tuple[Field, ...]:
        return tuple(each.field for each in self.description.drawn())

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        field, records = self.field, self.description.words(speech, "the", many=True)
        frame = speech.pick(
            "Of {}, take the one with {}.",
            "Among {}, find the one with {}.",
            "Look at {}, and pick the one with {}.",
        )
        speech.preface(frame.format(records, f"the {_ends(field)[self.highest]} {field.says}"))
        return f"that {self.table.noun}"

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[str]:
        values = {}
        for record_id in (yield from desk.rows(self.table, (yield from self.description.solve(desk)))):
            values[record_id] = yield from desk.value(self.table, record_id, self.field)
        if not values:
            raise Misfit
        best = (max if self.highest else min)(values.values())
        return desk.only([record_id for record_id, value in values.items() if value == best])
