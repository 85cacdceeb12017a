"""The variety, speed and size of the built-in domains."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from itertools import groupby, islice
from statistics import median

from benchmarks.measure import Row, seconds_per_call
from benchmarks.simulator import short_episode
from benchmarks.tokens import count, schema_tokens
from orgos_env.core import Episode, Simulator
from orgos_env.domains import COMMON_TOOLS, domain_env, list_domains
from orgos_env.domains.api.operations import ListRecords, LookUp
from orgos_env.domains.state import DomainState
from tool_envs import OrgOSTools, ToolEnv, factory
from tool_envs.data import demo_rows

LINKED = ("hotel", "cloud_ops", "freight", "clinic")
EPISODES = 1000
_SUITE = """
import psutil, time
import tool_envs
tool_envs.suite()
print(time.process_time(), psutil.Process().memory_info().rss / 2**20)
"""


def solved(simulator: Simulator, seed: int, difficulty: str, split: str = "train") -> Episode:
    episode = Episode(simulator, simulator.key(seed, None, difficulty, split))
    return episode.play(episode.reference())


def sequence(episode: Episode) -> tuple[str, ...]:
    return tuple(name for name, _ in groupby(step.action.operation for step in episode.trace if step.action))


def shapes(episode: Episode) -> set[frozenset[str]]:
    assert isinstance(episode.state, DomainState)
    return set(episode.state._plan.scene.shapes)


def variety() -> list[Row]:
    sequences, novel, blocked = [], [], []
    for name in LINKED:
        simulator = domain_env(name).simulator
        train = [solved(simulator, seed, "hard") for seed in range(EPISODES)]
        sequences.append(len(set(map(sequence, train))))
        blocked += [vars(episode.trace[-1].action)["outcome"] != "done" for episode in train]
        seen = set().union(*map(shapes, train))
        novel += [not shapes(solved(simulator, seed, "hard", "transfer")) <= seen for seed in range(100)]
    lookups = [
        any(
            isinstance(step.action, LookUp)
            for step in solved(domain_env(name).simulator, seed, "direct").trace
        )
        for name in list_domains()
        for seed in range(30)
    ]
    share, of = sum(lookups) / len(lookups), f"fewest of {len(LINKED)} domains"
    return [
        Row(
            f"Different sequences of operations in {EPISODES:,} `hard` episodes, {of}",
            f"{min(sequences)}",
            "at least 300",
            min(sequences) >= 300,
        ),
        Row("`hard` episodes of which a part cannot be done", f"{sum(blocked) / len(blocked):.1%}"),
        Row(
            "`transfer` episodes at `hard` with a combination of parts that `train` lacks",
            f"{sum(novel)} of {len(novel)}",
            "all",
            all(novel),
        ),
        Row(
            "`direct` requests that are a lookup, over all domains",
            f"{share:.0%}",
            "at least 40%",
            share >= 0.4,
        ),
    ]


def ten_lists(tools: ToolEnv, names: list[str], seed: int) -> None:
    tools.reset(seed=seed)
    for name in names:
        getattr(tools, name)()
    tools.get_reward()


def speed() -> list[Row]:
    jobs: dict[str, Callable[[int], object]] = {"orgos": partial(short_episode, OrgOSTools())}
    for name in list_domains():
        catalog = domain_env(name).simulator.catalog
        if lists := [tool for tool, action in catalog.items() if issubclass(action, ListRecords)]:
            jobs[name] = partial(ten_lists, factory(name)(), (lists * 10)[:10])
    seconds = seconds_per_call(jobs, calls=104, rounds=2)
    middle = median(seconds[name] for name in jobs if name != "orgos") / seconds["orgos"]
    # Of so many short timings, the longest is mostly the unluckiest. So the slowest are timed again, for longer.
    slowest = sorted(seconds, key=seconds.__getitem__)[-10:]
    seconds = seconds_per_call({name: jobs[name] for name in ("orgos", *slowest)}, calls=104)
    worst = max(seconds.values()) / seconds["orgos"]
    measure = "Reset, ten lists and the score at `medium`"
    return [
        Row(f"{measure}, median domain", f"{middle:.1f} times OrgOS's", "at most 3", middle <= 3),
        Row(f"{measure}, slowest domain", f"{worst:.1f} times OrgOS's", "at most 3", worst <= 3),
    ]


def size() -> list[Row]:
    names = list_domains()
    tools = sum(len(domain_env(name).simulator.catalog) - len(COMMON_TOOLS) for name in names)
    schemas = max(map(schema_tokens, names))
    rows = (row for row in demo_rows("suite", difficulty="direct", tools=3) if len(row["tools"]) == 4)
    demo = median(count(row["messages"], tools=row["tools"]) for row in islice(rows, 500))
    seconds, megabytes = map(
        float, subprocess.check_output([sys.executable, "-c", _SUITE], text=True).split()
    )
    return [
        Row(
            "Built-in domains, and their own tools",
            f"{len(names)}, with {tools:,}",
            "100, with 1,500",
            len(names) >= 100 and tools >= 1500,
        ),
        Row("Tokens of a domain's schemas, at most", f"{schemas:,}", "at most 3,000", schemas <= 3000),
        Row(
            "Tokens of a `direct` demonstration with four tools, median",
            f"{demo:.0f}",
            "at most 800",
            demo <= 800,
        ),
        Row(
            "`import tool_envs` and `suite()`",
            f"{seconds:.1f} s, {megabytes:.0f} MB",
            "under 10 s and 300 MB",
            seconds < 10 and megabytes < 300,
        ),
    ]


def run() -> list[Row]:
    return [*size(), *variety(), *speed()]
