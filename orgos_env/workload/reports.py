"""A result is the difference between two boards. Here it is written, and read back."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from orgos_env.core import Result
from orgos_env.workload.team.board import Board, Job, Worker


class Terms(NamedTuple):
    """The field names of results."""

    tick: str = "tick"
    done: str = "done"
    missed: str = "missed"
    new: str = "new"
    moved: str = "moved"
    left: str = "left"
    over: str = "over"
    status: str = "status"
    fatigue: str = "fatigue"
    stress: str = "stress"
    back: str = "back"
    type: str = "type"
    priority: str = "priority"
    estimate: str = "ticks"
    deadline: str = "due"
    advice: str = "advice"
    rest: str = "rest"
    near: str = "due_soon"
    blocked: str = "blocked"


def write_report(before: Board, after: Board, terms: Terms) -> Result:
    """The time and what changed."""
    result: Result = {terms.tick: after.tick}
    if done := [name for name in after.finished if name not in before.finished]:
        result[terms.done] = done
    for name, job in after.jobs.items():
        if name not in before.jobs:
            result.setdefault(terms.new, {})[name] = {
                terms.type: job.type,
                terms.priority: job.priority,
                terms.estimate: job.estimate,
                terms.deadline: job.deadline,
            }
        elif job.deadline != before.jobs[name].deadline:
            result.setdefault(terms.moved, {})[name] = job.deadline
        elif job.deadline == after.tick and name not in after.finished:
            result.setdefault(terms.missed, []).append(name)
    for name, worker in after.workers.items():
        if worker != before.workers[name]:
            old = _fields(before.workers[name], terms).items()
            result[name] = dict(item for item in _fields(worker, terms).items() if item not in old)
    if left := {name: ticks for name, ticks in after.left.items() if ticks != before.left.get(name)}:
        result[terms.left] = left
    return result


def _fields(worker: Worker, terms: Terms) -> dict[str, Any]:
    status = f"{worker.status} {worker.task}" if worker.task else worker.status
    fields = {terms.status: status, terms.fatigue: worker.fatigue, terms.stress: worker.stress}
    return fields | {terms.back: worker.back} if worker.back else fields


def advise(before: Board, after: Board, terms: Terms, topics: Collection[str]) -> Mapping[str, list[str]]:
    """The manager's advice. Blocked tasks are named when they change, since they stay so for long."""
    active = [worker for worker in after.workers.values() if worker.task or worker.status == "idle"]
    unfinished = after.unfinished()
    changed = not before.tick or len(before.finished) != len(after.finished)
    advice = {
        "rest": [worker.id for worker in active if worker.needs_break],
        "near": [job.id for job in unfinished if after.is_near(job)],
        "blocked": [job.id for job in unfinished if changed and after.blockers(job)],
    }
    return {getattr(terms, topic): advice[topic] for topic in topics if advice[topic]}


def read_report(board: Board, result: Result, terms: Terms) -> None:
    """Bring a board up to date with a result. An error changes nothing."""
    board.tick = result.get(terms.tick, board.tick)
    board.left.update(result.get(terms.left, ()))
    for name in result.get(terms.done, ()):
        board.finished[name] = board.tick
        board.left.pop(name, None)
    for name, job in result.get(terms.new, {}).items():
        board.jobs[name] = Job(
            name, job[terms.type], job[terms.priority], job[terms.estimate], job[terms.deadline]
        )
    for name, deadline in result.get(terms.moved, {}).items():
        if name in board.jobs:
            board.jobs[name] = board.jobs[name]._replace(deadline=deadline)
    for name, worker in board.workers.items():
        if name in result:
            fields = _fields(worker, terms) | result[name]
            status, _, task = fields[terms.status].partition(" ")
            back = fields.get(terms.back) if status == "away" else None
            levels = fields[terms.fatigue], fields[terms.stress]
            board.workers[name] = Worker(name, worker.expertise, *levels, status, task or None, back)
