"""Small recipes, and ways to read a run folder."""

import json
import os
from dataclasses import replace
from pathlib import Path

import yaml

from tests.support.lockers import Collect, LockerEnv
from tool_envs.training import Recipe

ROOT = Path(__file__).parents[2]
LOCKERS = "tests.support.training:OneLockerEnv"


class _CollectFromSeven(Collect):
    def build(self, key):
        room = super().build(key)
        room.locker = 7
        return room


class OneLockerEnv(LockerEnv):
    """With nothing to copy, a model learns to succeed at times within a few seconds."""

    simulator = replace(LockerEnv.simulator, tasks={"collect": _CollectFromSeven()})


BRIEF = {
    "model": "tiny",
    "env": LOCKERS,
    "tasks": ["collect"],
    "grpo": {"max_steps": 2, "num_generations": 2, "per_device_train_batch_size": 4},
    "eval": {"episodes": 2},
}
"""Over in a moment, and learns nothing."""

LEARNING = BRIEF | {
    "warm_start": {
        "episodes": 480,
        "careless": 0.6,
        "sft": {
            "per_device_train_batch_size": 8,
            "learning_rate": 8e-3,
            "warmup_steps": 5,
            "save_steps": 20,
        },
    },
    "grpo": {
        "max_steps": 6,
        "num_generations": 8,
        "per_device_train_batch_size": 16,
        "learning_rate": 2e-4,
        "save_steps": 2,
    },
    "eval": {"episodes": 24, "every": 3},
}
"""Its warm start gets far enough for some rollouts to succeed and others to fail."""


def recipe(base=BRIEF, **changes):
    return Recipe.model_validate(base | changes)


def write_recipe(folder, base=BRIEF, **changes):
    path = folder / "given.yaml"
    path.write_text(yaml.safe_dump(base | changes))
    return path


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def logged(run, tag):
    return [line for line in (run / "train.log").read_text().splitlines() if line.startswith(f"[{tag}]")]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def child_environment():
    """For a process that imports the test simulator, and stays on one CPU thread."""
    paths = os.pathsep.join([str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])])
    return os.environ | {"PYTHONPATH": paths, "OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}
