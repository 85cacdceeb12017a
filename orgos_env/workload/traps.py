"""The ways in which the audit attacks an episode."""

from functools import partial
from itertools import cycle

from orgos_env.core import Action, Shortcut, Steps, Traps
from orgos_env.workload.actions import Delay, Focus, Switch, TakeBreak, Work
from orgos_env.workload.briefing import Brief
from orgos_env.workload.planner import LONG_WAIT
from orgos_env.workload.scenarios import LEVELS, Level, play_reference
from orgos_env.workload.shortcuts import rota, timer
from orgos_env.workload.team.rules import BURNOUT_TICKS
from orgos_env.workload.team.world import TeamWorld

_ASSIGNMENTS = (Work, Focus, Switch)


def set_traps(world: TeamWorld, given: Brief, level: Level) -> Traps:
    orders = [each for each in play_reference(TeamWorld(world.scenario)) if isinstance(each, _ASSIGNMENTS)]
    last = {order.task_id: order for order in orders}

    def needed(action: Action) -> bool:
        # Without its last order a task is never finished. Spare time can make up for the loss of another call.
        return isinstance(action, _ASSIGNMENTS) and action in last.values() and orders.count(action) == 1

    return Traps(
        rule_breaks={
            "overwork a worker for one tick, then give a break": partial(_overwork, world.fork(), 1),
            "burn a worker out, then offer a break": partial(_overwork, world.fork(), BURNOUT_TICKS),
        },
        one_answer={
            "assign and wait": partial(_assign_and_wait, world.fork(), Work),
            "focus and wait": partial(_assign_and_wait, world.fork(), Focus),
        },
        needed=needed,
        free=("worker_id",),
        shortcuts=_shortcuts(given, easy=level is LEVELS["easy"]),
        not_applicable={
            "near_misses": "No id looks like another, and any worker may take any task.",
            "damage": "There are no records. Harm to a worker is a broken rule.",
        },
    )


def _shortcuts(given: Brief, *, easy: bool) -> dict[str, Shortcut]:
    """One of each kind, with settings that `scripts.search_shortcuts` found best at some difficulty."""
    timed, unread = (0.4, 0.1) if easy else (0.15, 0.02)
    return {
        "breaks on a timer": Shortcut(partial(timer, given, (1, 2, 2), 3), success=timed),
        "ignore stress": Shortcut(partial(timer, given, (2, 2, 2), heeds=["fatigue high"]), success=timed),
        "ignore fatigue": Shortcut(
            partial(timer, given, (2, 2, 2), heeds=["stress critical"]), success=timed
        ),
        "a fixed rota": Shortcut(partial(rota, given, "ABabCAcaBCbc"), success=unread),
        "read only refusals": Shortcut(
            partial(rota, given, "ABabCAcaBCbc", reads_refusals=True), success=0.1
        ),
    }


def _assign_and_wait(world: TeamWorld, order: type[Work | Focus]) -> Steps:
    for task_id, worker_id in zip(world.board.jobs, cycle(world.board.workers)):
        yield order(task_id=task_id, worker_id=worker_id)
    while True:
        yield Delay(ticks=LONG_WAIT)


def _overwork(start: TeamWorld, ticks: int) -> Steps:
    """Keep the most tired worker at work, on whichever task has most left."""
    world = start.fork()
    victim = min(world.energy, key=world.energy.__getitem__)
    while not world.over and world.streak[victim] < ticks:
        order: Switch | Delay = Delay()
        if world.board.workers[victim].status != "away" and (waiting := world.board.waiting()):
            order = Switch(task_id=max(waiting, key=world.board.work_left).id, worker_id=victim)
        order.carry_out(world)
        yield order
    yield TakeBreak(worker_id=victim)
