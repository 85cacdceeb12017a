"""How an episode reaches another process, and how its score comes back."""

import os
from collections.abc import Iterable

from orgos_env.core import EpisodeKey
from tool_envs.chat import open_episode
from tool_envs.errors import UsageError
from tool_envs.records.files import expand
from tool_envs.sampling import EnvMix, weights_of
from tool_envs.tools import Factory, ToolEnv, call_tool, suite
from tool_envs.tools.domains import SETS


def sources_of(env: EnvMix) -> dict[str, str]:
    """By simulator name, a text from which `factory` finds that simulator in any process and any folder."""
    sources: dict[str, str] = {}
    for entry in weights_of("simulator", env):
        if not isinstance(entry, str | os.PathLike):
            raise UsageError(
                f"Other processes play the episodes, so name {entry!r} in text: "
                "a simulator's name, the path of a domain file, or package.module:Class."
            )
        entry = str(entry)
        source = str(expand(entry).resolve()) if entry.casefold().endswith(".toml") else entry
        sources |= {name: name if entry in SETS else source for name in suite(entry)}
    return sources


def replay(factory: Factory, key: EpisodeKey, calls: Iterable[tuple[str, object]] = ()) -> ToolEnv:
    """New tools in an episode, after these calls. Each is a tool's name with its arguments."""
    tools = factory()
    open_episode(tools, key)
    for name, arguments in calls:
        call_tool(tools, name, arguments)
    return tools


def measures(tools: ToolEnv) -> dict[str, float]:
    """What every framework is told beside the reward. The keys are the same for all simulators."""
    grade = tools.grade
    return {"score": grade.score, "success": float(grade.success), "harm": float(grade.harm)}
