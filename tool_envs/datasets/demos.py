"""Playing an episode's reference solution through the tools, as a conversation."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from orgos_env.core import Action, Draw, Episode, EpisodeKey, Finish, Result
from orgos_env.core.following import follow
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.chat import Message, answer_calls, call_message, open_episode
from tool_envs.datasets.reply import account, giving_up
from tool_envs.errors import UsageError
from tool_envs.sampling import DifficultyMix, EnvMix, episode_keys, factories_of
from tool_envs.tools import ToolEnv, tool_schemas


class Transcript(NamedTuple):
    opening: list[Message]
    messages: list[Message]
    start: Episode
    gave_up: bool


def play(tools: ToolEnv, key: EpisodeKey, careless: bool) -> Transcript:
    opening, messages, gave_up = open_episode(tools, key), list[Message](), False
    episode = tools.env.episode
    start, task = episode.fork(), episode.simulator.tasks[episode.key.task]

    def send(action: Action) -> Result | None:
        nonlocal gave_up
        if isinstance(action, Finish):
            return None
        sent = task.mistake(action) if careless else action
        call = call_message(sent)
        (answer,) = answer_calls(tools, call)
        messages.extend([call, answer])
        result: Result = json.loads(answer["content"])
        gave_up = "error" in result and sent != action
        return None if gave_up or episode.done else result

    follow(episode.reference(), send)
    return Transcript(opening, messages, start, gave_up)


def demonstrate(tools: ToolEnv, key: EpisodeKey, *, careless: bool = False) -> list[Message]:
    """Play an episode's reference solution, and leave `tools` at its end."""
    opening, messages, _, gave_up = play(tools, key, careless)
    end = tools.env.episode
    reply = giving_up(end.trace[-1]) if gave_up else account(end, end.trace)
    return [*opening, *messages, {"role": "assistant", "content": reply}]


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
