"""One lookup or two, whose results the requester sees, so that there is nothing to report."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.arguments import Arguments
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause
from orgos_env.domains.grammar.reports.lookup import answerable, question
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Lookup

_PAIR_SHARE = 0.2


@dataclass(eq=False)
class RunLookups(Clause):
    name = "lookup alone"
    weights = (0, 0, 0, 0, 0, 0)
    reports = True

    calls: list[tuple[Lookup, Arguments]]

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        lookups = scene.draw.choices(answerable(scene), 1 + scene.draw.chance(_PAIR_SHARE))
        calls = [(lookup, Arguments.draw(scene, lookup)) for lookup in lookups]
        if len(calls) > 1 and not all(arguments.complete() for _, arguments in calls):
            raise Misfit
        return cls(calls)

    def words(self, speech: Speech) -> None:
        first, *second = (arguments.words(speech) for _, arguments in self.calls)
        if speech.draw.chance(0.5):
            speech.inquire(first, question(self.calls[0][0], first))
        else:
            speech.order(f"{speech.pick('look up', 'find', 'check', 'find out', 'work out')} {first}")
        for phrase in second:
            speech.add(
                speech.pick("I also need to know {}.", "Also look up {}.", "And check {}, too.").format(
                    phrase
                )
            )

    def solve(self, desk: Desk) -> Calls[None]:
        for lookup, arguments in self.calls:
            yield from desk.show(lookup, (yield from arguments.solve(desk)).values)
        if len(set(desk.shown)) < len(desk.shown):
            raise Misfit
