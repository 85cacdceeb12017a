"""The dataset for `GRPOTrainer`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.chat import prompt_messages
from tool_envs.errors import require
from tool_envs.sampling import DifficultyMix, EnvMix, episode_keys, factories_of
from tool_envs.tools import tool_class
from tool_envs.tools.known import remember

if TYPE_CHECKING:
    from datasets import Dataset


def make_dataset(
    env: EnvMix,
    size: int,
    *,
    tasks: Iterable[str] | None = None,
    difficulty: DifficultyMix = DEFAULT_DIFFICULTY,
    split: str = DEFAULT_SPLIT,
    seed: int = 0,
) -> "Dataset":
    """One row per episode: `prompt`, `seed`, `task`, `difficulty`, `split` and `environment`.

    Args:
        env: A name, a factory, "package.module:Class", or a mix such as `{"orgos": 2, "workload": 1}`.
        size: The number of rows. The first n do not depend on it.
        tasks: The tasks, which take turns. In a mix, a simulator that has none of them plays all of its own.
        difficulty: A name, or a mix such as `{"easy": 0.4, "medium": 0.6}`.
        split: `train`, `test` or `transfer`.
        seed: Datasets with different seeds share no episode.
    """
    keys = list(episode_keys(env, size, tasks=tasks, difficulty=difficulty, split=split, seed=seed))
    prompts = {}
    for name, factory in factories_of(env).items():
        prompts[name] = prompt_messages(factory)
        remember(tool_class(factory).env_class, replace=True)
    return require("datasets", "train").Dataset.from_dict(
        {
            "prompt": [prompts[key.env] for key in keys],
            "seed": [key.seed for key in keys],
            "task": [key.task for key in keys],
            "difficulty": [key.difficulty for key in keys],
            "split": [key.split for key in keys],
            "environment": [key.env for key in keys],
        }
    )
