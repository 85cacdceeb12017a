"""Whether what has been drawn is a sound request."""

import zlib
from collections.abc import Collection
from typing import NamedTuple

from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.program import Weight
from orgos_env.domains.grammar.solving.desk import Ambiguous
from orgos_env.domains.grammar.solving.rehearsal import Rehearsal

_RESERVED_SHARE = 5


class Trial(NamedTuple):
    """A request as it was run.

    Attributes:
        calls: How many the reference solution makes.
        decisive: The pieces without which a clause does something else.
        narrowing: Those without which several records fit.
    """

    rehearsal: Rehearsal
    calls: int
    decisive: list[Weight]
    narrowing: list[Weight]


def reserved(shape: frozenset[str]) -> bool:
    """Whether a clause with these parts belongs to the `transfer` split alone."""
    return len(shape) > 2 and zlib.crc32(" ".join(sorted(shape)).encode()) % _RESERVED_SHARE == 0


def run(scene: Scene, salt: int, weighed: Collection[int]) -> Trial:
    """Run the program, and the `weighed` clauses also without each of their pieces, which must all matter."""
    level, rehearsal = scene.level, Rehearsal(scene.domain, scene.program, scene.world, salt)
    decisive, narrowing, starts = [], [], {}
    for step in range(len(scene.program.clauses)):
        start = (
            rehearsal.fork(())
            if step in weighed and any(each.step == step for each in scene.weights)
            else None
        )
        blocked, goals = rehearsal.blocked, rehearsal.goals
        outcome = rehearsal.play(step)
        if (rehearsal.blocked is not blocked) != (step == scene.blocked):
            raise Misfit
        skipped = step != scene.blocked and rehearsal.goals is goals and not rehearsal.answer
        if start and not skipped:
            starts[step] = start, outcome
    closes = not level.plain or rehearsal.answer is not None or rehearsal.blocked is not None
    calls = len(rehearsal.used) + level.faults + closes
    if (rehearsal.paged and not level.paging) or calls > level.calls[1]:
        raise Misfit
    for weight in scene.weights:
        if weight.step in starts:
            start, outcome = starts[weight.step]
            try:
                if start.fork((weight.node,)).play(weight.step) != outcome:
                    decisive.append(weight)
                elif weight.step != scene.blocked:  # What lies beyond an obstacle is never reached.
                    raise Misfit("idle")
            except Ambiguous:
                narrowing.append(weight)
            except Misfit as misfit:
                if misfit.args:
                    raise
    return Trial(rehearsal, calls, decisive, narrowing)
