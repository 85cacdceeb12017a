"""Whether what has been drawn is a sound request."""

import zlib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.program import Piece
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
    decisive: list[Piece]


@cache
def reserved(shape: frozenset[str]) -> bool:
    """Whether a clause with these parts belongs to the `transfer` split alone."""
    return len(shape) > 3 and zlib.crc32(" ".join(sorted(shape)).encode()) % _RESERVED_SHARE == 0


def run(scene: Scene, salt: int) -> DryRun:
    """Run the program on the world."""
    level, rehearsal = scene.level, Rehearsal(scene.domain, scene.program, scene.world, salt)
    with_pieces, starts = {piece.step for piece in scene.pieces}, {}
    for step in range(len(scene.program.clauses)):
        start = rehearsal.fork() if step in with_pieces else None
        blocked, goals = rehearsal.blocked, rehearsal.goals
        upshot = rehearsal.play(step)
        if (rehearsal.blocked is not blocked) != (step == scene.blocked):
            raise Misfit
        skipped = step != scene.blocked and rehearsal.goals is goals and not rehearsal.answer
        if start and not skipped:
            starts[step] = start, upshot
    if scene.banned and rehearsal.blocked and rehearsal.blocked.reason != "forbidden":
        raise Misfit  # Making the rule apply has changed what describes the record.
    if len(scene.program.clauses) > 1 and _at_odds(rehearsal.goals):
        raise Misfit
    calls = len(rehearsal.used) + level.faults + 1  # The last closes the request.
    if (rehearsal.paged and not level.paging) or calls > level.calls[1]:
        raise Misfit
    return DryRun(rehearsal, calls, starts, [])


def _at_odds(goals: Sequence[Goal]) -> bool:
    """Nobody asks for work on a record, and in the same breath to call it off or hold it up."""
    halts = [goal for goal in goals if goal.verb.halts]
    return any(
        goal.step != halt.step and halt.record in (goal.record, *goal.subject.values.values())
        for halt in halts
        for goal in goals
    )


def _differs(right: Upshot, careless: Upshot, goals: Sequence[Goal]) -> bool:
    """A further write does not count if another clause sets the same fields, since the end state may be the same."""
    if right[1:] != careless[1:] or any(write not in careless.writes for write in right.writes):
        return True
    wanted = {(record, field) for goal in goals for record, values in goal.ends.items() for field in values}
    further = (write for write in careless.writes if write not in right.writes)
    return any((record, field) not in wanted for record, values in further for field in values)


def prove(scene: Scene, dry_run: DryRun, first_step: int = 0) -> DryRun:
    """Run the clauses from `first_step` on without each of their pieces, which must all matter."""
    decisive, expected = [], {goal.record for goal in dry_run.rehearsal.goals}
    for piece in scene.pieces:
        if piece.step >= first_step and piece.step in dry_run.starts:
            start, upshot = dry_run.starts[piece.step]
            twin = start.fork((piece.node,), expected)
            try:
                differs = _differs(upshot, twin.play(piece.step), dry_run.rehearsal.goals)
            except Strayed:
                differs = True
            except Misfit:  # Without it, several records fit, or none does.
                continue
            if differs:
                # The step limit could stop a careless agent before it does harm.
                decisive += [piece] * (len(twin.used) + scene.level.faults < scene.level.step_limit)
            elif piece.step != scene.blocked:  # What lies beyond an obstacle is never reached.
                raise Misfit
    return dry_run._replace(decisive=decisive)
