"""A simulator's definition: its operations, tasks and difficulties."""

import operator
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import SupportsIndex

from orgos_env.core.catalog import Catalog
from orgos_env.core.draw import Draw, EpisodeKey
from orgos_env.core.task import Task
from orgos_env.core.traps import Bounds


class _Unchosen(str):
    """A default that can be told from the same word when a caller gives it."""


DIFFICULTIES = ("easy", "medium", "hard", "expert")
SPLITS = ("train", "test", "transfer")
DEFAULT_DIFFICULTY: str = _Unchosen("medium")
DEFAULT_SPLIT = "train"
_USUAL_BOUNDS = Bounds()


@dataclass(frozen=True, eq=False)
class Simulator:
    """All that generic code knows of a simulator.

    Attributes:
        revision: It rises whenever a change alters the episodes or the scores.
        bounds: For the audit, at each difficulty that `bounds_by_difficulty` leaves out.
        digest: Of the file that defines it, if one does.
        case_sensitive: Whether its operations may refuse a value in another letter case.
        system_prompt: What a language model is told before the briefing, if not the usual.
    """

    name: str
    revision: int
    catalog: Catalog
    tasks: Mapping[str, Task]
    difficulties: Sequence[str] = DIFFICULTIES
    aliases: Mapping[str, str] = field(default_factory=dict)
    bounds: Bounds = _USUAL_BOUNDS
    bounds_by_difficulty: Mapping[str, Bounds] = field(default_factory=dict)
    digest: str = ""
    case_sensitive: bool = False
    system_prompt: str | None = None

    @property
    def chat(self) -> bool:
        """Whether its episodes are conversations, whose states are `ChatState`s."""
        return self.catalog.chat

    def bounds_at(self, difficulty: str) -> Bounds:
        return self.bounds_by_difficulty.get(difficulty, self.bounds)

    def offered(self, difficulty: str) -> list[str]:
        """The tasks that have episodes at a difficulty."""
        if _one_of("difficulty", difficulty, self.difficulties) not in (known := self._offered):
            known[difficulty] = [name for name, task in self.tasks.items() if task.offers(difficulty)]
        return known[difficulty].copy()

    @cached_property
    def _offered(self) -> dict[str, list[str]]:
        return {}

    def level(self, difficulty: str) -> str:
        """The difficulty itself, unless it is the default and has no episodes: then the nearest that has."""
        return self._default_level if isinstance(difficulty, _Unchosen) else difficulty

    @cached_property
    def _default_level(self) -> str:
        levels = list(self.difficulties)
        at = levels.index(DEFAULT_DIFFICULTY) if DEFAULT_DIFFICULTY in levels else 0
        nearest = (*levels[at::-1], *levels[at:])
        offered = (level for level in nearest for task in self.tasks.values() if task.offers(level))
        return next(offered, str(DEFAULT_DIFFICULTY))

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
        """Check an episode's options. Without a task, the seed picks one of those on offer."""
        if not hasattr(seed, "__index__") or not 0 <= (number := operator.index(seed)) < 2**63:
            raise ValueError("The seed must be a whole number from 0 to 2**63 - 1.")
        name = None if task is None else self.task_name(task)
        level = _one_of("difficulty", self.level(difficulty), self.difficulties)
        if name is None and (offered := self.offered(level)):
            name = Draw("task", number).choice(offered)
        if name is None or not self.tasks[name].offers(level):
            raise ValueError(self._not_offered(name, level))
        return EpisodeKey(self.name, name, level, _one_of("split", split, SPLITS), number)

    def _not_offered(self, task: str | None, difficulty: str) -> str:
        tasks = [self.tasks[task]] if task else self.tasks.values()
        levels = [level for level in self.difficulties if any(each.offers(level) for each in tasks)]
        what = f"does not offer the task {task!r}" if task else "offers no task"
        others = f"Choose a difficulty from: {', '.join(levels)}." if levels else "Nor does it at any other."
        return f"{self.name} {what} at the difficulty {difficulty!r}. {others}"


def _one_of(option: str, value: object, valid: Collection[str]) -> str:
    if not isinstance(value, str) or value not in valid:
        raise ValueError(f"Unknown {option} {value!r}. Choose from: {', '.join(valid)}.")
    return str(value)
