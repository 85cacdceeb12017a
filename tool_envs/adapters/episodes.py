"""How an episode reaches another process, and how its score comes back."""

import os
from collections.abc import Iterable
from typing import Any, TypeAlias

from orgos_env.core import EpisodeKey
from tool_envs.chat import open_episode
from tool_envs.errors import UsageError
from tool_envs.records.files import expand
from tool_envs.sampling import EnvMix, shares_of, weights_of
from tool_envs.tools import Factory, ToolEnv, call_tool, factory, say, suite
from tool_envs.tools.domains import is_domain, is_set
from tool_envs.tools.lists import is_tool_list, list_path, read_tool_list

Sent: TypeAlias = tuple[str, Any] | str
"""A tool's name with its arguments, or a reply to the user."""


def in_channel(env: EnvMix, chat: bool) -> EnvMix:
    """The mix, with its domains' conversations in place of their tickets if `chat` is set."""
    return dict(shares_of(env, chat=True)) if chat else env


def sources_of(env: EnvMix, chat: bool = False) -> dict[str, str]:
    """By simulator name, a text from which `factory_at` finds that simulator in any process and any folder."""
    sources: dict[str, str] = {}
    for entry in weights_of("simulator", env):
        if not isinstance(entry, str | os.PathLike):
            raise UsageError(
                f"Other processes play the episodes, so name {entry!r} in text: "
                "a simulator's name, the path of a domain file, or package.module:Class."
            )
        entry = str(entry)
        if is_tool_list(entry):
            path = list_path(entry)
            name = read_tool_list(entry).name
            sources |= {each: f"{path.absolute()}{each.removeprefix(name)}" for each in suite(entry)}
            continue
        source = str(expand(entry).resolve()) if entry.casefold().endswith(".toml") else entry
        if chat and is_domain(entry):
            source = source.removesuffix(".chat") + ".chat"
        sources |= {name: name if is_set(entry) else source for name in suite(entry, chat=chat)}
    return sources


def factory_at(source: str) -> Factory:
    """The chat of a domain file has no name that `factory` takes."""
    if source.casefold().endswith(".toml.chat"):
        [found] = suite(source.removesuffix(".chat"), chat=True).values()
        return found
    return factory(source)


def replay(factory: Factory, key: EpisodeKey, sent: Iterable[Sent] = ()) -> ToolEnv:
    """New tools in an episode, after these calls and replies."""
    tools = factory()
    open_episode(tools, key)
    for each in sent:
        if isinstance(each, str):
            say(tools, each)
        else:
            call_tool(tools, *each)
    return tools


def final_reward(tools: ToolEnv) -> float:
    """An agent that a limit stopped before its first reply has said nothing."""
    if tools.env.simulator.chat and not tools.env.episode.chat.replied:
        tools = tools.fork()
        say(tools, "")
    return tools.reward


def measures(tools: ToolEnv) -> dict[str, float]:
    """What every framework is told beside the reward. The keys are the same for all simulators."""
    grade = tools.grade
    return {"score": grade.score, "success": float(grade.success), "harm": float(grade.harm)}


def verdicts(tools: ToolEnv) -> list[dict[str, Any]]:
    """How each turn of a chat went, as JSON data."""
    fields = ("kind", "passed", "reason", "calls_right")
    return [{name: getattr(each, name) for name in fields} for each in tools.env.episode.chat.verdicts]
