"""No tool does it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from orgos_env.core import Calls
from orgos_env.domains.grammar.arguments import Arguments
from orgos_env.domains.grammar.clauses.act import Act
from orgos_env.domains.grammar.clauses.sweep import Sweep
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.need import Need, ready_for
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause, Obstacle, pick
from orgos_env.domains.grammar.reports.lookup import TellLookup
from orgos_env.domains.grammar.solving.desk import Blocked, Desk
from orgos_env.domains.grammar.stated import Stated
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Lookup, Verb
from orgos_env.domains.model.field import Field


@dataclass(eq=False)
class Unserved(Clause):
    """It is worded like any other clause. The list of tools is all the evidence that declining it needs.

    Attributes:
        records, fields: What it asks to change.
    """

    clause: Clause
    records: Sequence[str] = ()
    fields: Sequence[Field] = ()

    def words(self, speech: Speech) -> None:
        self.clause.words(speech)

    def solve(self, desk: Desk) -> Calls[None]:
        desk.forgo(self.records, self.fields)
        raise Blocked("not_possible", ())
        yield


class NoTool(Obstacle):
    name = "no tool for it"
    weights = (1, 1, 1, 1, 1, 1)

    @classmethod
    def fits(cls, scene: Scene, clause: Clause) -> bool:
        return _may_give_way(scene) or _may_change_verb(clause)

    @classmethod
    def plant(cls, scene: Scene, clause: Act | Sweep) -> Clause:
        if _may_give_way(scene):
            return Unserved(_request_for(scene, scene.among(scene.domain.withheld)))
        records = (
            clause.records.value if isinstance(clause, Sweep) else [getattr(clause.subject, "value", None)]
        )
        if not all(map(scene.exists, records)):
            raise Misfit
        verb = scene.among([each for each in scene.domain.impossible if each.table is clause.verb.table])
        arguments = Arguments.draw(scene, verb, records, plain=True)
        return Unserved(replace(clause, verb=verb, arguments=arguments), records, verb.graded)


def _may_give_way(scene: Scene) -> bool:
    """Whether a request for a tool of another part of the domain can take this one's place."""
    program = scene.program
    return (
        bool(scene.domain.withheld)
        and len(program.clauses) == 1
        and not program.pages
        and not program.secrets
    )


def _may_change_verb(clause: Clause) -> bool:
    if not isinstance(clause, Act | Sweep) or clause.verb.creates or clause.ruled:
        return False
    return all(isinstance(term, Stated) for term in clause.arguments.terms.values())


def _request_for(scene: Scene, operation: Verb | Lookup) -> Clause:
    if isinstance(operation, Lookup):
        return TellLookup(operation, Arguments.draw(scene, operation, plain=True))
    need = Need(operation.table, conditions=ready_for(operation), existing=True)
    subject = None if operation.creates else pick(scene, need)
    arguments = Arguments.draw(scene, operation, [subject.value if subject else None], plain=True)
    return Act(operation, subject, arguments, consults=False)
