"""No record fits."""

from dataclasses import replace

from orgos_env.domains.grammar.clauses.act import Act
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause, Obstacle
from orgos_env.domains.grammar.reports.value import TellValue


class Missing(Obstacle):
    name = "not found"
    weights = (1, 1, 1, 1, 1, 1)

    @classmethod
    def fits(cls, scene: Scene, clause: Clause) -> bool:
        return isinstance(clause, Act | TellValue)

    @classmethod
    def plant(cls, scene: Scene, clause: Act | TellValue) -> Clause:
        if clause.subject and (lost := clause.subject.lose(scene)):
            return replace(clause, subject=lost)
        if isinstance(clause, Act) and clause.verb.creates:
            chosen = scene.among(clause.arguments.picks())
            if lost := chosen.lose(scene):
                terms = {
                    name: lost if term is chosen else term for name, term in clause.arguments.terms.items()
                }
                return replace(clause, arguments=replace(clause.arguments, terms=terms))
        raise Misfit
