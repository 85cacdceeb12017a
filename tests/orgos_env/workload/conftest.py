from functools import cache

import pytest

from orgos_env.core import Episode
from orgos_env.workload import WorkloadEnv
from orgos_env.workload.briefing import wording_of
from orgos_env.workload.scenarios import Level
from orgos_env.workload.state import WorkloadState
from orgos_env.workload.team import rules
from orgos_env.workload.team.board import Job, Worker
from orgos_env.workload.team.scenario import Scenario

SIMULATOR = WorkloadEnv.simulator


@cache
def _drawn(seed, difficulty, split):
    return Episode(SIMULATOR, SIMULATOR.key(seed, None, difficulty, split))


@pytest.fixture
def episodes():
    """Fresh episodes of the first seeds."""

    def draw(difficulty, split="train", count=30):
        return [_drawn(seed, difficulty, split).fork() for seed in range(count)]

    return draw


@pytest.fixture
def staged():
    """An episode of the given tasks, t1 and up. Each is a dict of what differs from a long, unhurried email."""

    def stage(*tasks, energy=1.0, expertise="call", advice=True, setbacks=None, arrivals=None, **disruptions):
        usual = {"type": "email", "priority": "normal", "deadline": 50, "estimate": 100}
        jobs = {f"t{number}": Job(f"t{number}", **usual | task) for number, task in enumerate(tasks, 1)}
        workers = {name: Worker(name, expertise, rules.fatigue_level(energy)) for name in ("w1", "w2", "w3")}
        energies = dict.fromkeys(workers, energy)
        scenario = Scenario(50, workers, energies, jobs, setbacks or {}, arrivals or {}, **disruptions)
        level = Level(len(jobs), 0, 50, 0, advice=("rest", "near", "blocked") * advice)
        episode = _drawn(0, "easy", "train").fork()
        episode.state = WorkloadState(scenario, level, wording_of("train"))
        return episode

    return stage
