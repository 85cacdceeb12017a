"""Orders, the passing of ticks, and surprises."""

from collections.abc import Mapping
from math import ceil
from typing import Self, TypeVar

from orgos_env.core.result import Refusal, echo
from orgos_env.workload.team import rules
from orgos_env.workload.team.board import Job, Worker
from orgos_env.workload.team.scenario import Scenario

T = TypeVar("T")


class TeamWorld:
    """The board, and the numbers behind it.

    Attributes:
        remaining: For each task, its exact ticks of work left.
        setbacks: Those that are yet to strike.
        overwork: For each worker, the ticks worked while shown to need a break.
        streak: Likewise, but only since they last did not need one.
        warned: The last tick at which a worker on a task came to need a break.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.board = scenario.opening()
        self.remaining = {name: float(job.estimate) for name, job in scenario.jobs.items()}
        self.setbacks = dict(scenario.setbacks)
        self.energy = dict(scenario.energies)
        self.stress = dict.fromkeys(scenario.workers, 0.0)
        self.overwork = dict.fromkeys(scenario.workers, 0)
        self.streak = dict.fromkeys(scenario.workers, 0)
        self.warned = 0

    def fork(self) -> Self:
        twin = object.__new__(type(self))
        twin.scenario, twin.warned, twin.board = self.scenario, self.warned, self.board.copy()
        twin.remaining, twin.setbacks = self.remaining.copy(), self.setbacks.copy()
        twin.energy, twin.stress = self.energy.copy(), self.stress.copy()
        twin.overwork, twin.streak = self.overwork.copy(), self.streak.copy()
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
        drain, pace = rules.DRAINS[job.type], rules.EXPERTISE_GAIN if worker.expertise == job.type else 1.0
        if worker.status == "focus":
            drain, pace = drain * rules.FOCUS_DRAIN, pace * rules.FOCUS_GAIN
        self.remaining[job.id] -= pace
        before = self.energy[name], self.stress[name]
        self.energy[name] = max(0.0, self.energy[name] - drain)

        status, task = worker.status, worker.task
        if self.remaining[job.id] <= 0:
            board.finished[job.id] = board.tick
            board.left.pop(job.id, None)
            status, task = "idle", None
        else:
            board.left[job.id] = ceil(self.remaining[job.id])
            if job.deadline - board.tick <= rules.NEAR:
                pressure = rules.NEAR_STRESS if board.tick <= job.deadline else rules.OVERDUE_STRESS
                self.stress[name] = min(1.0, self.stress[name] + pressure * rules.WEIGHTS[job.priority])

        if worker.needs_break:
            self.overwork[name] += 1
            self.streak[name] += 1
            if self.streak[name] == rules.BURNOUT_TICKS:
                status, task = "burnt_out", None
        elif task:
            self.streak[name] = 0
            self._warn(name, task, *before)
        return self._show(worker, status, task)

    def _warn(self, name: str, task: str, energy_before: float, stress_before: float) -> None:
        """Let a worker come to need a break, by a setback or by wear, if nobody else has in this tick.

        There is one order to a tick, so a second warning could not be answered in time. It waits its turn.
        """
        energy, stress, setback = self.energy[name], self.stress[name], self.setbacks.get(task)
        if self.warned == self.board.tick:
            energy, stress = max(energy, rules.LEAST_SAFE_ENERGY), min(stress, rules.MOST_SAFE_STRESS)
        elif setback and self.remaining[task] <= setback.left:
            del self.setbacks[task]
            # The other level stays as it was, so that watching only that one is never enough.
            if setback.raises == "fatigue":
                energy, stress = min(energy, rules.SETBACK_ENERGY), stress_before
            else:
                energy, stress = max(energy_before, rules.LEAST_SAFE_ENERGY), rules.SETBACK_STRESS
        if energy < rules.LEAST_SAFE_ENERGY or stress > rules.MOST_SAFE_STRESS:
            self.warned = self.board.tick
        self.energy[name], self.stress[name] = energy, stress

    def _recover(self, worker: Worker) -> bool:
        name = worker.id
        self.energy[name] = min(1.0, self.energy[name] + rules.BREAK_ENERGY)
        self.stress[name] = max(0.0, self.stress[name] - rules.BREAK_RELIEF)
        rested = self.energy[name] >= rules.RESTED and rules.stress_level(self.stress[name]) == "low"
        return self._show(worker, "rested" if rested else "break", None)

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
