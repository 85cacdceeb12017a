"""Drawing a scenario, and fitting its deadlines to the reference."""

from collections.abc import Iterator
from itertools import combinations, cycle
from typing import Literal, NamedTuple

from orgos_env.core import Draw
from orgos_env.workload.actions import Order
from orgos_env.workload.planner import next_order
from orgos_env.workload.team import rules
from orgos_env.workload.team.board import Job, Worker
from orgos_env.workload.team.scenario import Absence, Move, Scenario, Setback
from orgos_env.workload.team.world import TeamWorld


class Level(NamedTuple):
    """A difficulty.

    Attributes:
        tasks: All of them, the urgent ones included.
        setbacks: How many tasks hide one.
        slack: The ticks by which a deadline may follow the reference's finishing of its task.
        disruptions: Whether a deadline moves up and a worker is called away.
        advice: What the manager points out.
    """

    tasks: int
    dependencies: int
    ticks: int
    setbacks: int
    slack: tuple[int, int] = (2, 3)
    urgent: int = 0
    disruptions: bool = False
    advice: tuple[str, ...] = ()


LEVELS = {
    "easy": Level(4, 0, 50, setbacks=4, advice=("rest", "near")),
    "medium": Level(5, 0, 50, setbacks=5, advice=("near",)),
    "hard": Level(8, 3, 60, setbacks=6, slack=(3, 4), urgent=2, advice=("near", "blocked")),
    "expert": Level(10, 6, 60, setbacks=6, slack=(3, 4), urgent=2, disruptions=True),
}

_WORKERS = ("w1", "w2", "w3")
_URGENT_TYPES = ("email", "call")
_SETBACK_KINDS: tuple[Literal["fatigue", "stress"], ...] = ("fatigue", "stress")
_SIZES = (6, 12)
_LAST_SETBACK = 3  # More than any tick of work, so that no task is finished before its setback is due.
_FITTING_ROUNDS = 8
_FAR = 1000


def draw_scenario(draw: Draw, level: Level) -> Scenario:
    """A scenario in which the reference finishes every task shortly before its deadline."""
    while True:
        if (scenario := _fit(_draft(draw, level), draw, level.slack)) and _gives_notice(scenario):
            return scenario


def play_reference(world: TeamWorld) -> Iterator[Order]:
    """Play the reference straight on the world, which spares the cost of writing and reading results."""
    while not world.over:
        order = next_order(world.board)
        order.carry_out(world)
        yield order


def _draft(draw: Draw, level: Level) -> Scenario:
    """A scenario whose deadlines are too far off to matter, except that they set an order."""
    types = list(rules.DRAINS)
    energies = {name: draw.uniform(0.5, 1.0) for name in _WORKERS}
    workers = {
        name: Worker(name, expertise, rules.fatigue_level(energies[name]))
        for name, expertise in zip(_WORKERS, draw.sample(types, len(_WORKERS)), strict=True)
    }

    sizes = {f"t{number}": draw.integer(*_SIZES) for number in range(1, level.tasks + 1)}
    known = draw.shuffled(list(sizes)[: level.tasks - level.urgent])
    links = draw.sample(list(combinations(known, 2)), level.dependencies)
    jobs, arrivals, tick = {}, {}, 0
    for name, size in sizes.items():
        if name in known:
            kind, priority, rank = draw.choice(types), draw.choice(list(rules.WEIGHTS)), known.index(name)
        else:
            kind, priority, rank = draw.choice(_URGENT_TYPES), "critical", -1
            tick += draw.integer(5, 12)
            arrivals[tick] = name
        after = tuple(sorted(first for first, then in links if then == name))
        jobs[name] = Job(name, kind, priority, size, _FAR + rank, after)

    kinds = cycle(draw.shuffled(_SETBACK_KINDS))
    setbacks = {
        name: Setback(draw.integer(_LAST_SETBACK, sizes[name] - 1), next(kinds))
        for name in draw.sample(list(sizes), level.setbacks)
    }

    move = absence = None
    if level.disruptions:
        moved_at = draw.choice([tick for tick in range(4, 13) if tick not in arrivals])
        move = Move(moved_at, draw.choice(links)[1], draw.integer(4, 8))
        leaves = draw.integer(8, 24)
        absence = Absence(leaves, draw.choice(_WORKERS), leaves + draw.integer(4, 7))
    return Scenario(level.ticks, workers, energies, jobs, setbacks, arrivals, move, absence)


def _fit(scenario: Scenario, draw: Draw, slacks: tuple[int, int]) -> Scenario | None:
    """Move the deadlines behind the reference until they stay there, or give up.

    One round is not enough, because deadlines decide the reference's order of work and the workers' stress.
    """
    slack = {name: draw.choice(slacks) for name in scenario.jobs}
    for _ in range(_FITTING_ROUNDS):
        world = TeamWorld(scenario)
        for _ in play_reference(world):
            pass
        finished = world.board.finished
        if len(finished) < len(scenario.jobs):
            return None
        misfits = {
            name: job._replace(deadline=finished[name] + slack[name])
            for name, job in scenario.jobs.items()
            if job.deadline - finished[name] not in slacks
        }
        if not misfits:
            return scenario
        scenario = scenario._replace(jobs={**scenario.jobs, **misfits})
    return None


def _gives_notice(scenario: Scenario) -> bool:
    """Whether each deadline is within the episode, and each late announcement leaves time to do the task."""
    announced = dict(scenario.arrivals)
    if scenario.move:
        announced[scenario.move.tick] = scenario.move.job
    jobs = scenario.jobs
    return all(
        job.deadline <= scenario.horizon for job in (*jobs.values(), *scenario.opening().jobs.values())
    ) and all(jobs[name].deadline - tick >= jobs[name].estimate for tick, name in announced.items())
