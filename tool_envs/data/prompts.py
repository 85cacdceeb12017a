"""The dataset for `GRPOTrainer`."""

from collections.abc import Iterable
from operator import attrgetter
from typing import TYPE_CHECKING

from orgos_env.core import EpisodeKey
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.chat import prompt_messages
from tool_envs.data.solution import demonstrate
from tool_envs.errors import require
from tool_envs.records import Row, to_dataset
from tool_envs.rows import KEY_COLUMNS, key_columns
from tool_envs.sampling import DifficultyMix, EnvMix, episode_keys, factories_of
from tool_envs.tools import ToolEnv
from tool_envs.tools.sets import identities_of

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
    head_start: int = 0,
) -> "Dataset":
    """One row per episode: `prompt`, `seed`, `task`, `difficulty`, `split`, `environment` and `simulator`.

    Args:
        env: A name, a factory, "package.module:Class", or a mix such as `{"orgos": 2, "workload": 1}`.
        size: The number of rows. The first n do not depend on it.
        tasks: The tasks, which take turns. In a mix, a simulator that has none of them plays all of its own.
        difficulty: A name, or a mix such as `{"easy": 0.4, "medium": 0.6}`.
        split: `train`, `test` or `transfer`.
        seed: Datasets with different seeds share no episode.
        head_start: Start each episode after this many of the reference's calls, or if it is negative this many
            before its end. The prompt then holds those calls and their results, and the number is a column.
    """
    keys = list(episode_keys(env, size, tasks=tasks, difficulty=difficulty, split=split, seed=seed))
    factories = factories_of(env)
    if head_start and keys:
        return to_dataset(_started(factories[key.env](), key, head_start) for key in keys)
    prompts = {name: prompt_messages(factory) for name, factory in factories.items()}
    columns = {column: [*map(attrgetter(field), keys)] for column, field in KEY_COLUMNS.items()}
    makers = {name: str(identity) for name, identity in identities_of(factories).items()}
    columns["simulator"] = [makers[key.env] for key in keys]
    return require("datasets", "data").Dataset.from_dict(
        {"prompt": [prompts[key.env] for key in keys], **columns}
    )


def _started(tools: ToolEnv, key: EpisodeKey, head_start: int) -> Row:
    row: Row = key_columns(key, tools.env.simulator) | {"head_start": head_start}
    tools.reset(**row)
    if not (calls := len(tools.env.episode.trace)):
        return {"prompt": prompt_messages(tools), **row}
    messages = demonstrate(tools, key)
    return {"prompt": messages[: len(prompt_messages(tools)) + 2 * calls], **row}
