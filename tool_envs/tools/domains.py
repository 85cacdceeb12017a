"""From a domain's name or file to its environment classes. The domain engine is imported on first use."""

import os
from typing import Any

from orgos_env.core import Episode, Simulator, SimulatorEnv
from tool_envs.errors import user_options
from tool_envs.tools.builtin import FACTORIES
from tool_envs.tools.lists import is_tool_list

SETS = {"suite": False, "held_out": True}
"""The names of the two sets of built-in domains, and whether each is held out."""

DomainSpec = str | os.PathLike[str]


def built_in(held_out: bool | None = None) -> list[str]:
    from orgos_env.domains import list_domains

    return list_domains(held_out)


def is_set(env: object) -> bool:
    """Whether this names a set of built-in domains, or their chats, as "suite.chat" does."""
    return isinstance(env, str) and env.removesuffix(".chat") in SETS


def names_in(set_name: str) -> list[str]:
    name, dot, channel = set_name.partition(".")
    return [domain + dot + channel for domain in built_in(SETS[name])]


def domains_prompt() -> str:
    """The system prompt that all domains share."""
    from orgos_env.domains.voice.briefing import SYSTEM_PROMPT

    return SYSTEM_PROMPT


def is_domain(env: object) -> bool:
    """Whether this is a domain file, or the name of a built-in domain or of one of its styles or parts."""
    if is_tool_list(env):
        return False
    if not isinstance(env, str):
        return isinstance(env, os.PathLike)
    if env.lower().endswith(".toml"):
        return True
    return ":" not in env and env not in FACTORIES and env.partition(".")[0] in built_in()


def env_classes(
    domain: DomainSpec, styles: int = 1, max_tools: int | None = None, chat: bool = False
) -> list[type[SimulatorEnv[Any]]]:
    """A domain in each of its first `styles` styles, each split into parts if it has more than `max_tools`."""
    from orgos_env.domains import domain_env, split_domain

    with user_options():
        if max_tools is None:
            return [domain_env(domain, style=style, chat=chat) for style in range(1, styles + 1)]
        return [
            part
            for style in range(1, styles + 1)
            for part in split_domain(domain, max_tools, style=style, chat=chat)
        ]


def request_of(simulator: Simulator, seed: int, task: str | None, difficulty: str) -> str:
    """An episode's request, without the paragraph that opens every briefing. A chat has a line for each turn."""
    with user_options():
        key = simulator.key(seed, task, difficulty)
    episode = Episode(simulator, key)
    if simulator.chat:
        return "\n".join(f"[{turn.kind}] {turn.message}" for turn in episode.chat.turns)
    return episode.state.briefing.partition("\n\n")[2]
