"""The dataset for `GRPOTrainer`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from orgos_env.core import EpisodeKey
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.chat import Message, prompt_messages, with_system_prompt
from tool_envs.data.solution import demonstrate
from tool_envs.errors import require
from tool_envs.records import Row, to_dataset
from tool_envs.rows import KEY_COLUMNS, key_columns
from tool_envs.sampling import DifficultyMix, EnvMix, episode_keys, factories_of
from tool_envs.tools import ToolEnv, simulator_of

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

    A chat gives a row for each of the user's turns, with its `turn` and its `kind`. The prompt holds those before it.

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
    rows = list(
        prompt_rows(env, size, head_start, tasks=tasks, difficulty=difficulty, split=split, seed=seed)
    )
    if rows and (head_start or any(simulator_of(each).chat for each in factories_of(env).values())):
        return to_dataset(rows)
    columns = {name: [row[name] for row in rows] for name in ("prompt", *KEY_COLUMNS)}
    return require("datasets", "data").Dataset.from_dict(columns)


def prompt_rows(env: EnvMix, size: int, head_start: int = 0, **episodes: Any) -> Iterator[Row]:
    """Stream the rows of `make_dataset`."""
    keys = episode_keys(env, size, **episodes)
    tools = {name: factory() for name, factory in factories_of(env).items()}
    return islice((row for key in keys for row in rows_of(tools[key.env], key, head_start)), size)


def rows_of(tools: ToolEnv, key: EpisodeKey, head_start: int = 0) -> list[Row]:
    """An episode's one row, or a chat's row for each turn."""
    row = {"prompt": prompt_messages(tools), **key_columns(key, tools.env.simulator)}
    if head_start:
        row["head_start"] = head_start
        tools.reset(**row)
        if calls := len(tools.env.episode.trace):
            row["prompt"] = demonstrate(tools, key)[: len(row["prompt"]) + 2 * calls]
    return _turns(tools, key, row) if tools.env.simulator.chat else [row]


def reprompted(messages: list[Message], text: str, chat: bool) -> list[Message]:
    """With this system prompt in place of their own. In a chat it comes before that, which holds the policy."""
    own = messages[0]["content"] if chat and messages[0]["role"] == "system" else ""
    return with_system_prompt(messages, "\n\n".join(filter(None, [text, own.removeprefix(f"{text}\n\n")])))


def _turns(tools: ToolEnv, key: EpisodeKey, row: Row) -> list[Row]:
    messages = demonstrate(tools, key)
    ends = [at + 1 for at, message in enumerate(messages) if message["role"] == "user"]
    turns = enumerate(zip(ends, tools.env.episode.chat.turns, strict=False))
    return [row | {"prompt": messages[:end], "turn": at, "kind": turn.kind} for at, (end, turn) in turns]
