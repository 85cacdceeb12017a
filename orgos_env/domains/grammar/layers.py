"""A test with an exception, which may have an exception in turn."""

from collections.abc import Sequence

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Condition, Misfit, true_of
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.domain import Facet

_TRIES = 6


def split(scene: Scene, subjects: Sequence[Subject], facets: Sequence[Facet], depth: int) -> list[Condition]:
    """Up to `depth` conditions, each true of some but not all of the subjects that those before it are true of."""
    layers: list[Condition] = []
    for facet in scene.draw.shuffled(facets)[:_TRIES]:
        values = [scene.facet(subject, facet) for subject in subjects]
        if len(layers) < depth and None not in values and len(set(values)) > 1:
            for _ in range(_TRIES):
                condition = true_of(scene.draw, facet.field, scene.draw.choice(values), facet.via)
                inside = [
                    each for each, value in zip(subjects, values, strict=True) if condition.holds(value)
                ]
                if len(inside) < len(subjects):
                    layers, subjects = [*layers, condition], inside
                    break
    if not layers:
        raise Misfit
    return layers


def caught(desk: Desk, subject: Subject, layers: Sequence[Condition]) -> Calls[bool]:
    """Whether the first layer holds, and its exception does not."""
    depth = 0
    for layer in layers:
        if not desk.heeds(layer) or not (yield from desk.test(subject, layer)):
            break
        depth += 1
    return depth % 2 == 1
