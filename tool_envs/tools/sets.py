"""Sets of simulators, as `GRPOTrainer` takes them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from orgos_env.core.result import echo, suggest
from tool_envs.errors import UsageError
from tool_envs.tools.base import Factory
from tool_envs.tools.lookup import EnvSpec, resolve, simulator_of, tool_class, tool_names


def suite(
    names: EnvSpec | Iterable[EnvSpec] | None = None,
    *,
    held_out: bool = False,
    styles: int = 1,
    max_tools: int | None = None,
) -> dict[str, Factory]:
    """Factories by simulator name, for `make_dataset` and for `GRPOTrainer`'s `environment_factory`."""
    if names is None or held_out:
        raise UsageError("There are no built-in domains.")
    listed = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return by_name(chain(*members_of(listed, styles, max_tools)))


def members_of(entries: Iterable[EnvSpec], styles: int, max_tools: int | None) -> list[list[Factory]]:
    """For each entry, the factories that it stands for."""
    if styles != 1 or max_tools is not None:
        raise UsageError("styles and max_tools apply to domains, and none is named.")
    return [[resolve(entry)] for entry in entries]


def digests_of(factories: Mapping[str, Factory]) -> dict[str, str]:
    """For the simulators that a file defines, that file's digest."""
    return {name: digest for name, each in factories.items() if (digest := simulator_of(each).digest)}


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
