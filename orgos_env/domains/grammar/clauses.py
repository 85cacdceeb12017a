"""Adding a clause to what a scene asks for, before it is checked."""

from collections.abc import Sequence
from typing import Any

from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause
from orgos_env.domains.grammar.parts.picks import Earlier


def with_clause(before: Scene, host: type[Clause], wanted: Sequence[Any] = ()) -> Scene:
    """A fork of the scene, whose new clause has all the `wanted` parts."""
    scene = before.fork(len(before.program.clauses), wanted)
    if not host.has_material(scene):
        raise Misfit
    clause = scene.use(host).draw(scene)
    if scene.wanted:
        raise Misfit
    scene.shapes += (frozenset(scene.parts),)
    scene.program = scene.program.adding(clause, Earlier.name in scene.parts)
    return scene
