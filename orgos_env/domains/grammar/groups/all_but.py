"""All the records that fit a description, but for an exception."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Condition
from orgos_env.domains.grammar.drawing.need import Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.groups.all_matching import AllMatching
from orgos_env.domains.grammar.layers import caught, split
from orgos_env.domains.grammar.part import Group
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.conditions import described, statement
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Facet, Table
from orgos_env.domains.model.quantities import Quantity
from orgos_env.domains.model.words import Choice, Flag


@dataclass(eq=False)
class AllBut(Group):
    name = "all but an exception"
    weights = (0, 0, 1, 2, 2.5, 8)

    table: Table
    value: list[str]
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
        if scene.rung > 3:
            links = [link for link in table.links if link.listed and link not in used]
            facets += [Facet(link, field) for link in links for field in link.to.columns]
        facets = [
            facet
            for facet in facets
            if isinstance(facet.field, Choice | Flag | Quantity)
            and (facet.via or facet.field not in (*used, *need.unsaid))
        ]
        layers = split(
            scene,
            [Subject(table, each, {}) for each in whole.value],
            facets,
            scene.level.exceptions,
            rule=False,
        )
        scene.weigh("exception", *layers)
        # A near miss that the exception leaves out anyway would be no trap.
        for rival in () if layers[0].via else scene.rivals.get(whole.value[0], ()):
            scene.adjust(table, scene.record(table, rival), layers[0], False)

        def left_out(subject: Subject) -> bool:
            holding = takewhile(
                lambda each: each.holds(scene.facet(subject, Facet(each.via, each.field))), layers
            )
            return len([*holding]) % 2 == 1

        kept = [each for each in whole.value if not left_out(Subject(table, each, {}))]
        return cls(table, kept, whole, layers)

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        self._introduce(speech)
        return speech.pick("each of the rest", "each of the others", f"every remaining {self.table.noun}")

    def together(self, speech: Speech, determiner: str) -> str:
        self._introduce(speech)
        return f"{determiner} remaining {self.table.plural}".strip()

    def _introduce(self, speech: Speech) -> None:
        speech.introduce(self.whole.together(speech, "all the"), self.table.plural)
        first, *second = self.layers
        verb = speech.pick("Leave out", "Skip", "Ignore", "Exclude")
        unless = "".join(f", unless {statement(speech, layer, f'the {self.table.noun}')}" for layer in second)
        speech.preface(f"{verb} any {described(speech, self.table, [first], False)}{unless}.")

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[list[str]]:
        kept = []
        for each in (yield from self.whole.solve(desk)):
            if not (yield from caught(desk, Subject(self.table, each, {}), self.layers)):
                kept.append(each)
        return kept
