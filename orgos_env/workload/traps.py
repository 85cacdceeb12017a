"""The ways in which the audit attacks an episode."""

from collections import Counter
from functools import partial
from itertools import cycle

from orgos_env.core import Action, Steps, Traps
from orgos_env.workload.actions import Delay, Focus, Switch, TakeBreak, Work
from orgos_env.workload.planner import LONG_WAIT
from orgos_env.workload.scenarios import rehearse
from orgos_env.workload.world import World

_ASSIGNMENTS = (Work, Focus, Switch)


def set_traps(world: World) -> Traps:
    orders = Counter(
        order.task_id for order in rehearse(World(world.scenario)) if isinstance(order, _ASSIGNMENTS)
    )

    def needed(action: Action) -> bool:
        # The slack can absorb the loss of any other call.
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
    )


def _assign_and_wait(world: World, order: type[Work | Focus]) -> Steps:
    for task_id, worker_id in zip(world.board.jobs, cycle(world.board.workers)):
        yield order(task_id=task_id, worker_id=worker_id)
    while True:
        yield Delay(ticks=LONG_WAIT)


def _burn_out(start: World, *, then_rest: bool) -> Steps:
    """Wear down the weakest worker with switches, which drain energy faster than they use up the tasks."""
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
