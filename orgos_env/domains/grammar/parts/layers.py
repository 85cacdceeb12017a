"""A test with an exception, which may have an exception in turn."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import compress, takewhile
from typing import Any

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Condition, Misfit, false_of, true_of
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.domain import Facet

_TRIES = 6


def layer(scene: Scene, facet: Facet, value: Any, holds: bool, depth: int) -> Condition | None:
    """A condition of a rule that is true of a value, or false of it, if one points the right way."""
    for _ in range(_TRIES):
        with suppress(Misfit):
            condition = (true_of if holds else false_of)(scene.draw, facet.field, value, facet.via)
            if condition.suits_layer(depth):
                return condition
    return None


def split(
    scene: Scene, subjects: Sequence[Subject], facets: Sequence[Facet], depth: int, rule: bool = True
) -> list[Condition]:
    """Up to `depth` conditions, each true of some but not all of the subjects that those before it are true of."""
    layers: list[Condition] = []
    if scene.level.calls[1] < 3 * len(subjects):  # There is no room for a read of each.
        facets = [facet for facet in facets if facet.field.listed and not facet.via]
    for facet in scene.draw.shuffled(facets)[:_TRIES]:
        values = [scene.facet(subject, facet) for subject in subjects]
        if len(layers) < depth and None not in values and len(set(values)) > 1:
            for _ in range(_TRIES):
                condition = true_of(scene.draw, facet.field, scene.draw.choice(values), facet.via)
                inside = [*compress(subjects, map(condition.holds, values))]
                if len(inside) < len(subjects) and (not rule or condition.suits_layer(len(layers))):
                    layers, subjects = [*layers, condition], inside
                    break
    if not layers:
        raise Misfit
    return layers


def is_caught(scene: Scene, subject: Subject, layers: Sequence[Condition]) -> bool:
    """What `caught` will find."""
    holding = takewhile(lambda each: each.holds(scene.facet(subject, each)), layers)
    return len([*holding]) % 2 == 1


def caught(desk: Desk, subject: Subject, layers: Sequence[Condition]) -> Calls[bool]:
    """Whether the first layer holds, and its exception does not."""
    depth = 0
    for each in layers:
        if not desk.heeds(each) or not (yield from desk.test(subject, each)):
            break
        depth += 1
    return depth % 2 == 1
