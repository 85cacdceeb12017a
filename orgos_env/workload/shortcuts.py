"""Policies that leave part of the state unread. None of them may pay."""

from collections.abc import Collection, Sequence
from itertools import cycle
from operator import attrgetter

from orgos_env.core import Steps
from orgos_env.workload.actions import Delay, Focus, Order, TakeBreak, Work
from orgos_env.workload.briefing import Brief
from orgos_env.workload.planner import LONG_WAIT
from orgos_env.workload.reports import read_report
from orgos_env.workload.team.board import Worker


def timer(
    given: Brief, stints: Sequence[int], rest: int = 0, *, focus: bool = True, heeds: Collection[str] = ()
) -> Steps:
    """Give out the earliest deadline first, and breaks by the clock. It reads all but fatigue and stress.

    Args:
        given: The briefing.
        stints: For each worker, the ticks of work before a break.
        rest: The ticks of a break, or 0 to wait until the worker is shown as rested.
        focus: Whether tasks are given out with `Focus`.
        heeds: Levels that bring a break at once after all, such as `fatigue high`.
    """
    board, assign = given.board(), Focus if focus else Work
    stint = dict(zip(board.workers, stints, strict=True))
    worked, break_began = dict.fromkeys(stint, 0), dict.fromkeys(stint, 0)

    def is_free(worker: Worker) -> bool:
        if rest and worker.status in ("break", "rested"):
            return board.tick - break_began[worker.id] >= rest
        return worker.status in ("idle", "rested")

    while True:
        busy = [one for one in board.workers.values() if one.task]
        active = busy + [one for one in board.workers.values() if one.status == "idle"]
        due = [one for one in active if f"fatigue {one.fatigue}" in heeds or f"stress {one.stress}" in heeds]
        due += [one for one in active if worked[one.id] >= stint[one.id]]
        free = list(filter(is_free, board.workers.values()))
        order: Order = Delay()
        if due:
            order = TakeBreak(worker_id=due[0].id)
            worked[due[0].id], break_began[due[0].id] = 0, board.tick
            busy = [one for one in busy if one is not due[0]]
        elif free and (job := min(board.waiting(), key=attrgetter("deadline"), default=None)):
            busy.append(min(free, key=lambda one: one.expertise != job.type))
            order = assign(task_id=job.id, worker_id=busy[-1].id)
        for one in busy:
            worked[one.id] += 1
        read_report(board, (yield order), given.terms)


def rota(given: Brief, orders: str, *, focus: bool = True, reads_refusals: bool = False) -> Steps:
    """Repeat a round of orders, and give out the briefing's tasks in turn, in the order of their deadlines.

    Args:
        given: The briefing.
        orders: The round. `A` to `C` give that worker a task, and `a` to `c` a break. `.` waits for a tick,
            and `-` until something happens.
        focus: Whether tasks are given out with `Focus`.
        reads_refusals: Offer each task until one is accepted, starting with the two that may have arrived.
    """
    assign = Focus if focus else Work
    known = [job.id for job in sorted(given.jobs, key=attrgetter("deadline"))]
    turns, unfinished = cycle(known), [f"t{len(known) + 1}", f"t{len(known) + 2}", *known]
    for letter in cycle(orders):
        if not letter.isalpha():
            yield Delay(ticks=1 if letter == "." else LONG_WAIT)
            continue
        worker = given.workers["abc".index(letter.lower())].id
        if letter.islower():
            yield TakeBreak(worker_id=worker)
        elif not reads_refusals:
            yield assign(task_id=next(turns), worker_id=worker)
        else:
            for task in unfinished.copy():
                error = (yield assign(task_id=task, worker_id=worker)).get("error")
                if error == "task_finished":
                    unfinished.remove(task)
                elif error in (None, "worker_busy", "worker_unavailable"):
                    break
