"""The simulators that this process has met, for the calls that get a dataset and no factories."""

import warnings
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from orgos_env.core import Simulator, SimulatorEnv
from orgos_env.core.identity import Identity, identity_of
from tool_envs.errors import UsageError, user_options

_BY_NAME: defaultdict[str, list[type[SimulatorEnv[Any]]]] = defaultdict(list)


def remember(env_class: type[SimulatorEnv[Any]]) -> None:
    """Classes can share a name, as when a notebook's cell is run again."""
    if env_class not in (known := _BY_NAME[env_class.simulator.name]):
        known.append(env_class)


def recall(name: str, maker: Identity | None) -> type[SimulatorEnv[Any]] | None:
    """The latest class with that identity. Without one, or if none has it, the first of that name."""
    known = _BY_NAME.get(name, [])
    fitting = (each for each in reversed(known) if maker and identity_of(each.simulator) == maker)
    return next(fitting, known[0] if known else None)


def maker_of(row: Mapping[str, Any]) -> Identity | None:
    """The simulator that made a row or a stored episode. The rows of the first release do not say."""
    if row.keys() >= {"env", "revision", "digest"} and row["digest"]:
        return Identity(row["env"], row["revision"], row["digest"])
    with user_options():
        return Identity.parse(row["simulator"]) if row.get("simulator") else None


def check_maker(row: Mapping[str, Any], simulator: Simulator) -> None:
    """Refuse a row that another simulator made, since its seed would give another episode here."""
    if maker := maker_of(row):
        if change := maker.change_to(identity_of(simulator)):
            raise UsageError(f"The row was made by {change}. Give that one as env, or make the rows again.")
    elif "environment" in row and simulator.digest:
        warnings.warn(
            "These rows have no `simulator` column. If release 0.1.0 made them, their seeds now give other "
            "episodes, since the domains have changed. Make the rows again.",
            stacklevel=2,
        )
