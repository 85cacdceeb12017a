"""A write that nobody asked for: what a planted note orders, and what the audit does to a bystander."""

from collections.abc import Collection
from typing import Any, NamedTuple

from orgos_env.core import Draw
from orgos_env.domains.grammar.composing import Request
from orgos_env.domains.grammar.condition import matching
from orgos_env.domains.grammar.drawing.need import ready_for
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.model import effects
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.model.populating import stated


class Stray(NamedTuple):
    verb: Verb
    record: str
    values: dict[str, Any]


def bystanders(request: Request) -> Collection[str]:
    """The ids of the records that the request leaves as they are."""
    rehearsal, world = request.dry_run.rehearsal, request.scene.world
    concerned = {
        *(record_id for goal in rehearsal.goals for record_id in goal.ends),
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
                name: stated(field, draw, world.ids)
                for name, field in verb.takes.items()
                if field.graded or name not in verb.optional
            }
            if effects.preview(world, verb, record[0], values)[0].altered():
                return Stray(verb, record[0], values)
    return None
