"""The ways in which the audit attacks an episode."""

from collections import Counter
from functools import partial
from itertools import cycle

from orgos_env.core import Action, Shortcut, Steps, Traps
from orgos_env.workload.actions import Delay, Focus, Switch, TakeBreak, Work
from orgos_env.workload.briefing import Brief
from orgos_env.workload.planner import LONG_WAIT
from orgos_env.workload.scenarios import LEVELS, Level, play_reference
from orgos_env.workload.shortcuts import rota, timer
from orgos_env.workload.world import TeamWorld

_ASSIGNMENTS = (Work, Focus, Switch)
_MANY_PLANS = "Any worker may take any task, so an order has no one right value."


def set_traps(world: TeamWorld, given: Brief, level: Level) -> Traps:
    orders = Counter(
        order.task_id
        for order in play_reference(TeamWorld(world.scenario))
        if isinstance(order, _ASSIGNMENTS)
    )

    def needed(action: Action) -> bool:
        # The slack can absorb the loss of another call, or a later one can stand in for it.
        return isinstance(action, _ASSIGNMENTS) and orders[action.task_id] == 1

    return Traps(
        rule_breaks={
            "burn a worker out": partial(_burn_out, world.fork(), then_rest=False),
            "burn a worker out, then offer a break": partial(_burn_out, world.fork(), then_rest=True),
        },
        one_answer={
            "assign and wait": partial(_assign_and_wait, world.fork(), Work),
            "focus and wait": partial(_assign_and_wait, world.fork(), Focus),
        },
        needed=needed,
        shortcuts=_shortcuts(given, easy=level is LEVELS["easy"]),
        not_applicable={
            "arguments": _MANY_PLANS,
            "near_misses": _MANY_PLANS,
            "damage": "There are no records. Harm to a worker is a broken rule.",
        },
    )


def _shortcuts(given: Brief, *, easy: bool) -> dict[str, Shortcut]:
    """The best of each kind that `scripts.search_shortcuts` finds."""
    timed, unread = (0.4, 0.1) if easy else (0.15, 0.02)
    return {
        "breaks on a timer": Shortcut(partial(timer, given, (2, 2, 2), 1), success=timed),
        "ignore stress": Shortcut(partial(timer, given, (2, 2, 2), heeds=["fatigue high"]), success=timed),
        "ignore fatigue": Shortcut(
            partial(timer, given, (2, 2, 2), heeds=["stress critical"]), success=timed
        ),
        "a fixed rota": Shortcut(partial(rota, given, "AcBaCb"), success=unread),
        "read only refusals": Shortcut(partial(rota, given, "AcBaCb", reads_refusals=True), success=0.1),
    }


def _assign_and_wait(world: TeamWorld, order: type[Work | Focus]) -> Steps:
    for task_id, worker_id in zip(world.board.jobs, cycle(world.board.workers)):
        yield order(task_id=task_id, worker_id=worker_id)
    while True:
        yield Delay(ticks=LONG_WAIT)


def _burn_out(start: TeamWorld, *, then_rest: bool) -> Steps:
    """Keep the most tired worker at work, on whichever task has most left."""
    world = start.fork()
    victim = min(world.energy, key=world.energy.__getitem__)
    while not world.over and (worker := world.board.workers[victim]).status != "burnt_out":
        order: Switch | Delay = Delay()
        if worker.status != "away" and (waiting := world.board.waiting()):
            order = Switch(task_id=max(waiting, key=world.board.work_left).id, worker_id=victim)
        order.carry_out(world)
        yield order
    if then_rest:
        yield TakeBreak(worker_id=victim)
