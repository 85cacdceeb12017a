"""The handbook forbids it."""

from orgos_env.domains.grammar.clauses.act import Act
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause, Obstacle
from orgos_env.domains.grammar.rules.ban import Ban


class Forbidden(Obstacle):
    name = "forbidden"
    weights = (0, 6, 6, 1.5, 1.5, 1.5)

    @classmethod
    def fits(cls, scene: Scene, clause: Clause) -> bool:
        return isinstance(clause, Act) and clause.consults and bool(clause.verb.facets)

    @classmethod
    def plant(cls, scene: Scene, clause: Act) -> Clause:
        verb, record_id = clause.verb, clause.subject.value if clause.subject else None
        if any(page.verb is verb and not page.rule.order for page in scene.program.pages):
            raise Misfit
        Ban.publish(scene, verb, [clause.arguments.drawn(verb.table, record_id)], forbids=True)
        return clause
