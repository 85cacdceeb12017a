"""Which episodes an evaluation plays, and in what order."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from orgos_env.core import EpisodeKey
from tool_envs.errors import UsageError
from tool_envs.sampling import (
    DifficultyMix,
    EnvMix,
    episode_keys,
    factories_of,
    offered_cells,
    tasks_of,
    weights_of,
)
from tool_envs.tools import simulator_of, tool_names
from tool_envs.tools.lookup import system_prompt
from tool_envs.tools.sets import digests_of

Attempt = tuple[EpisodeKey, int]


class EvaluationPlan:
    """The trials of an evaluation, made as they are asked for. The arguments are checked at once.

    Tasks take turns, so that an unfinished evaluation covers them evenly.
    """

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
        self.factories = factories_of(env)
        self.revisions = {name: simulator_of(each).revision for name, each in self.factories.items()}
        self.digests = digests_of(self.factories)
        self._tasks = dict(zip(self.factories, tasks_of(self.factories, tasks), strict=True))
        self._levels: list[DifficultyMix] = (
            [difficulty] if isinstance(difficulty, str | Mapping) else list(dict.fromkeys(difficulty))
        )
        if not self._levels:
            raise UsageError("difficulty is empty. Name at least one.")
        self._episodes, self._trials, self._split, self._seed = episodes, trials, split, seed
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
        """The simulators that offer none of the tasks at any of the difficulties."""
        return [name for name in self.factories if not any(name in each for each in self._cells.values())]

    def __iter__(self) -> Iterator[Attempt]:
        for keys in zip(*self._streams(), strict=True):
            yield from ((key, trial) for key in keys for trial in range(self._trials))

    def __len__(self) -> int:
        return self._size

    def options(self) -> dict[str, Any]:
        """All that decides the episodes and their prompts, as JSON data."""
        return {
            "tasks": {name: sorted(tasks) for name, tasks in self._tasks.items()},
            "difficulty": sorted((dict(x) if isinstance(x, Mapping) else x for x in self._levels), key=str),
            "split": self._split,
            "seed": int(self._seed),
            "episodes": int(self._episodes),
            "trials": int(self._trials),
            "tools": {name: list(tool_names(each)) for name, each in self.factories.items()},
            "system_prompt": {name: system_prompt(each) for name, each in self.factories.items()},
        }


def _names(level: DifficultyMix) -> list[str]:
    return list(weights_of("difficulty", level))
