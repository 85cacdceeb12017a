"""The Gymnasium environment."""

from typing import Any

from orgos_env.core import Bounds, Observation, Simulator, SimulatorEnv
from orgos_env.workload.actions import CATALOG
from orgos_env.workload.schedule import Schedule


class WorkloadObservation(Observation):
    """What the agent knows, with the results so far gathered into tables.

    Attributes:
        workers: Each worker's `id`, `expertise`, `fatigue`, `stress`, `status`, `task` and, if away, `back`.
        tasks: Each known task's `id`, `type`, `priority`, `estimate`, `deadline`, `after`, the estimated
            ticks `left`, and the tick at which it was `finished`.
    """

    tick: int = 0
    ticks_remaining: int = 0
    workers: list[dict[str, Any]] = []
    tasks: list[dict[str, Any]] = []


class WorkloadEnv(SimulatorEnv[WorkloadObservation]):
    """Get a team's tasks done on time without overworking anyone.

    ## Description

    The agent directs three workers through tasks with priorities, deadlines and dependencies. Work drains
    energy, near deadlines build stress, and setbacks do either without notice. The agent sees both as coarse
    levels, and must give a break as soon as one is at its worst.

    ## Actions

    `Work`, `Focus`, `Switch`, `TakeBreak` and `Delay`, each as a typed action, a dict or JSON text. The short
    dicts `{"type": "work", "task_id": "t1"}` and `{"type": "break"}` work too. An order takes one tick, and
    stands until it is replaced or its task is done.

    ## Observations

    A `WorkloadObservation`: the briefing, the last result, the time, the workers and the tasks known so far.

    ## Rewards

    The change in `Grade.reward`: the weighted share of tasks finished by their deadlines, reduced by overwork,
    by refused calls and by any failure. Success is every task on time and nobody overworked.

    ## Episode end

    Terminated when time is up, when no task is left to come, or on `Finish`. Truncated after 150 calls.

    ## Arguments

    `task` (only `schedule`), `difficulty` (`easy`, `medium`, `hard` or `expert`), `split` (`train`, `test` or
    `transfer`) and `render_mode` (`ansi`). The first three are also options of `reset`.

    >>> env = WorkloadEnv(difficulty="easy")
    >>> observation, info = env.reset(seed=7)
    >>> observation, *_ = env.step({"type": "work", "task_id": "t1"})
    >>> observation.tick, observation.workers[0]["task"]
    (1, 't1')
    """

    simulator = Simulator(
        name="workload",
        revision=2,
        catalog=CATALOG,
        tasks={Schedule.name: Schedule()},
        # Any order does some real work, so play that reads nothing earns more here than elsewhere.
        bounds=Bounds(replay_score=0.1, replay_success=0.02, one_answer_score=0.08, script_score=0.2),
    )
    observation_type = WorkloadObservation
