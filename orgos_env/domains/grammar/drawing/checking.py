"""Whether what has been drawn is a sound request."""

import zlib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.program import Weight
from orgos_env.domains.grammar.solving.rehearsal import Goal, Rehearsal, Strayed, Upshot

_RESERVED_SHARE = 7


class DryRun(NamedTuple):
    """A request as it was run.

    Attributes:
        calls: How many the reference solution makes.
        starts: By a clause's position, the rehearsal as it stood before it, and what the clause came to.
        decisive: The pieces without which a clause does something else.
    """

    rehearsal: Rehearsal
    calls: int
    starts: dict[int, tuple[Rehearsal, Upshot]]
    decisive: list[Weight]


@cache
def reserved(shape: frozenset[str]) -> bool:
    """Whether a clause with these parts belongs to the `transfer` split alone."""
    return len(shape) > 3 and zlib.crc32(" ".join(sorted(shape)).encode()) % _RESERVED_SHARE == 0


def run(scene: Scene, salt: int) -> DryRun:
    """Run the program on the world."""
    level, rehearsal = scene.level, Rehearsal(scene.domain, scene.program, scene.world, salt)
    weighty, starts = {weight.step for weight in scene.weights}, {}
    for step in range(len(scene.program.clauses)):
        start = rehearsal.fork() if step in weighty else None
        blocked, goals = rehearsal.blocked, rehearsal.goals
        outcome = rehearsal.play(step)
        if (rehearsal.blocked is not blocked) != (step == scene.blocked):
            raise Misfit
        skipped = step != scene.blocked and rehearsal.goals is goals and not rehearsal.answer
        if start and not skipped:
            starts[step] = start, outcome
    calls = len(rehearsal.used) + level.faults + 1  # The last closes the request.
    if (rehearsal.paged and not level.paging) or calls > level.calls[1]:
        raise Misfit
    return DryRun(rehearsal, calls, starts, [])


def _differs(right: Upshot, careless: Upshot, goals: Sequence[Goal]) -> bool:
    """A further write does not count if another clause sets the same fields, since the end state may be the same."""
    if right[1:] != careless[1:] or any(write not in careless.writes for write in right.writes):
        return True
    wanted = {(goal.record, field) for goal in goals for field in goal.values}
    further = (write for write in careless.writes if write not in right.writes)
    return any((record, field) not in wanted for record, values in further for field in values)


def weigh(scene: Scene, trial: DryRun, first_step: int = 0) -> DryRun:
    """Run the clauses from `first_step` on without each of their pieces, which must all matter."""
    decisive, expected = [], {goal.record for goal in trial.rehearsal.goals}
    for weight in scene.weights:
        if weight.step >= first_step and weight.step in trial.starts:
            start, outcome = trial.starts[weight.step]
            twin = start.fork((weight.node,), expected)
            try:
                differs = _differs(outcome, twin.play(weight.step), trial.rehearsal.goals)
            except Strayed:
                differs = True
            except Misfit:  # Without it, several records fit, or none does.
                continue
            if differs:
                # The step limit could stop a careless agent before it does harm.
                decisive += [weight] * (len(twin.used) + scene.level.faults < scene.level.step_limit)
            elif weight.step != scene.blocked:  # What lies beyond an obstacle is never reached.
                raise Misfit
    return trial._replace(decisive=decisive)
