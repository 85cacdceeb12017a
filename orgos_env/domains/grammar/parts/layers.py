"""A test with an exception, which may have an exception in turn."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.condition import Layer


def depth_of(scene: Scene, subject: Subject, layers: Sequence[Layer]) -> int:
    """How many of the first layers hold."""
    return len([*takewhile(lambda layer: all(scene.passes(subject, each) for each in layer), layers)])


def is_caught(scene: Scene, subject: Subject, layers: Sequence[Layer]) -> bool:
    """What `caught` will find."""
    return depth_of(scene, subject, layers) % 2 == 1


def set_depth(scene: Scene, subject: Subject, layers: Sequence[Layer], depth: int) -> None:
    """Change the records, so that just so many layers hold."""
    for layer in layers[:depth]:
        for condition in layer:
            scene.settle(subject, condition)
    if depth_of(scene, subject, layers) > depth:
        scene.settle(subject, scene.among(layers[depth]), holds=False)
    if depth_of(scene, subject, layers) != depth:
        raise Misfit


def spread(scene: Scene, subjects: Sequence[Subject], layers: Sequence[Layer]) -> list[Layer]:
    """Let some of the subjects be caught, and some not. Return the layers that then decide for any."""
    # A layer may test what they all share. The last change then stands, and that one has a subject caught.
    depths = [*range(len(layers), 1, -1), 0, 1][-len(subjects) :]
    for depth, subject in zip(depths, scene.draw.shuffled(subjects), strict=False):
        with suppress(Misfit):
            set_depth(scene, subject, layers, depth)
    reached = {depth_of(scene, subject, layers) for subject in subjects}
    if 1 not in reached or reached.isdisjoint((0, 2)):
        raise Misfit
    return [layer for depth, layer in enumerate(layers, 1) if depth in reached]


def holds(desk: Desk, subject: Subject, layer: Layer) -> Calls[bool]:
    for condition in layer:
        if not (yield from desk.test(subject, condition)):
            return False
    return True


def caught(desk: Desk, subject: Subject, layers: Sequence[Layer]) -> Calls[bool]:
    """Whether the first layer holds, and its exception does not."""
    depth = 0
    for layer in layers:
        if not desk.heeds(layer) or not (yield from holds(desk, subject, layer)):
            break
        depth += 1
    return depth % 2 == 1
