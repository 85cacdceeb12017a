"""Several rules on one verb, and the report of what they have ruled out."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.aims.aim import Aim
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Rule
from orgos_env.domains.grammar.parts.groups import AllMatching
from orgos_env.domains.grammar.parts.layers import is_caught
from orgos_env.domains.grammar.parts.reports import Reporting, TellIds
from orgos_env.domains.grammar.parts.rules import Ban, FirstStep, FurtherBan, bans_on
from orgos_env.domains.grammar.parts.writes import Sweep
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.solving.facts import Covered
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.senses import HOME

_KINDS: tuple[type[Rule], ...] = (Ban, FurtherBan, FirstStep)


class Interplay(Aim, Rule):
    """Up to two bans and a first step, at once. Each decides among the records that those before it let through."""

    name = "rules that interact"
    within = (Sweep,)

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return Ban.suits(scene, verb) and (len(verb.prohibitions) > 1 or FirstStep.suits(scene, verb))

    @classmethod
    def draw(cls, scene: Scene, verb: Verb, subjects: Sequence[Subject]) -> Rule:
        in_force = {type(rule) for rule in scene.program.rules(verb)}.intersection(_KINDS)
        for kind in [each for each in _KINDS if each not in in_force]:
            bans = bans_on(scene, verb)
            allowed = [
                each for each in subjects if not any(is_caught(scene, each, ban.layers) for ban in bans)
            ]
            if allowed and kind.name not in scene.level.without and kind.suits(scene, verb):
                with suppress(Misfit):
                    kind.draw(scene, verb, allowed)
                    in_force.add(scene.use(kind))
        if len(in_force) < 2:
            scene.parts.remove(cls.name)  # The clause will do, unless it was to be built around this.
        return cls()


class TellLeft(Reporting):
    """A sweep, with a report of the records for which the handbook forbids it."""

    name = "report those left"
    sweeps = True

    sweep: Sweep
    field: Field

    @classmethod
    def has_material(cls, scene: Scene) -> bool:
        has_bans = any(verb.prohibitions for verb in scene.domain.requestable)
        return Sweep.has_material(scene) and has_bans and not HOME.search(scene.domain.about)

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        # A record that the requester spared might or might not belong in the answer.
        scene.leads += (AllMatching,)
        sweep = scene.use(Sweep).draw(scene)
        return cls(sweep, TellIds.answer(scene, sweep.verb.table))

    def solve(self, desk: Desk) -> Calls[None]:
        ids = yield from self.sweep.subject.solve(desk)
        left = yield from self.sweep.carry_out(desk, ids)
        if not left and not desk.ignored:
            raise Misfit
        desk.basis = (Covered(tuple(ids)), *(fact for blocked in left.values() for fact in blocked.evidence))
        desk.report(self.field, tuple(left))
