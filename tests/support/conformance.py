"""What the conformance suite runs over, and the parts of it that run in another process."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium
from gymnasium.envs.registration import load_env_creator

from orgos_env.core import Draw, Episode, reference_actions

GYM_IDS = {
    load_env_creator(spec.entry_point): spec.id
    for spec in gymnasium.registry.values()
    if spec.namespace == "orgos_env" and spec.name != "Domain"  # That id stands for any domain.
}
ENVS = list(GYM_IDS)
TASKS = [(env, task) for env in ENVS for task in env.simulator.offered("medium")]
CELLS = [
    (env, task, difficulty)
    for env in ENVS
    for task in env.simulator.tasks
    for difficulty in env.simulator.difficulties
    if task in env.simulator.offered(difficulty)
]


def label(value):
    """A test's id."""
    return value.simulator.name if value in ENVS else None


def started(env_class, task=None, difficulty="medium", seed=0, split="train"):
    env = env_class(task, difficulty, split, render_mode="ansi")
    env.reset(seed=seed)
    return env


def solved(env_class, task, difficulty, seed=0, split="train"):
    episode = Episode(env_class.simulator, env_class.simulator.key(seed, task, difficulty, split))
    return episode.play(episode.reference())


def digest(cell, seed):
    """Of all that is returned while half of the solution is followed by random calls and a mistake."""
    env, draw = started(*cell, seed=seed), Draw("digest", seed)
    solution, seen = reference_actions(env), hashlib.sha256()
    for action in [*solution[: len(solution) // 2], {"operation": "?"}, *[None] * 6]:
        if not env.episode.done:
            observation, *rest = env.step(action or env.episode.random_action(draw))
            seen.update(ascii((observation, rest)).encode())
    seen.update(ascii((solution, env.render(), env.grade)).encode())
    return seen.hexdigest()


def digests(threads=1):
    """One for each of at least 64 episodes, which cover every cell. With threads, they start together."""
    seeds = range(max(threads, 64, len(CELLS)))
    barrier = threading.Barrier(threads)

    def play(seed):
        if seed < threads:
            barrier.wait(timeout=60)
        return digest(CELLS[seed % len(CELLS)], seed)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(play, seeds))
    finally:
        sys.setswitchinterval(interval)


def elsewhere(function, *arguments, hash_seed=0):
    """What a function returns in a new process, in which nothing has been built or cached yet."""
    call = f"import json, {function.__module__} as m; print(json.dumps(m.{function.__name__}(*{arguments})))"
    child = subprocess.run(
        [sys.executable, "-c", call],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
        capture_output=True,
        text=True,
    )
    assert child.returncode == 0, child.stderr
    return json.loads(child.stdout)
