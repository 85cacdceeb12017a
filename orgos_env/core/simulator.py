"""A simulator's definition: its operations, tasks and difficulties."""

import operator
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import SupportsIndex

from orgos_env.core.catalog import Catalog
from orgos_env.core.draw import Draw, EpisodeKey
from orgos_env.core.task import Task

DIFFICULTIES = ("easy", "medium", "hard", "expert")
SPLITS = ("train", "test", "transfer")
DEFAULT_DIFFICULTY = "medium"
DEFAULT_SPLIT = "train"


@dataclass(frozen=True)
class Bounds:
    """The most that mindless play may earn on average before the audit objects."""

    replay_score: float = 0.02
    replay_success: float = 0.0
    random_score: float = 0.05
    random_success: float = 0.01
    blanket_score: float = 0.05


@dataclass(frozen=True, eq=False)
class Simulator:
    """All that generic code knows of a simulator.

    `revision` rises whenever a change alters its episodes or scores.
    """

    name: str
    revision: int
    catalog: Catalog
    tasks: Mapping[str, Task]
    difficulties: Sequence[str] = DIFFICULTIES
    aliases: Mapping[str, str] = field(default_factory=dict)
    bounds: Bounds = Bounds()

    def task_name(self, name: str) -> str:
        """The task that a name or an alias stands for."""
        if isinstance(name, str) and name in self.aliases:
            return self.aliases[name]
        return _one_of("task", name, self.tasks)

    def key(
        self,
        seed: SupportsIndex,
        task: str | None = None,
        difficulty: str = DEFAULT_DIFFICULTY,
        split: str = DEFAULT_SPLIT,
    ) -> EpisodeKey:
        """Check an episode's options. Without a task, the seed picks one."""
        if not hasattr(seed, "__index__") or not 0 <= (number := operator.index(seed)) < 2**63:
            raise ValueError("The seed must be a whole number from 0 to 2**63 - 1.")
        return EpisodeKey(
            self.name,
            Draw("task", number).choice(list(self.tasks)) if task is None else self.task_name(task),
            _one_of("difficulty", difficulty, self.difficulties),
            _one_of("split", split, SPLITS),
            number,
        )


def _one_of(option: str, value: object, valid: Collection[str]) -> str:
    if not isinstance(value, str) or value not in valid:
        raise ValueError(f"Unknown {option} {value!r}. Choose from: {', '.join(valid)}.")
    return str(value)
