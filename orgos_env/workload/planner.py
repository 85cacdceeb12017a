"""The reference policy: rest whoever needs it, and take the earliest deadline first."""

from operator import attrgetter

from orgos_env.workload.actions import Delay, Focus, Order, Switch, TakeBreak, Work
from orgos_env.workload.team.board import Board, Job, Worker

LONG_WAIT = 20
# The reference focuses only on so few ticks of work. Deadlines follow it: with less, play that is safe without
# reading would meet them, and with more, an agent that falls behind could not catch up.
_SPRINT = 6


def next_order(board: Board) -> Order:
    """The order to give, judging by what is on the board alone."""
    workers = board.workers.values()
    for worker in workers:
        if worker.task and worker.needs_break:
            return TakeBreak(worker_id=worker.id)

    if waiting := sorted(board.waiting(), key=attrgetter("deadline")):
        job = waiting[0]
        if free := [worker for worker in workers if _is_free(worker)]:
            order = Focus if board.work_left(job) <= _SPRINT else Work
            return order(task_id=job.id, worker_id=_best(free, waiting).id)
        if job.priority == "critical" and (spare := _least_pressed(board, job)):
            return Switch(task_id=job.id, worker_id=spare.id)

    for worker in workers:
        if worker.status == "idle" and worker.needs_break:
            return TakeBreak(worker_id=worker.id)
    return Delay(ticks=LONG_WAIT)


def _is_free(worker: Worker) -> bool:
    if worker.status == "break":
        return worker.fatigue == worker.stress == "low"
    return worker.status in ("idle", "rested") and not worker.needs_break


def _best(free: list[Worker], waiting: list[Job]) -> Worker:
    """For the first waiting task: its expert, or else someone whom the next ones do not need, and fresh."""
    first, *wanted = (job.type for job in waiting[: len(free)])
    return min(free, key=lambda one: (one.expertise != first, one.expertise in wanted, one.fatigue != "low"))


def _least_pressed(board: Board, job: Job) -> Worker | None:
    """The worker whose task is due last, if that is after this one."""
    spare, latest = None, job.deadline
    for worker in board.workers.values():
        if worker.task and board.jobs[worker.task].deadline > latest:
            spare, latest = worker, board.jobs[worker.task].deadline
    return spare
