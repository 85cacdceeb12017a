"""The trainings. Each is an ordinary run, in a folder of its own."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from experiments.transfer.results import FIVE_DOMAINS, GRPO, IMITATION, SECOND_SEED, TOOL_LIST
from experiments.transfer.settings import Settings
from orgos_env.core import Draw
from orgos_env.domains import list_domains
from tool_envs.cli.terminal import progress
from tool_envs.records import write_atomic
from tool_envs.training import Recipe, train
from tool_envs.training.folder import Tick


def broad_recipes(settings: Settings) -> dict[str, Recipe]:
    """The arms that train on every training domain."""
    grpo = settings.recipe(GRPO)
    second = settings.recipe(GRPO, seed=grpo.seed + 1)
    return {GRPO: grpo, IMITATION: settings.recipe(IMITATION), SECOND_SEED: second}


def narrow_recipes(settings: Settings, best: str) -> dict[str, Recipe]:
    """The better way of training, on fewer tools. The five domains are drawn, so that they are not of one trade."""
    five = Draw("transfer").shuffled(list_domains(held_out=False))[:5]
    envs: dict[str, object] = {FIVE_DOMAINS: five, TOOL_LIST: settings.tools}
    return {name: settings.recipe(best, env=env) for name, env in envs.items() if env}


def run_arm(name: str, recipe: Recipe, out: Path) -> float:
    """Train, or go on training, and return the seconds that all the steps took."""
    clock = out / ".step_seconds.json"

    @contextmanager
    def timed(label: str) -> Iterator[Tick]:
        with progress(f"{name}: {label}") as tick:
            yield _timing(tick, clock) if label in ("Warm start", "GRPO") else tick

    train(recipe, out, resume=True, progress=timed)
    return float(sum(json.loads(clock.read_bytes()).values()))


def _timing(tick: Tick, path: Path) -> Tick:
    """Keeps each step's seconds in a file, so that after a kill every step counts once."""
    # On a CPU, the process's own time leaves out whatever else the machine does.
    now = time.monotonic if torch.cuda.is_available() else time.process_time
    seconds, last = json.loads(path.read_bytes()) if path.exists() else {}, now()

    def timed(step: int, total: int) -> None:
        nonlocal last
        seconds[str(step)], last = now() - last, now()
        write_atomic(path, json.dumps(seconds))
        tick(step, total)

    return timed
