"""Report the total, the highest or the lowest of several lookups."""

from dataclasses import dataclass
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.arguments import Arguments
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Lookup
from orgos_env.domains.model.quantities import Day

_WAYS = {"total": sum, "highest": max, "lowest": min}


def _numeric(scene: Scene) -> list[Lookup]:
    return [
        each
        for each in scene.domain.lookups
        if each.takes and each.gives.ranked and not isinstance(each.gives, Day)
    ]


@dataclass(eq=False)
class TellLookups(Clause):
    name = "combine lookups"
    weights = (0, 0.5, 1.5, 0.7, 0.5, 0.5)
    leads = "answer"
    reports = True

    lookup: Lookup
    calls: list[Arguments]
    way: str

    @classmethod
    def has_material(cls, scene: Scene) -> bool:
        return bool(_numeric(scene))

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        lookup = scene.among(_numeric(scene))
        wording, count = scene.wording(lookup.says), 3 if scene.roundabout else scene.draw.integer(2, 3)
        calls = [Arguments.draw(scene, lookup, plain=True, wording=wording) for _ in range(count)]
        distinct = {ascii(sorted((name, term.value) for name, term in each.terms.items())) for each in calls}
        if len(distinct) < len(calls) or not all(each.complete() for each in calls):
            raise Misfit
        return cls(lookup, calls, scene.draw.choice(list(_WAYS)[not lookup.gives.additive :]))

    def words(self, speech: Speech) -> None:
        *firsts, last = (each.words(speech) for each in self.calls)
        joint = "; and" if len(firsts) > 1 else ", and also"
        speech.preface(f"{speech.pick('Look up', 'Find out', 'Check')} {'; '.join(firsts)}{joint} {last}.")
        way = self.way.replace("est", "er") if len(self.calls) == 2 else self.way
        speech.inquire(f"the {way} of the {'two' if len(self.calls) == 2 else 'three'} figures")

    def solve(self, desk: Desk) -> Calls[None]:
        values = []
        for arguments in self.calls:
            values.append((yield from desk.look_up(self.lookup, (yield from arguments.solve(desk)).values)))
        combine: Any = _WAYS[self.way]
        desk.report(self.lookup.gives, combine(values), values if combine is sum else ())
