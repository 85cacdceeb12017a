"""The simulators that this process has met, for the calls that get a dataset and no factories.

A dataset holds only a simulator's name. `rollout_limits(dataset)` and `log_episodes` find the class here.
"""

from typing import Any

from orgos_env.core import SimulatorEnv

_BY_NAME: dict[str, type[SimulatorEnv[Any]]] = {}


def remember(env_class: type[SimulatorEnv[Any]], *, replace: bool = False) -> None:
    """Classes can share a name, as when a notebook's cell is run again. Only a new dataset's should `replace`."""
    if replace or env_class.simulator.name not in _BY_NAME:
        _BY_NAME[env_class.simulator.name] = env_class


def recall(name: str) -> type[SimulatorEnv[Any]] | None:
    return _BY_NAME.get(name)
