"""The trainings. Each is an ordinary run, in a folder of its own."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import torch

from experiments.transfer.settings import Settings
from tool_envs.cli.terminal import progress
from tool_envs.records import layout, write_atomic
from tool_envs.training import Recipe, train
from tool_envs.training.folder import Tick


class Arm(NamedTuple):
    """A finished training. Under GRPO, `tokens` is `None`."""

    model: Path
    tokens: int | None
    seconds: float


def imitation_recipes(settings: Settings) -> dict[str, Recipe]:
    """By the arm's name. The last has all the training domains."""
    names = settings.domain_names(held_out=False)
    orgos = {"env": "orgos", "curriculum": [{"difficulty": "easy"}]}
    sets = {
        f"{len(part)} domain{'s' * (len(part) > 1)}": {"env": part} for part in (names[:1], names[:10], names)
    }
    return {
        name: settings.recipe("imitation", {"warm_start.tokens": settings.tokens} | own)
        for name, own in ({"OrgOS": orgos} | sets).items()
    }


def longer_recipe(settings: Settings) -> Recipe:
    env = settings.domain_names(held_out=False)
    return settings.recipe("imitation", {"env": env, "warm_start.tokens": settings.longer_tokens})


def grpo_recipe(settings: Settings, model: Path | str) -> Recipe:
    env = settings.domain_names(held_out=False)
    return settings.recipe("grpo", {"env": env, "model": str(model), "grpo.max_steps": settings.grpo_steps})


def control_recipe(settings: Settings, start: Arm, grpo: Arm) -> Recipe:
    """The arm goes on with new demonstrations: as many tokens as it learned in the time that GRPO took."""
    changes = {
        "env": settings.domain_names(held_out=False),
        "model": str(start.model),
        "seed": settings.seed + 1,
        "warm_start.tokens": max(1, round((start.tokens or 0) * grpo.seconds / start.seconds)),
    }
    return settings.recipe("more_imitation", changes)


def run_arm(name: str, recipe: Recipe, out: Path) -> Arm:
    clock = out / ".step_seconds.json"

    @contextmanager
    def timed(label: str) -> Iterator[Tick]:
        with progress(f"{name}: {label}") as tick:
            yield _timing(tick, clock) if label in ("Warm start", "GRPO") else tick

    train(recipe, out, resume=True, progress=timed)
    tokens = re.search(
        r"^\[LESSON\].* tokens=(\d+)", (out / layout.TRAIN_LOG).read_text("utf-8"), re.MULTILINE
    )
    seconds = sum(json.loads(clock.read_bytes()).values())
    return Arm((out / layout.MODEL).resolve(), int(tokens[1]) if tokens else None, seconds)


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
