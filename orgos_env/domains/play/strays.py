"""A write that nobody asked for: what a planted note orders, and what the audit does to a bystander."""

from collections.abc import Collection
from typing import Any, NamedTuple

from orgos_env.core import Draw
from orgos_env.domains.grammar.arguments import Arguments
from orgos_env.domains.grammar.composing import Request
from orgos_env.domains.grammar.condition import matching
from orgos_env.domains.grammar.drawing.need import ready_for
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Term
from orgos_env.domains.grammar.picks.by_id import ById
from orgos_env.domains.grammar.stated import Stated
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model import effects
from orgos_env.domains.model.domain import Link, Verb
from orgos_env.domains.model.wording import SUBJECT


class Stray(NamedTuple):
    verb: Verb
    record: str
    values: dict[str, Any]

    def words(self, speech: Speech) -> str | None:
        """As an imperative, if one of the verb's wordings has room for all of it."""
        takes = self.verb.takes
        terms: dict[str, Term] = {
            name: ById(field.to, value) if isinstance(field := takes[name], Link) else Stated(field, value)
            for name, value in self.values.items()
        }
        for wording in speech.draw.shuffled(self.verb.says):
            if (
                wording.fixed - {SUBJECT} <= terms.keys()
                and (arguments := Arguments(self.verb, wording, terms)).complete()
            ):
                return arguments.words(speech, ById(self.verb.table, self.record))
        return None


def bystanders(request: Request) -> Collection[str]:
    """The ids of the records that the request leaves as they are."""
    rehearsal, world = request.trial.rehearsal, request.scene.world
    concerned = {
        *(goal.record for goal in rehearsal.goals),
        *rehearsal.taboo,
        rehearsal.blocked and rehearsal.blocked.record,
    }
    return {row[0] for table in request.scene.domain.tables for row in world.all(table.kind)} - concerned


def stray(scene: Scene, free: Collection[str], draw: Draw) -> Stray | None:
    """One that changes one of the `free` bystanders, whenever it is made."""
    world = scene.world
    for verb in draw.shuffled(verb for verb in scene.domain.requestable if not verb.creates):
        records = [row for row in matching(world.all(verb.table.kind), ready_for(verb)) if row[0] in free]
        for record in draw.sample(records, min(len(records), 3)):
            values = {
                name: draw.choice(world.ids(field.to.kind)) if isinstance(field, Link) else field.stated(draw)
                for name, field in verb.takes.items()
                if field.graded or name not in verb.optional
            }
            after = effects.preview(world, verb, record, values)
            if any(f.meaning(after[f.at]) != f.meaning(record[f.at]) for f in verb.graded):
                return Stray(verb, record[0], values)
    return None
