"""Which episodes a dataset or an evaluation holds."""

import itertools
import math
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, Generic, TypeAlias, TypeVar

from orgos_env.core import Draw, EpisodeKey
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.errors import UsageError, as_names, user_options
from tool_envs.tools import FACTORIES, EnvSpec, Factory, check_tools, resolve, simulator_of, task_names

T = TypeVar("T")

EnvMix: TypeAlias = EnvSpec | Mapping[Any, float] | list[Any] | tuple[Any, ...]
"""One simulator, several in equal shares, or several with their weights."""

DifficultyMix: TypeAlias = str | Mapping[str, float] | list[str] | tuple[str, ...]

_ROWS_PER_SEED = 2**32
_SEEDS = 2**31


class _Mix(Generic[T]):
    """Choices with weights, which need not add up to 1."""

    def __init__(self, what: str, given: Any) -> None:
        if not isinstance(given, Mapping):
            given = dict.fromkeys(given if isinstance(given, list | tuple) else [given], 1)
        for choice, weight in given.items():
            if not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
                raise UsageError(f"The weight of {what} {choice!r} must be a number from 0, not {weight!r}.")
        self.choices: list[T] = [choice for choice, weight in given.items() if weight]
        if not self.choices:
            raise UsageError(f"The mix needs at least one {what} with a weight above 0.")
        self._bounds = list(itertools.accumulate(float(given[choice]) for choice in self.choices))

    def position(self, draw: Draw) -> int:
        return bisect(self._bounds, draw.uniform(0, self._bounds[-1]), hi=len(self._bounds) - 1)


def factories_of(env: EnvMix) -> dict[str, Factory]:
    """The factories of a mix by simulator name, which is what a dataset's `environment` column holds."""
    factories: dict[str, Factory] = {}
    for factory in map(resolve, _Mix[EnvSpec]("simulator", env).choices):
        if (name := simulator_of(factory).name) in factories:
            raise UsageError(f"The mix holds the simulator {name} twice.")
        factories[name] = factory
    return factories


def episode_keys(
    env: EnvMix,
    size: int | None = None,
    *,
    tasks: Iterable[str] | None = None,
    difficulty: DifficultyMix = DEFAULT_DIFFICULTY,
    split: str = DEFAULT_SPLIT,
    seed: int = 0,
) -> Iterator[EpisodeKey]:
    """The episodes of `make_dataset`, without end if `size` is `None`. The arguments are checked at once."""
    if size is not None and not (isinstance(size, Integral) and 0 <= size <= _ROWS_PER_SEED):
        raise UsageError(f"The size must be a whole number from 0 to 2**32, not {size!r}.")
    if not (isinstance(seed, Integral) and 0 <= seed < _SEEDS):
        raise UsageError(f"The seed must be a whole number from 0 to 2**31 - 1, not {seed!r}.")
    seed = int(seed)
    simulators, levels = _Mix[EnvSpec]("simulator", env), _Mix[str]("difficulty", difficulty)
    factories = factories_of(env)
    turns, offered = [], {}
    for (name, factory), chosen in zip(factories.items(), tasks_of(factories, tasks), strict=True):
        offered[name] = _offered(factory, chosen, levels.choices, split)
        # The seed picks who goes first, or small datasets would all hold the same few tasks.
        turns.append((name, itertools.islice(itertools.cycle(chosen), seed % len(chosen), None)))

    def keys() -> Iterator[EpisodeKey]:
        draw = Draw("dataset", seed)
        for row in range(_ROWS_PER_SEED if size is None else size):
            name, turn = turns[simulators.position(draw)]
            level = levels.choices[levels.position(draw)]
            task = next(filter(offered[name][level].__contains__, turn))
            yield EpisodeKey(name, task, level, split, seed * _ROWS_PER_SEED + row)

    return keys()


def _offered(
    factory: Factory, tasks: Sequence[str], levels: Sequence[str], split: str
) -> dict[str, set[str]]:
    """By difficulty, those of the tasks that have episodes at it. The tools must be able to solve them."""
    simulator, offered = simulator_of(factory), {}
    for level in levels:
        with user_options():
            offered[level] = set(simulator.offered(level)).intersection(tasks)
            simulator.key(0, min(offered[level] or tasks), level, split)
        for task in filter(offered[level].__contains__, tasks):
            check_tools(factory, task, level)
    return offered


def tasks_of(factories: Mapping[str, Factory], tasks: Iterable[str] | None) -> Iterator[tuple[str, ...]]:
    """For each simulator, the named tasks that are its own. One that has none of them plays all it has."""
    named = [] if tasks is None else as_names("tasks", tasks)
    simulators = [simulator_of(factory) for factory in factories.values()]
    for task in named:
        if not any(task in each.tasks or task in each.aliases for each in simulators):
            valid = ", ".join(name for each in simulators for name in each.tasks)
            owner = next((name for name in FACTORIES if task in simulator_of(name).tasks), None)
            hint = f" It is a task of the simulator {owner}." if owner else ""
            raise UsageError(f"Unknown task {task!r}.{hint} Choose from: {valid}.")
    for factory, each in zip(factories.values(), simulators, strict=True):
        own = (each.task_name(task) for task in named if task in each.tasks or task in each.aliases)
        yield tuple(dict.fromkeys(own)) or task_names(factory)
