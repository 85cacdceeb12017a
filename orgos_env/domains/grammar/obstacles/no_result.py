"""A lookup has no result for these values."""

from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause, Obstacle
from orgos_env.domains.grammar.reports.lookup import TellLookup
from orgos_env.domains.grammar.reports.lookups import TellLookups
from orgos_env.domains.model.effects import inputs


class NoResult(Obstacle):
    name = "no result"
    weights = (1, 1, 1, 1, 1, 1)

    @classmethod
    def fits(cls, scene: Scene, clause: Clause) -> bool:
        return isinstance(clause, TellLookup | TellLookups)

    @classmethod
    def plant(cls, scene: Scene, clause: TellLookup | TellLookups) -> Clause:
        arguments = clause.arguments if isinstance(clause, TellLookup) else scene.among(clause.calls)
        values = {name: term.value for name, term in arguments.terms.items()}
        if None in values.values():
            raise Misfit
        scene.program = scene.program._replace(no_result=inputs(clause.lookup, values))
        return clause
