"""A row of a dataset names an episode: the way from one to the other, and back."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from orgos_env.core import EpisodeKey, Simulator
from orgos_env.core.identity import Identity, identity_of
from tool_envs.errors import UsageError
from tool_envs.records import Row, read_rows
from tool_envs.sampling import EnvMix, factories_of
from tool_envs.tools import Factory, simulator_of
from tool_envs.tools.known import check_maker, maker_of
from tool_envs.tools.lookup import loaded_class

Rows: TypeAlias = Iterable[Mapping[str, Any]] | Path | str
"""A dataset, a list of dicts, or the path of a file of them."""

_OPTIONS = ("seed", "task", "difficulty", "split")
KEY_COLUMNS = (*_OPTIONS, "environment", "simulator")


class Factories(dict[str, Factory]):
    """Factories by simulator name: those of a mix, and any other that its name alone can find."""

    def __init__(self, env: EnvMix | None) -> None:
        super().__init__({} if env is None else factories_of(env))

    def of(self, name: str, maker: Identity | None) -> Factory:
        """Among simulators that share a name, the identity chooses."""
        if name not in self:
            self[name] = loaded_class(name, maker)
        return self[name]


def key_columns(key: EpisodeKey, simulator: Simulator) -> Row:
    """What `reset` needs, the simulator's name, and its identity."""
    options = {name: getattr(key, name) for name in _OPTIONS}
    return options | {"environment": key.env, "simulator": str(identity_of(simulator))}


def listed(rows: Rows) -> Iterable[Mapping[str, Any]]:
    return read_rows(rows) if isinstance(rows, str | os.PathLike) else rows


def episodes_of(rows: Rows, env: EnvMix | None = None) -> tuple[dict[str, Factory], list[EpisodeKey]]:
    """The factories that the rows need, and each row's episode. `env` gives those that a name cannot."""
    factories, keys = Factories(env), []
    for number, row in enumerate(listed(rows), 1):
        if missing := [column for column in ("environment", *_OPTIONS) if row.get(column) is None]:
            raise UsageError(
                f"Row {number} of the dataset has no column {missing[0]!r}. Build it with make_dataset."
            )
        try:
            simulator = simulator_of(factories.of(str(row["environment"]), maker_of(row)))
            check_maker(row, simulator)
            keys.append(simulator.key(*(row[column] for column in _OPTIONS)))
        except ValueError as error:
            raise UsageError(f"Row {number} of the dataset: {error}") from None
    if not keys:
        raise UsageError("The dataset is empty.")
    return {key.env: factories[key.env] for key in keys}, keys
