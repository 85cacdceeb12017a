"""Drawing a scenario, and fitting its deadlines to the reference."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from orgos_env.core import Draw
from orgos_env.workload import rules
from orgos_env.workload.actions import Order
from orgos_env.workload.board import Job, Worker
from orgos_env.workload.planner import next_order
from orgos_env.workload.world import Absence, Move, Scenario, World


class Level(NamedTuple):
    """A difficulty. `tasks` includes the urgent ones, and `upsets` are a moved deadline and an absence."""

    tasks: int
    dependencies: int
    ticks: int
    urgent: int = 0
    upsets: bool = False
    advice: bool = True
    needs_breaks: bool = True


LEVELS = {
    "easy": Level(4, 0, 50, needs_breaks=False),
    "medium": Level(5, 0, 50),
    "hard": Level(8, 3, 60, urgent=2),
    "expert": Level(10, 6, 60, urgent=2, upsets=True, advice=False),
}
SLACK = (2, 3)

_WORKERS = ("w1", "w2", "w3")
_URGENT_TYPES = ("email", "call")
_FITTING_ROUNDS = 8
_FAR = 1000


def draw_scenario(draw: Draw, level: Level) -> Scenario:
    """A scenario in which the reference finishes every task 2 or 3 ticks before its deadline."""
    while True:
        sketch = _sketch(draw, level)
        if level.needs_breaks and not _needs_breaks(sketch):
            continue
        if (scenario := _fit(sketch, draw)) and _gives_notice(scenario):
            return scenario


def rehearse(world: World) -> Iterator[Order]:
    """Play the reference straight on the world, which spares the cost of writing and reading results."""
    while not world.over:
        order = next_order(world.board)
        order.carry_out(world)
        yield order


def _sketch(draw: Draw, level: Level) -> Scenario:
    """A scenario whose deadlines are too far off to matter, except that they set an order."""
    types = list(rules.PACES)
    energies = {name: draw.uniform(0.5, 1.0) for name in _WORKERS}
    workers = {
        name: Worker(name, expertise, rules.fatigue_level(energies[name]))
        for name, expertise in zip(_WORKERS, draw.sample(types, len(_WORKERS)), strict=True)
    }

    sizes = {f"t{number}": draw.uniform(1.0, 2.0) for number in range(1, level.tasks + 1)}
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
        jobs[name] = Job(name, kind, priority, rules.estimate(kind, size), _FAR + rank, after)

    move = absence = None
    if level.upsets:
        moved_at = draw.choice([tick for tick in range(4, 13) if tick not in arrivals])
        move = Move(moved_at, draw.choice(links)[1], draw.integer(4, 8))
        leaves = draw.integer(8, 24)
        absence = Absence(leaves, draw.choice(_WORKERS), leaves + draw.integer(4, 7))
    return Scenario(level.ticks, workers, energies, jobs, sizes, arrivals, move, absence)


def _needs_breaks(scenario: Scenario) -> bool:
    skills = {worker.expertise for worker in scenario.workers.values()}
    work = (
        (job.type, scenario.sizes[job.id] / (rules.EXPERTISE_GAIN if job.type in skills else 1))
        for job in scenario.jobs.values()
    )
    return rules.needs_breaks(scenario.energies.values(), work)


def _fit(scenario: Scenario, draw: Draw) -> Scenario | None:
    """Move the deadlines behind the reference until they stay there, or give up.

    One round is not enough, because deadlines decide the reference's order of work and the workers' stress.
    """
    slack = {name: draw.choice(SLACK) for name in scenario.jobs}
    for _ in range(_FITTING_ROUNDS):
        world = World(scenario)
        for _ in rehearse(world):
            pass
        finished = world.board.finished
        if len(finished) < len(scenario.jobs) or world.overwork:
            return None
        misfits = {
            name: job._replace(deadline=finished[name] + slack[name])
            for name, job in scenario.jobs.items()
            if job.deadline - finished[name] not in SLACK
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
