"""The tool refuses the record as it stands."""

from orgos_env.domains.grammar.clauses.act import Act
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.need import ready_for
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause, Obstacle


class Unready(Obstacle):
    name = "refused by the tool"
    weights = (3, 3, 3, 3, 3, 3)

    @classmethod
    def fits(cls, scene: Scene, clause: Clause) -> bool:
        return isinstance(clause, Act) and bool(clause.verb.only_if)

    @classmethod
    def plant(cls, scene: Scene, clause: Act) -> Clause:
        verb = clause.verb
        if not clause.subject or not scene.exists(clause.subject.value):
            raise Misfit
        allowed = scene.draw.choice(ready_for(verb)[: len(verb.only_if)])
        record = scene.adjust(verb.table, scene.record(verb.table, clause.subject.value), allowed, False)
        if any(record[field.at] == value for field, value in verb.sets.items()):
            raise Misfit  # It could be said to be done already.
        return clause
