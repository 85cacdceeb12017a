"""Sets of simulators, as `GRPOTrainer` takes them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from orgos_env.core.identity import Identity, identity_of
from orgos_env.core.result import echo, suggest
from tool_envs.errors import UsageError, check_count
from tool_envs.tools.base import Factory
from tool_envs.tools.domains import env_classes, is_domain, is_set, names_in
from tool_envs.tools.lists import is_tool_list, list_classes
from tool_envs.tools.lookup import EnvSpec, resolve, simulator_of, tool_class, tool_names
from tool_envs.tools.variants import Rewording

if TYPE_CHECKING:
    from orgos_env.core.chat import Judge


def suite(
    names: EnvSpec | Iterable[EnvSpec] | None = None,
    *,
    held_out: bool = False,
    styles: int = 1,
    max_tools: int | None = None,
    chat: bool = False,
    user: Rewording | None = None,
    judge: "Judge | None" = None,
) -> dict[str, Factory]:
    """Factories by simulator name, for `make_dataset` and for `GRPOTrainer`'s `environment_factory`.

    Args:
        names: One simulator or several: names, domain files, tool lists, classes or factories. "suite" stands for the
            built-in training domains, which are the default, and "held_out" for the others. `["suite", "suite.chat"]`
            takes both their tickets and their chats.
        held_out: Take the held-out domains instead.
        styles: Take each domain this many times, up to 6, with APIs that look different.
        max_tools: Split each domain into simulators with at most this many tools of their own.
            A tool list is split by default, into sets of 6 alike tools.
        chat: Take the domains' conversations, in which the agent replies in plain text, in place of their tickets.
        user: For chats, as in `ToolEnv.configure`, like `judge`.
    """
    if names is None:
        names = "held_out" if held_out else "suite"
    elif held_out:
        raise UsageError('Give either names or held_out=True. Among names, "held_out" stands for that set.')
    listed = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    if not (factories := by_name(chain(*members_of(listed, styles, max_tools, chat)))):
        raise UsageError("This names no simulator.")
    if user or judge:
        return {name: tool_class(each).configure(user=user, judge=judge) for name, each in factories.items()}
    return factories


def members_of(
    entries: Iterable[EnvSpec], styles: int, max_tools: int | None, chat: bool = False
) -> list[list[Factory]]:
    """For each entry, the factories that it stands for."""
    check_count("styles", styles, 1)
    sets = [names_in(str(each)) if is_set(each) else [each] for each in entries]
    members = [[found for env in each for found in _variants(env, styles, max_tools, chat)] for each in sets]
    splits = max_tools is not None and not any(map(is_tool_list, chain(*sets)))
    if (styles > 1 or splits) and not any(map(is_domain, chain(*sets))):
        raise UsageError("styles and max_tools apply to domains that are given by name or file, and none is.")
    return members


def _variants(env: Any, styles: int, max_tools: int | None, chat: bool) -> list[Factory]:
    if is_tool_list(env):
        return list(map(tool_class, list_classes(env, max_tools)))
    if is_domain(env):
        return list(map(tool_class, env_classes(env, styles, max_tools, chat)))
    if chat and not simulator_of(env).chat:
        raise UsageError(
            f"{simulator_of(env).name} has no chat. Domains that are given by name or file have one."
        )
    return [resolve(env)]


def identities_of(factories: Mapping[str, Factory]) -> dict[str, Identity]:
    return {name: identity_of(simulator_of(each)) for name, each in factories.items()}


def with_tools(factories: Iterable[Factory], tools: Sequence[str]) -> list[Factory]:
    """Each factory with only those of the named tools that are its own."""
    classes = list(map(tool_class, factories))
    offered = sorted({name for cls in classes for name in tool_names(cls)})
    for name in sorted(set(tools).difference(offered)):
        raise UsageError(f"There is no tool {echo(name)}. {suggest(name, offered)}")
    for cls in classes:
        if set(tools).isdisjoint(tool_names(cls)):
            raise UsageError(f"tools names none of the tools of {simulator_of(cls).name}.")
    return [cls.configure(tools=set(tools).intersection(tool_names(cls))) for cls in classes]


def by_name(factories: Iterable[Factory]) -> dict[str, Factory]:
    found: dict[str, Factory] = {}
    for each in factories:
        if (name := simulator_of(each).name) in found:
            raise UsageError(f"The mix holds the simulator {name} twice.")
        found[name] = each
    return found
