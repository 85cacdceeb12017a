"""Where each task stands on the ladder of difficulties, and how a group's results move it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

_EVERY_TASK = "*"
# A mixed group pulls harder, so that a task stays where it has a signal, and only now and then tries a neighbour.
_MOVE, _STAY = 0.25, 0.5


@dataclass
class Ladder:
    """A rung is a difficulty's position, from 0 for the easiest. A level may lie between two rungs.

    `rungs`, in each method, are those at which the task has episodes, in order.
    """

    levels: dict[str, float] = field(default_factory=dict)

    def level(self, task: str, rungs: Sequence[int]) -> float:
        """A task that has not been played starts where the others stand. In a large suite, most have not."""
        level = self.levels.get(task, self.levels.get(_EVERY_TASK, 0.0))
        return float(min(max(level, rungs[0]), rungs[-1]))

    def choose(self, task: str, rungs: Sequence[int], chance: float) -> int:
        """One of the two rungs around the task's level, the nearer more often. `chance` is from 0 to 1."""
        level = self.level(task, rungs)
        below, above = max(r for r in rungs if r <= level), min(r for r in rungs if r >= level)
        return above if chance * (above - below) < level - below else below

    def move(self, task: str, rungs: Sequence[int], played: int, successes: Sequence[bool]) -> None:
        """Towards the next rung if a whole group succeeded, the last if it failed, and otherwise its own."""
        way = all(successes) - (not any(successes))
        aim = rungs[min(max(rungs.index(played) + way, 0), len(rungs) - 1)]
        for name, level in (
            (task, self.level(task, rungs)),
            (_EVERY_TASK, self.levels.get(_EVERY_TASK, 0.0)),
        ):
            self.levels[name] = level + (_MOVE if way else _STAY) * (aim - level)
