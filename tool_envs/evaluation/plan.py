"""Which episodes an evaluation plays, and in what order."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from numbers import Integral
from typing import Any

from orgos_env.core import EpisodeKey
from orgos_env.core.simulator import DEFAULT_DIFFICULTY
from tool_envs.errors import UsageError
from tool_envs.rows import Rows, episodes_of, listed
from tool_envs.sampling import (
    DifficultyMix,
    EnvMix,
    episode_keys,
    factories_of,
    offered_cells,
    tasks_of,
    weights_of,
)
from tool_envs.tools import Factory, check_tools, tool_names
from tool_envs.tools.lookup import system_prompt

Attempt = tuple[EpisodeKey, int]

_UNCHOSEN = {"tasks": None, "difficulty": DEFAULT_DIFFICULTY, "split": "test", "seed": 0}


class AttemptPlan(ABC):
    """The trials of an evaluation, made as they are asked for. The arguments are checked at once."""

    def __init__(self, factories: dict[str, Factory], trials: int) -> None:
        self.factories, self._trials = factories, trials

    @abstractmethod
    def _keys(self) -> Iterable[EpisodeKey]: ...

    @abstractmethod
    def _selection(self) -> dict[str, Any]: ...

    @abstractmethod
    def __len__(self) -> int: ...

    @property
    def left_out(self) -> list[str]:
        """The simulators that offer none of the tasks at any of the difficulties."""
        return []

    def __iter__(self) -> Iterator[Attempt]:
        return ((key, trial) for key in self._keys() for trial in range(self._trials))

    def options(self) -> dict[str, Any]:
        """All that decides the episodes and their prompts, as JSON data."""
        return self._selection() | {
            "trials": int(self._trials),
            "tools": {name: list(tool_names(each)) for name, each in self.factories.items()},
            "system_prompt": {name: system_prompt(each) for name, each in self.factories.items()},
        }


class RowsPlan(AttemptPlan):
    """The episodes that a dataset's rows name, each once."""

    def __init__(self, rows: Rows, env: EnvMix, trials: int) -> None:
        table = list(listed(rows))
        if any(row.get("head_start") for row in table):
            raise UsageError(
                "Rows with a head_start cannot be evaluated: the reference would earn the score."
            )
        factories, keys = episodes_of(table, env)
        super().__init__(factories, trials)
        self._distinct = list(dict.fromkeys(keys))
        for name, task, difficulty in {key[:3] for key in keys}:
            check_tools(factories[name], task, difficulty)

    def _keys(self) -> Iterable[EpisodeKey]:
        return self._distinct

    def _selection(self) -> dict[str, Any]:
        digest = hashlib.sha256(ascii(sorted(self._distinct)).encode()).hexdigest()[:16]
        return {"rows": len(self._distinct), "rows_digest": digest}

    def __len__(self) -> int:
        return len(self._distinct) * self._trials


class EvaluationPlan(AttemptPlan):
    """So many episodes of each task. Tasks take turns, so that an unfinished evaluation covers them evenly."""

    def __init__(
        self,
        env: EnvMix,
        *,
        episodes: int,
        trials: int,
        tasks: Iterable[str] | None,
        difficulty: DifficultyMix,
        split: str,
        seed: int,
    ) -> None:
        super().__init__(factories_of(env), trials)
        self._tasks = dict(zip(self.factories, tasks_of(self.factories, tasks), strict=True))
        self._levels: list[DifficultyMix] = (
            [difficulty] if isinstance(difficulty, str | Mapping) else list(dict.fromkeys(difficulty))
        )
        if not self._levels:
            raise UsageError("difficulty is empty. Name at least one.")
        self._episodes, self._split, self._seed = episodes, split, seed
        names = list(dict.fromkeys(name for level in self._levels for name in _names(level)))
        self._cells = offered_cells(self.factories, self._tasks, names, split)
        self._size = len(self._streams()) * episodes * trials

    def _streams(self) -> list[Iterator[EpisodeKey]]:
        return [
            episode_keys(
                factory, self._episodes, tasks=[task], difficulty=level, split=self._split, seed=self._seed
            )
            for name, factory in self.factories.items()
            for task in self._tasks[name]
            for asked in self._levels
            if (level := self._offered_part(name, task, asked))
        ]

    def _offered_part(self, name: str, task: str, asked: DifficultyMix) -> DifficultyMix:
        """The difficulty, or the part of a mix, at which a simulator's task has episodes."""
        offered = [level for level in _names(asked) if task in self._cells.get(level, {}).get(name, ())]
        return {level: asked[level] for level in offered} if isinstance(asked, Mapping) else offered

    @property
    def left_out(self) -> list[str]:
        return [name for name in self.factories if not any(name in each for each in self._cells.values())]

    def _keys(self) -> Iterable[EpisodeKey]:
        return chain.from_iterable(zip(*self._streams(), strict=True))

    def __len__(self) -> int:
        return self._size

    def _selection(self) -> dict[str, Any]:
        return {
            "tasks": {name: sorted(tasks) for name, tasks in self._tasks.items()},
            "difficulty": sorted((dict(x) if isinstance(x, Mapping) else x for x in self._levels), key=str),
            "split": self._split,
            "seed": int(self._seed),
            "episodes": int(self._episodes),
        }


def make_plan(env: EnvMix, *, episodes: Any, trials: int, **selection: Any) -> AttemptPlan:
    """The plan for `evaluate`'s arguments."""
    if isinstance(episodes, Integral):
        return EvaluationPlan(env, episodes=int(episodes), trials=trials, **selection)
    for name, value in selection.items():
        if value != _UNCHOSEN[name]:
            raise UsageError(f"The rows name their own episodes, so leave out {name}.")
    return RowsPlan(episodes, env, trials)


def _names(level: DifficultyMix) -> list[str]:
    return list(weights_of("difficulty", level))
