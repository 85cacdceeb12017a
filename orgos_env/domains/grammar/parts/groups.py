"""Which records: the ways to pick out several."""

from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Condition, Need
from orgos_env.domains.grammar.drawing.scene import LONG_ODDS, Scene
from orgos_env.domains.grammar.part import Group
from orgos_env.domains.grammar.parts.description import Description
from orgos_env.domains.grammar.parts.layers import caught, is_caught, split
from orgos_env.domains.grammar.program import PAGING, Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.domain import Facet
from orgos_env.domains.model.quantities import Quantity
from orgos_env.domains.model.words import Choice, Flag


class ByIds(Group):
    """A few records, by their ids."""

    name = "by ids"

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return not need.existing

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        scene.mention(need.table)
        return cls(need.table, [scene.take(need)[0] for _ in range(scene.draw.integer(*scene.level.members))])


class AllMatching(Group):
    """All the records that fit a description, however many pages they lie on."""

    name = "all that match"

    description: Description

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
        long = scene.level.paging and need.table.rows > 20 and scene.draw.chance(0.5)
        # A condition that the tool would enforce anyway carries no weight.
        need = need._replace(unsaid=(*need.unsaid, *(each.field for each in need.conditions)))
        description, members = Description.draw(scene, need, size, long)
        description.surround(scene, need, members)
        if long:
            scene.require(PAGING, PAGING)
        return cls(need.table, sorted(record[0] for record in members), description)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[list[str]]:
        return (yield from desk.rows(self.table, (yield from self.description.solve(desk))))


class AllBut(Group):
    """All the records that fit a description, but for an exception."""

    name = "all but an exception"

    whole: AllMatching
    layers: list[Condition]

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return super().fits(scene, need) and scene.level.exceptions > 0

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        table, whole = need.table, AllMatching.draw(scene, need)
        used = [condition.field for condition in whole.description.drawn()]
        facets = [Facet(None, field) for field in table.columns]
        if scene.level.reaches("expert"):
            links = [link for link in table.links if link.listed and link not in used]
            facets += [Facet(link, field) for link in links for field in link.to.columns]
        facets = [
            facet
            for facet in facets
            if isinstance(facet.field, Choice | Flag | Quantity)
            and (facet.via or facet.field not in (*used, *need.unsaid))
        ]
        subjects = [Subject(table, each, {}) for each in whole.value]
        layers = split(scene, subjects, facets, scene.level.exceptions, rule=False)
        scene.require("exception", *layers)
        # A near miss that the exception leaves out anyway would be no trap.
        for rival in () if layers[0].via else scene.rivals.get(whole.value[0], ()):
            scene.adjust(table, scene.record(table, rival), layers[0], False)
        kept = [str(each.id) for each in subjects if not is_caught(scene, each, layers)]
        return cls(table, kept, whole, layers)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[list[str]]:
        kept = []
        for each in (yield from self.whole.solve(desk)):
            if not (yield from caught(desk, Subject(self.table, each, {}), self.layers)):
                kept.append(each)
        return kept
