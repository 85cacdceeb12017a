"""Sets of simulators, as `GRPOTrainer` takes them."""

from collections.abc import Iterable

from tool_envs.errors import UsageError
from tool_envs.tools.base import Factory
from tool_envs.tools.lookup import EnvSpec, resolve, simulator_of


def suite(
    names: EnvSpec | Iterable[EnvSpec] | None = None,
    *,
    held_out: bool = False,
    styles: int = 1,
    max_tools: int | None = None,
) -> dict[str, Factory]:
    """Factories by simulator name, for `make_dataset` and for `GRPOTrainer`'s `environment_factory`."""
    if names is None or held_out or styles != 1 or max_tools is not None:
        raise UsageError("There are no built-in domains.")
    listed = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return by_name(map(resolve, listed))


def by_name(factories: Iterable[Factory]) -> dict[str, Factory]:
    found: dict[str, Factory] = {}
    for each in factories:
        if (name := simulator_of(each).name) in found:
            raise UsageError(f"The mix holds the simulator {name} twice.")
        found[name] = each
    return found
