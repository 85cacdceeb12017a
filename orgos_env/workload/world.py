"""The team at work: orders, the passing of ticks, and surprises."""

from collections.abc import Mapping
from typing import NamedTuple, Self, TypeVar

from orgos_env.core.result import Refusal, echo
from orgos_env.workload import rules
from orgos_env.workload.board import Board, Job, Worker

T = TypeVar("T")


class Move(NamedTuple):
    """Until `tick`, a task's deadline is given as `by` ticks later than it turns out to be."""

    tick: int
    job: str
    by: int


class Absence(NamedTuple):
    tick: int
    worker: str
    until: int


class Scenario(NamedTuple):
    """All that is drawn for an episode. It never changes, so forks share it."""

    horizon: int
    workers: Mapping[str, Worker]
    energies: Mapping[str, float]
    jobs: Mapping[str, Job]
    sizes: Mapping[str, float]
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


class World:
    """The board, and the numbers behind it.

    Attributes:
        strain: For each worker, the ticks worked since being shown to need a break.
        overwork: All such ticks beyond the grace.
    """

    __slots__ = ("board", "energy", "overwork", "remaining", "scenario", "strain", "stress")

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.board = scenario.opening()
        self.remaining = dict(scenario.sizes)
        self.energy = dict(scenario.energies)
        self.stress = dict.fromkeys(scenario.workers, 0.0)
        self.strain = dict.fromkeys(scenario.workers, 0)
        self.overwork = 0

    def fork(self) -> Self:
        twin = object.__new__(type(self))
        twin.scenario, twin.overwork = self.scenario, self.overwork
        twin.board, twin.remaining = self.board.copy(), self.remaining.copy()
        twin.energy, twin.stress, twin.strain = self.energy.copy(), self.stress.copy(), self.strain.copy()
        return twin

    @property
    def over(self) -> bool:
        return self.board.tick >= self.scenario.horizon or len(self.board.finished) == len(self.remaining)

    def assign(self, task_id: str, worker_id: str | None, status: str, *, may_drop: bool = False) -> None:
        worker = self._available(worker_id)
        job = self._assignable(task_id, worker)
        if worker.task not in (None, job.id):
            if not may_drop:
                raise Refusal("worker_busy", f"{worker.id} is on {worker.task}. Use switch to drop it.")
            self.energy[worker.id] -= rules.SWITCH_DRAIN
        self.board.workers[worker.id] = worker.given(status, job.id)
        self._tick()

    def rest(self, worker_id: str | None) -> None:
        worker = self._available(worker_id)
        self.board.workers[worker.id] = worker.given("break")
        self._tick()

    def wait(self, ticks: int) -> None:
        for _ in range(ticks):
            if self._tick() or self.over:
                return

    def _available(self, worker_id: str | None) -> Worker:
        workers = self.board.workers
        worker = _find("worker", next(iter(workers)) if worker_id is None else worker_id, workers)
        if worker.status in ("away", "burnt_out"):
            why = f"is away until tick {worker.back}" if worker.back else "has burnt out"
            raise Refusal("worker_unavailable", f"{worker.id} {why}. Choose another worker.")
        return worker

    def _assignable(self, task_id: str, worker: Worker) -> Job:
        job = _find("task", task_id, self.board.jobs)
        if job.id in self.board.finished:
            raise Refusal("task_finished", f"{job.id} is already finished. Choose another task.")
        if blockers := self.board.blockers(job):
            raise Refusal("task_blocked", f"Finish {' and '.join(blockers)} before {job.id}.")
        for other in self.board.workers.values():
            if other.task == job.id and other is not worker:
                raise Refusal("task_taken", f"{other.id} is on {job.id}, until given a break or switched.")
        return job

    def _tick(self) -> bool:
        """Let one tick pass, and tell whether it brought something that the agent may want to act on."""
        board = self.board
        board.tick += 1
        notable = False
        for worker in board.workers.values():
            if worker.task:
                notable |= self._labour(worker, board.jobs[worker.task])
            elif worker.status in ("break", "rested"):
                notable |= self._recover(worker)
        notable |= self._surprise()
        for job in board.jobs.values():
            time = job.deadline - board.tick
            if time in (0, rules.NEAR) and board.work_left(job) > time:
                return True
        return notable

    def _labour(self, worker: Worker, job: Job) -> bool:
        board, name = self.board, worker.id
        drain, rate = rules.PACES[job.type]
        if worker.expertise == job.type:
            rate *= rules.EXPERTISE_GAIN
        if worker.status == "focus":
            drain, rate = drain * rules.FOCUS_DRAIN, rate * rules.FOCUS_GAIN
        self.remaining[job.id] -= rate * rules.vigour(self.energy[name], self.stress[name])
        self.energy[name] -= drain

        status, task = worker.status, worker.task
        if self.remaining[job.id] <= 0:
            board.finished[job.id] = board.tick
            board.left.pop(job.id, None)
            status, task = "idle", None
        else:
            board.left[job.id] = rules.estimate(job.type, self.remaining[job.id])
            if job.deadline - board.tick <= rules.NEAR:
                pressure = rules.NEAR_STRESS if board.tick <= job.deadline else rules.OVERDUE_STRESS
                self.stress[name] = min(1.0, self.stress[name] + pressure * rules.WEIGHTS[job.priority])

        self.strain[name] += worker.strained
        if self.strain[name] > rules.GRACE:
            self.overwork += 1
            if self.energy[name] < rules.BURNOUT:
                status, task = "burnt_out", None
        elif self.energy[name] < rules.BURNOUT:
            # Focus can drain two workers at once, faster than one order a tick could save them.
            self.energy[name] = rules.BURNOUT
        return self._show(worker, status, task)

    def _recover(self, worker: Worker) -> bool:
        name = worker.id
        self.energy[name] = min(1.0, self.energy[name] + rules.BREAK_ENERGY)
        self.stress[name] = max(0.0, self.stress[name] - rules.BREAK_RELIEF)
        rested = self.energy[name] >= rules.RESTED and rules.stress_level(self.stress[name]) == "low"
        notable = self._show(worker, "rested" if rested else "break", None)
        if not self.board.workers[name].strained:
            self.strain[name] = 0
        return notable

    def _show(self, worker: Worker, status: str, task: str | None) -> bool:
        """Bring a worker's entry on the board up to date, and tell whether the change is notable."""
        fatigue = rules.fatigue_level(self.energy[worker.id])
        stress = rules.stress_level(self.stress[worker.id])
        if status == worker.status and fatigue == worker.fatigue and stress == worker.stress:
            return False
        self.board.workers[worker.id] = Worker(worker.id, worker.expertise, fatigue, stress, status, task)
        return (
            status != worker.status
            or fatigue == "high" != worker.fatigue
            or stress == "critical" != worker.stress
        )

    def _surprise(self) -> bool:
        board, scenario = self.board, self.scenario
        news = scenario.arrivals.get(board.tick)
        if scenario.move and scenario.move.tick == board.tick and scenario.move.job not in board.finished:
            news = scenario.move.job
        if news:
            board.jobs[news] = scenario.jobs[news]
        absence = scenario.absence
        if absence and board.tick in (absence.tick, absence.until):
            worker = board.workers[absence.worker]
            if worker.status != "burnt_out":
                leaves = board.tick == absence.tick
                board.workers[worker.id] = (
                    worker.given("away", back=absence.until) if leaves else worker.given("idle")
                )
                return True
        return bool(news)


def _find(what: str, name: str, known: Mapping[str, T]) -> T:
    if (found := known.get(name.casefold())) is None:
        raise Refusal("not_found", f"There is no {what} {echo(name)}. Use one of: {', '.join(known)}.")
    return found
