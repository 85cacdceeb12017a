"""All the records that fit a description, however many pages they lie on."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.description import Description
from orgos_env.domains.grammar.drawing.need import Need
from orgos_env.domains.grammar.drawing.scene import LONG_ODDS, Scene
from orgos_env.domains.grammar.part import Group
from orgos_env.domains.grammar.program import PAGING, Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Table


@dataclass(eq=False)
class AllMatching(Group):
    name = "all that match"
    weights = (0, 1, 3, 2, 1.5, 1)

    table: Table
    value: list[str]
    description: Description

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        fewest, most = scene.level.tallied if need.existing else scene.level.members
        if need.existing:
            fewest, most = (
                min(end, max(len(scene.world.all(need.table.kind)) // 3, 3)) for end in (fewest, most)
            )
        judged = scene.long_odds and any(
            kind.guessable for kind in scene.wanted
        )  # Then each record halves the chance of a guess.
        if any(
            kind.leads == "policy" and not kind.guessable for kind in scene.wanted
        ):  # It takes more calls for each.
            most = max(min(most, scene.level.calls[1] // 3), fewest)
        size = scene.draw.integer(max(fewest, min(LONG_ODDS.bit_length(), most)) if judged else fewest, most)
        long = scene.level.paging and need.table.rows > 20 and scene.draw.chance(0.5)
        # A condition that the tool would enforce anyway carries no weight.
        need = need._replace(unsaid=(*need.unsaid, *(each.field for each in need.conditions)))
        description, members = Description.draw(scene, need, size, long)
        description.surround(scene, need, members)
        if long:
            scene.weigh(PAGING, PAGING)
        return cls(need.table, sorted(record[0] for record in members), description)

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        if after or speech.draw.chance(0.3):
            speech.introduce(self.together(speech, "all the"), self.table.plural)
            return speech.pick("each of them", "every one of them", f"each of those {self.table.plural}")
        return self.description.words(speech, "every", many=False)

    def together(self, speech: Speech, determiner: str) -> str:
        return self.description.words(speech, determiner, many=True)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[list[str]]:
        ids = yield from desk.rows(self.table, (yield from self.description.solve(desk)))
        return ids
