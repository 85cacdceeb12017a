"""Which episodes a dataset or an evaluation holds."""

import itertools
import math
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, Generic, TypeAlias, TypeVar, cast

from orgos_env.core import Draw, EpisodeKey
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.errors import UsageError, as_names
from tool_envs.tools import FACTORIES, EnvSpec, Factory, check_tools, simulator_of, task_names
from tool_envs.tools.sets import by_name, members_of

T = TypeVar("T")

EnvMix: TypeAlias = EnvSpec | Mapping[Any, float] | Mapping[str, Factory] | list[Any] | tuple[Any, ...]
"""One simulator; several in equal shares, as a list or as factories by name; or several with their weights."""

DifficultyMix: TypeAlias = str | Mapping[str, float] | list[str] | tuple[str, ...]

_ROWS_PER_SEED = 2**32
_SEEDS = 2**31


def weights_of(what: str, given: Any) -> dict[Any, float]:
    """The choices that have a weight above 0. The weights need not add up to 1."""
    if not isinstance(given, Mapping):
        given = dict.fromkeys(given if isinstance(given, list | tuple) else [given], 1)
    for choice, weight in given.items():
        if not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
            raise UsageError(f"The weight of {what} {choice!r} must be a number from 0, not {weight!r}.")
    if not any(given.values()):
        raise UsageError(f"The mix needs at least one {what} with a weight above 0.")
    return {choice: float(weight) for choice, weight in given.items() if weight}


class _Mix(Generic[T]):
    __slots__ = ("_bounds", "_choices")  # An evaluation holds some for each of its tasks.

    def __init__(self, choices: Iterable[T], weights: Iterable[float]) -> None:
        self._choices, self._bounds = tuple(choices), tuple(itertools.accumulate(weights))

    def at(self, share: float) -> T:
        """The choice that lies this far, from 0 to 1, along the weights."""
        return self._choices[bisect(self._bounds, share * self._bounds[-1], hi=len(self._bounds) - 1)]


def shares_of(
    env: EnvMix, *, styles: int = 1, max_tools: int | None = None, chat: bool = False
) -> list[tuple[Factory, float]]:
    """The factories of a mix, with their weights. The members of a set, such as "suite", share its weight."""
    if isinstance(env, Mapping) and env and all(map(callable, env.values())):
        named = cast("Mapping[str, Factory]", env)
        for key, factory in named.items():
            if key != (name := simulator_of(factory).name):
                raise UsageError(
                    f"The key {key!r} must be its simulator's name, {name!r}, as in the dataset."
                )
        env = list(named.values())
    weights = weights_of("simulator", env)
    sets = zip(members_of(weights, styles, max_tools, chat), weights.values(), strict=True)
    return [(factory, weight / len(members)) for members, weight in sets for factory in members]


def factories_of(env: EnvMix) -> dict[str, Factory]:
    """The factories of a mix by simulator name, which is what a dataset's `environment` column holds."""
    return by_name(factory for factory, _ in shares_of(env))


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
    shares, levels = shares_of(env), weights_of("difficulty", difficulty)
    factories = by_name(factory for factory, _ in shares)
    weights = {name: weight for name, (_, weight) in zip(factories, shares, strict=True)}
    chosen = dict(zip(factories, tasks_of(factories, tasks), strict=True))
    cells = offered_cells(factories, chosen, list(levels), split)
    turns, alike = {}, Counter[tuple[str, ...]]()
    for name, own in chosen.items():
        # Who goes first differs by seed and by simulator, or small datasets would hold the same few tasks.
        turns[name] = itertools.islice(itertools.cycle(own), (seed + alike[own]) % len(own), None)
        alike[own] += 1

    def simulators_at(level: str) -> _Mix[tuple[str, str, Iterator[str]]]:
        """Each simulator with the difficulty that it plays, and its tasks there as they take turns."""
        choices = [
            (name, simulator_of(factories[name]).level(level), filter(offered.__contains__, turns[name]))
            for name, offered in cells[level].items()
        ]
        return _Mix(choices, (weights[name] for name in cells[level]))

    mix = _Mix(map(simulators_at, cells), (levels[level] for level in cells))
    has_choice = sum(map(len, cells.values())) > 1

    def keys() -> Iterator[EpisodeKey]:
        # An evaluation holds one of these for each task, and most have no choice for a generator to make.
        uniform = Draw("dataset", seed).uniform if has_choice else float
        for row in range(_ROWS_PER_SEED if size is None else size):
            share = uniform()
            name, level, in_turn = mix.at(uniform()).at(share)
            yield EpisodeKey(name, next(in_turn), level, split, seed * _ROWS_PER_SEED + row)

    return keys()


def offered_cells(
    factories: Mapping[str, Factory], tasks: Mapping[str, Sequence[str]], levels: Sequence[str], split: str
) -> dict[str, dict[str, list[str]]]:
    """By difficulty and then by simulator, those of the tasks that have episodes. What has none is left out.

    It raises if nothing is left, if no simulator knows a difficulty, or if the tools cannot solve a task.
    """
    simulators = {name: simulator_of(factory) for name, factory in factories.items()}
    cells: dict[str, dict[str, list[str]]] = {}
    for level in levels:
        if not (
            knowing := [name for name, each in simulators.items() if each.level(level) in each.difficulties]
        ):
            valid = dict.fromkeys(known for each in simulators.values() for known in each.difficulties)
            raise UsageError(f"Unknown difficulty {level!r}. Choose from: {', '.join(valid)}.")
        for name in knowing:
            for task in tasks[name]:
                if simulators[name].tasks[task].offers(simulators[name].level(level)):
                    check_tools(factories[name], task, level, split)
                    cells.setdefault(level, {}).setdefault(name, []).append(task)
    if not cells:
        # The simulator says what it offers instead.
        check_tools(factories[knowing[0]], tasks[knowing[0]][0], levels[-1], split)
    return cells


def tasks_of(factories: Mapping[str, Factory], tasks: Iterable[str] | None) -> Iterator[tuple[str, ...]]:
    """For each simulator, the named tasks that are its own. One that has none of them plays all it has."""
    named = [] if tasks is None else as_names("tasks", tasks)
    simulators = [simulator_of(factory) for factory in factories.values()]
    for task in named:
        if not any(task in each.tasks or task in each.aliases for each in simulators):
            valid = ", ".join(dict.fromkeys(name for each in simulators for name in each.tasks))
            owner = next((name for name in FACTORIES if task in simulator_of(name).tasks), None)
            hint = f" It is a task of the simulator {owner}." if owner else ""
            raise UsageError(f"Unknown task {task!r}.{hint} Choose from: {valid}.")
    for factory, each in zip(factories.values(), simulators, strict=True):
        own = (each.task_name(task) for task in named if task in each.tasks or task in each.aliases)
        yield tuple(dict.fromkeys(own)) or task_names(factory)
