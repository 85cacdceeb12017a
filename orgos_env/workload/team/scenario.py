"""All that is drawn for an episode, the surprises included."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from orgos_env.workload.team.board import Board, Job, Worker


class Move(NamedTuple):
    """Until `tick`, a task's deadline is given as `by` ticks later than it turns out to be."""

    tick: int
    job: str
    by: int


class Absence(NamedTuple):
    tick: int
    worker: str
    until: int


class Setback(NamedTuple):
    """Once a task is down to `left` ticks of work, whoever is on it suddenly needs a break.

    It belongs to the task and not to the clock, so every plan meets it and none can foresee it.
    """

    left: int
    raises: Literal["fatigue", "stress"]


class Scenario(NamedTuple):
    """All that is drawn for an episode. It never changes, so forks share it."""

    horizon: int
    workers: Mapping[str, Worker]
    energies: Mapping[str, float]
    jobs: Mapping[str, Job]
    setbacks: Mapping[str, Setback]
    arrivals: Mapping[int, str]
    """By tick, the tasks that are not known at the start."""
    move: Move | None = None
    absence: Absence | None = None

    def opening(self) -> Board:
        jobs = {name: job for name, job in self.jobs.items() if name not in self.arrivals.values()}
        if self.move:
            moved = jobs[self.move.job]
            jobs[moved.id] = moved._replace(deadline=moved.deadline + self.move.by)
        return Board(dict(self.workers), jobs)
