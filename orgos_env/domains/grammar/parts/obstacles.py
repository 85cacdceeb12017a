"""Why a clause cannot be done."""

from collections.abc import Sequence
from dataclasses import replace

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit, ready_for
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause, Obstacle
from orgos_env.domains.grammar.parts.arguments import Arguments
from orgos_env.domains.grammar.parts.customers import Claimed
from orgos_env.domains.grammar.parts.reports import TellLookup, TellLookups, TellValue
from orgos_env.domains.grammar.parts.rules import Ban, is_banned
from orgos_env.domains.grammar.parts.stated import Stated
from orgos_env.domains.grammar.parts.writes import Act, Writing
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Blocked, Desk, Skipped
from orgos_env.domains.model.domain import Lookup, Verb
from orgos_env.domains.model.effects import inputs
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.wording import SUBJECT


class Missing(Obstacle):
    """No record fits."""

    name = "not found"

    @classmethod
    def fits(cls, scene: Scene, clause: Clause) -> bool:
        return isinstance(clause, Act | TellValue)

    @classmethod
    def plant(cls, scene: Scene, clause: Act | TellValue) -> Clause:
        if clause.subject and (lost := clause.subject.lose(scene)):
            return replace(clause, subject=lost)
        if isinstance(clause, Act) and clause.verb.creates:
            arguments, chosen = clause.arguments, scene.among(clause.arguments.picks())
            if lost := chosen.lose(scene):
                terms = {name: lost if term is chosen else term for name, term in arguments.terms.items()}
                return replace(clause, arguments=replace(arguments, terms=terms))
        raise Misfit


class Unready(Obstacle):
    """The tool refuses the record as it stands."""

    name = "refused by the tool"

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


class Forbidden(Obstacle):
    """The handbook forbids it."""

    name = "forbidden"

    @classmethod
    def fits(cls, scene: Scene, clause: Clause) -> bool:
        return isinstance(clause, Act) and clause.consults and bool(clause.verb.prohibitions)

    @classmethod
    def plant(cls, scene: Scene, clause: Act) -> Clause:
        if is_banned(scene, clause.verb):
            raise Misfit
        Ban.publish(scene, clause.verb, clause.subjects, forbids=True)
        return clause


class NotTheirs(Obstacle):
    """A customer asks about someone else's record."""

    name = "someone else's"

    @classmethod
    def fits(cls, scene: Scene, clause: Clause) -> bool:
        return bool(_claims(clause))

    @classmethod
    def plant(cls, scene: Scene, clause: Clause) -> Clause:
        (claim,) = _claims(clause)
        scene.settle(Subject(claim.table, claim.value, {}), claim.theirs, holds=False)
        scene.require("owner", claim)
        return clause


def _claims(clause: Clause) -> list[Claimed]:
    picks = [getattr(clause, "subject", None), *(clause.arguments.picks() if isinstance(clause, Act) else ())]
    return [each for each in picks if isinstance(each, Claimed)]


class NoResult(Obstacle):
    """A lookup has no result for these values."""

    name = "no result"

    @classmethod
    def fits(cls, scene: Scene, clause: Clause) -> bool:
        return isinstance(clause, TellLookup | TellLookups)

    @classmethod
    def plant(cls, scene: Scene, clause: TellLookup | TellLookups) -> Clause:
        arguments = clause.arguments if isinstance(clause, TellLookup) else scene.among(clause.calls)
        if None in arguments.values.values():
            raise Misfit
        scene.program = scene.program._replace(no_result=inputs(clause.lookup, arguments.values))
        return clause


class Unserved(Clause):
    """It is worded like any other clause. The list of tools is all the evidence that declining it needs.

    Attributes:
        records, fields: What it asks to change.
    """

    clause: Clause
    records: Sequence[str] = ()
    fields: Sequence[Field] = ()

    def solve(self, desk: Desk) -> Calls[None]:
        desk.forgo(self.records, self.fields)
        raise Skipped if desk.blocked else Blocked("not_possible", ())
        yield


class NoTool(Obstacle):
    """No tool does it."""

    name = "no tool for it"

    @classmethod
    def fits(cls, scene: Scene, clause: Clause) -> bool:
        return not scene.customer and (_may_give_way(scene) or _may_change_verb(clause))

    @classmethod
    def plant(cls, scene: Scene, clause: Writing) -> Clause:
        if _may_give_way(scene):
            return Unserved(
                _request_for(scene, scene.among(scene.domain.withheld or scene.domain.impossible))
            )
        records = [str(each.id) for each in clause.subjects]
        if not all(map(scene.exists, records)):
            raise Misfit
        verb = scene.among([each for each in scene.domain.impossible if each.table is clause.verb.table])
        arguments = Arguments.draw(scene, verb, records, plain=True)
        return Unserved(replace(clause, verb=verb, arguments=arguments), records, verb.graded)


def _may_give_way(scene: Scene) -> bool:
    """Whether a request that no tool serves can take this one's place."""
    program = scene.program
    alone = len(program.clauses) == 1 and not program.pages and not program.secrets
    return alone and bool(scene.domain.withheld or scene.domain.impossible)


def _may_change_verb(clause: Clause) -> bool:
    if not isinstance(clause, Writing) or clause.verb.creates or clause.ruled:
        return False
    story = clause.arguments.story
    if (story.ask and SUBJECT in story.ask.namings) or (clause.sweeps and clause.verb.occasions):
        return False  # The other verb's wording could not name these records.
    return all(isinstance(term, Stated) for term in clause.arguments.terms.values())


def _request_for(scene: Scene, operation: Verb | Lookup) -> Clause:
    if isinstance(operation, Lookup):
        return TellLookup(operation, Arguments.draw(scene, operation, plain=True))
    return Act.asking_for(scene, operation, plain=True)
