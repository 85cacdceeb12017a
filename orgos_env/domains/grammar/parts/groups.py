"""Which records: the ways to pick out several."""

from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit, Need
from orgos_env.domains.grammar.drawing.scene import LONG_ODDS, Scene
from orgos_env.domains.grammar.part import Group, Term
from orgos_env.domains.grammar.parts.description import Description, namings
from orgos_env.domains.grammar.program import PAGING, Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.condition import Condition, matching
from orgos_env.domains.model.table import PAGE, Naming

_MOST_IDS = 5


class ByIds(Group):
    """A few records, by their ids."""

    name = "by ids"

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return not need.existing and not need.naming

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        scene.mentions.append(need.table)
        fewest, most = scene.level.members
        # With no search to make, there is room for more of them.
        size = scene.draw.integer(fewest, max(most, min(scene.level.calls[1] - 1, _MOST_IDS)))
        return cls(need.table, [scene.take(need)[0] for _ in range(size)])


def _namings(scene: Scene, need: Need) -> list[Naming]:
    """A condition that the tool would enforce anyway carries no weight, so no phrase of the table's has one."""
    unsaid = (*need.unsaid, *(each.field for each in need.conditions))
    return namings(scene, need._replace(unsaid=unsaid), need.table.groups, several=True)


class AllMatching(Group):
    """All the records that fit a description, however many pages they lie on."""

    name = "all that match"

    description: Description

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return super().fits(scene, need) and not need.plain and bool(_namings(scene, need))

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        fewest, most = scene.level.tallied if need.existing else scene.level.members
        if need.existing:
            cap = max(len(scene.world.all(need.table.kind)) // 3, 3)
            fewest, most = min(fewest, cap), min(most, cap)
        # Under a rule, each record halves the chance of a guess, or else takes more calls.
        judged = scene.long_odds and any(kind.guessable for kind in scene.wanted)
        if any(kind.task == "policy" and not kind.guessable for kind in scene.wanted):
            most = max(min(most, scene.level.calls[1] // 3), fewest)
        size = scene.draw.integer(max(fewest, min(LONG_ODDS.bit_length(), most)) if judged else fewest, most)
        description, members = Description.draw(scene, need, scene.wording(_namings(scene, need)), size)
        description.surround(scene, need, members)
        ids = sorted(record[0] for record in members)
        later = matching(scene.world.all(need.table.kind), description.narrowing())[PAGE:]
        if later and not scene.level.paging:
            raise Misfit
        scene.require(PAGING, *[PAGING] * any(row[0] in ids for row in later))
        return cls(need.table, ids, description)

    def mentions(self) -> dict[str, Term]:
        return self.description.mentions()

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[list[str]]:
        return (yield from self.description.records(desk))


class AllBut(Group):
    """All the records that fit a description, but for one that is `spared`: by its `label`, or else by its id."""

    name = "all but an exception"

    whole: AllMatching
    spared: str
    label: Condition | None

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        once = not any(cls.name in shape for shape in scene.shapes)
        return once and scene.level.exceptions > 0 and not need.existing and AllMatching.fits(scene, need)

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        table, whole = need.table, AllMatching.draw(scene, need)
        spared = scene.draw.choice(whole.value)
        field = table.label
        label = Condition(field, "is", scene.record(table, spared)[field.at]) if field else None
        self = cls(table, [each for each in whole.value if each != spared], whole, spared, label)
        scene.require("exception", self)
        return self

    def mentions(self) -> dict[str, Term]:
        return self.whole.mentions()

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[list[str]]:
        ids, spared = (yield from self.whole.solve(desk)), []
        for each in ids if desk.heeds(self) else ():
            if (
                (yield from desk.test(Subject(self.table, each, {}), self.label))
                if self.label
                else each == self.spared
            ):
                spared.append(each)
        if len(spared) != 1 and not desk.ignored:
            raise Misfit
        return [each for each in ids if each not in spared]
