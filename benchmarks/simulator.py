"""The time and memory of OrgOS, against a deep copy of its world, which is how comparable environments reset."""

import copy
import gc
import json
import subprocess
import sys
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.measure import Row, seconds_per_call
from orgos_env import OrgOSEnv
from orgos_env.engine.state import WorkflowState
from tool_envs import OrgOSTools

LISTS = (["list_issues", "list_tickets", "list_accounts", "list_employees"] * 3)[:10]
RESETS = 100_000


def plain_world(tools: OrgOSTools) -> object:
    state = tools.env.episode.state
    assert isinstance(state, WorkflowState)
    world = state.ledger.world
    kinds: list[type[Any]] = [kind for app in OrgOSEnv.apps for kind in app.records]
    tables = {kind.__name__: {record[0]: record._asdict() for record in world.all(kind)} for kind in kinds}
    return json.loads(json.dumps(tables))


def short_episode(tools: OrgOSTools, seed: int) -> OrgOSTools:
    """The seed picks the task, so a run of seeds covers them all."""
    tools.reset(seed=seed)
    for name in LISTS:
        getattr(tools, name)()
    tools.get_reward()
    return tools


def speed() -> list[Row]:
    seeds, tools = 104, OrgOSTools()
    played = [short_episode(OrgOSTools(), seed) for seed in range(seeds)]
    worlds = [plain_world(each) for each in played]
    jobs: dict[str, Callable[[int], object]] = {
        "copy": lambda seed: copy.deepcopy(worlds[seed]),
        "episode": partial(short_episode, tools),
        "fork": lambda seed: played[seed].env.fork(),
    }
    baseline, episode, fork = seconds_per_call(jobs, seeds, rounds=60).values()

    def timed(seconds: float) -> str:
        return f"{seconds * 1e6:,.0f} µs, {seconds / baseline:.3f} deep copies"

    return [
        Row("Baseline: `copy.deepcopy` of the world as plain dicts", f"{baseline * 1e6:,.0f} µs"),
        Row(
            "Reset, ten lists and the score, through `OrgOSTools`",
            timed(episode),
            "at most 1",
            episode <= baseline,
        ),
        Row("`fork()`", timed(fork), "at most 0.05", fork <= baseline / 20),
    ]


def retained_bytes(make: Callable[[], object]) -> int:
    gc.collect()
    tracemalloc.start()
    kept = make()  # noqa: F841  It must stay alive until it has been counted.
    gc.collect()
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return size


def memory() -> list[Row]:
    tools = OrgOSTools()

    def blocks_after(seeds: range) -> int:
        for seed in seeds:
            tools.reset(seed=seed)
        short_episode(tools, 0)
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks_after(range(1000))
    growth = blocks_after(range(1000, 1000 + RESETS)) - before
    each = retained_bytes(lambda: [short_episode(OrgOSTools(), seed) for seed in range(200)]) / 200 / 1024
    return [
        Row("Memory of a live environment, after ten lists", f"{each:.0f} KiB", "at most 100", each <= 100),
        # One object kept per reset would be a thousand times this bound.
        Row(f"Memory blocks gained over {RESETS:,} resets", f"{growth}", "none: under 100", growth < 100),
    ]


def import_seconds(modules: str) -> float:
    code = f"import time; start = time.thread_time(); import {modules}; print(time.thread_time() - start)"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def imports() -> list[Row]:
    # pip compiles what it installs, but not an editable checkout.
    subprocess.run([sys.executable, "-m", "compileall", "-q", "orgos_env", "tool_envs"], check=True)
    pairs = [
        (import_seconds("gymnasium, pydantic"), import_seconds("orgos_env, tool_envs")) for _ in range(15)
    ]
    baseline, ours = map(min, zip(*pairs, strict=True))
    value = f"{ours * 1e3:.0f} ms, {ours / baseline:.2f} times that"
    return [
        Row("Baseline: `import gymnasium, pydantic`", f"{baseline * 1e3:.0f} ms"),
        Row("`import orgos_env, tool_envs`", value, "at most 2", ours <= 2 * baseline),
    ]
