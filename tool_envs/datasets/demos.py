"""Demonstrations: reference episodes as conversations, for `SFTTrainer`."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from orgos_env.core import Action, Draw, EpisodeKey, Finish, Result
from orgos_env.core.following import follow
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.chat import Message, answer_calls, call_message, open_episode
from tool_envs.errors import UsageError
from tool_envs.records import to_dataset
from tool_envs.sampling import DifficultyMix, EnvMix, episode_keys, factories_of
from tool_envs.tools import ToolEnv, tool_schemas

if TYPE_CHECKING:
    from datasets import Dataset

DONE = "Done."
GIVING_UP = "I could not do it."


def demonstrate(tools: ToolEnv, key: EpisodeKey, *, careless: bool = False) -> list[Message]:
    """Play an episode's reference solution, and leave `tools` at its end.

    A careless demonstrator sends the task's mistake for each action, and gives up when one is refused.
    """
    messages = open_episode(tools, key)
    episode = tools.env.episode
    task, last_words = episode.simulator.tasks[episode.key.task], DONE

    def send(action: Action) -> Result | None:
        nonlocal last_words
        if isinstance(action, Finish):
            return None
        sent = task.mistake(action) if careless else action
        call = call_message(sent)
        (answer,) = answer_calls(tools, call)
        messages.extend([call, answer])
        result: Result = json.loads(answer["content"])
        if "error" in result and sent != action:
            last_words = GIVING_UP
            return None
        return None if episode.done else result

    follow(episode.reference(), send)
    return [*messages, {"role": "assistant", "content": last_words}]


def iter_demos(
    env: EnvMix,
    size: int | None = None,
    *,
    tasks: Iterable[str] | None = None,
    difficulty: DifficultyMix = DEFAULT_DIFFICULTY,
    split: str = DEFAULT_SPLIT,
    seed: int = 0,
    careless: float = 0.0,
) -> Iterator[dict[str, Any]]:
    """The rows of `make_demos` as plain dicts, without end if `size` is `None`. They share `tools` lists."""
    if not 0 <= careless <= 1:
        raise UsageError(f"careless is a probability from 0 to 1, not {careless!r}.")
    keys = episode_keys(env, size, tasks=tasks, difficulty=difficulty, split=split, seed=seed)
    tools = {name: factory() for name, factory in factories_of(env).items()}
    schemas = {name: tool_schemas(instance) for name, instance in tools.items()}
    return (
        {
            "messages": demonstrate(tools[key.env], key, careless=Draw("careless", *key).chance(careless)),
            "tools": schemas[key.env],
        }
        for key in keys
    )


def make_demos(
    env: EnvMix,
    size: int,
    *,
    tasks: Iterable[str] | None = None,
    difficulty: DifficultyMix = DEFAULT_DIFFICULTY,
    split: str = DEFAULT_SPLIT,
    seed: int = 0,
    careless: float = 0.0,
) -> "Dataset":
    """The episodes of `make_dataset`, solved, as the columns `messages` and `tools`.

    Train on them with `SFTConfig(max_length=None, assistant_only_loss=True)`. `careless` is the share of
    episodes in which the demonstrator makes the task's typical mistake, and gives up if that is refused.
    """
    demos = iter_demos(
        env, size, tasks=tasks, difficulty=difficulty, split=split, seed=seed, careless=careless
    )
    if rows := list(demos):
        return to_dataset(rows)
    return to_dataset([{"messages": [], "tools": []}]).select([])
