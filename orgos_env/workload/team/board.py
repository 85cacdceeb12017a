"""What the agent can see of the team and its tasks."""

from dataclasses import dataclass, field
from typing import NamedTuple

from orgos_env.workload.team.rules import NEAR


class Worker(NamedTuple):
    """A worker, as shown.

    `status` is `idle`, `work`, `focus`, `break`, `rested` (still on a break), `away` or `burnt_out`.
    """

    id: str
    expertise: str
    fatigue: str
    stress: str = "low"
    status: str = "idle"
    task: str | None = None
    back: int | None = None
    """The tick at which a worker who is away returns."""

    @property
    def needs_break(self) -> bool:
        return self.fatigue == "high" or self.stress == "critical"

    def given(self, status: str, task: str | None = None, back: int | None = None) -> "Worker":
        return Worker(self.id, self.expertise, self.fatigue, self.stress, status, task, back)


class Job(NamedTuple):
    """One of the team's tasks, as shown. (`Task` is the core's name for a kind of episode.)"""

    id: str
    type: str
    priority: str
    estimate: int
    deadline: int
    after: tuple[str, ...] = ()


@dataclass(slots=True)
class Board:
    """All that has been shown so far.

    Attributes:
        left: For each task that is begun and unfinished, its estimated ticks of work.
        finished: For each finished task, the tick at which it was.
    """

    workers: dict[str, Worker]
    jobs: dict[str, Job]
    tick: int = 0
    left: dict[str, int] = field(default_factory=dict)
    finished: dict[str, int] = field(default_factory=dict)

    def copy(self) -> "Board":
        return Board(self.workers.copy(), self.jobs.copy(), self.tick, self.left.copy(), self.finished.copy())

    def unfinished(self) -> list[Job]:
        return [job for job in self.jobs.values() if job.id not in self.finished]

    def work_left(self, job: Job) -> int:
        return 0 if job.id in self.finished else self.left.get(job.id, job.estimate)

    def blockers(self, job: Job) -> list[str]:
        return [other for other in job.after if other not in self.finished]

    def waiting(self) -> list[Job]:
        """The tasks that could be assigned now."""
        taken = [worker.task for worker in self.workers.values()]
        return [
            job for job in self.unfinished() if job.id not in taken and not (job.after and self.blockers(job))
        ]

    def is_near(self, job: Job) -> bool:
        return 0 < job.deadline - self.tick <= NEAR
