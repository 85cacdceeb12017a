"""Which aim a clause is built around."""

from typing import Any

from orgos_env.domains.grammar.aims.aim import Aim
from orgos_env.domains.grammar.aims.amounts import Nearest, Shortfall
from orgos_env.domains.grammar.aims.capacity import Earliest
from orgos_env.domains.grammar.aims.doubts import Quoted
from orgos_env.domains.grammar.aims.interplay import Interplay
from orgos_env.domains.grammar.aims.shortlist import Fallback, Shortlist
from orgos_env.domains.grammar.drawing.scene import Scene, weighted
from orgos_env.domains.grammar.part import Clause
from orgos_env.domains.grammar.parts.occasions import has_story
from orgos_env.domains.model.senses import HOME

AIMS: tuple[type[Aim], ...] = (Earliest, Fallback, Interplay, Nearest, Quoted, Shortfall, Shortlist)
_AGAIN = 0.05  # How much less likely an aim is once the request has it.

Recipe = tuple[type[Clause], list[Any]]
"""A kind of clause, and the parts that it must have."""


def draw_aim(scene: Scene, sweeps: bool | None = None, aims: tuple[type[Aim], ...] = AIMS) -> Recipe | None:
    """One that the domain has a verb for. `sweeps`, if given, says whether the clause must be one that does."""
    weights: dict[tuple[Any, Any], float] = {}
    if HOME.search(scene.domain.about):  # Nobody there quotes an id, or reckons with a limit.
        aims = tuple(aim for aim in aims if aim not in (Nearest, Quoted))
    for aim in () if scene.customer else scene.in_mix(aims):
        verbs = [verb for verb in scene.domain.requestable if aim.suits(scene, verb)]
        hosts: list[Any] = [
            host
            for host in aim.within
            if any(
                has_story(scene, verb, host.sweeps) and not (host.sweeps and verb.creates) for verb in verbs
            )
        ]
        hosts = hosts if aim.within or not verbs else [aim]
        weight = scene.level.weights[aim.name] * (_AGAIN if any(aim.name in s for s in scene.shapes) else 1)
        weights |= {(aim, host): weight / len(hosts) for host in hosts if sweeps in (None, host.sweeps)}
    if not weights:
        return None
    aim, host = weighted(scene.draw, [*weights], weights.__getitem__)
    return host, [] if host is aim else [aim]
