"""A user's `build` and `solve`, and the checks on what they make."""

import inspect
import random
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from orgos_env.core import Catalog, EpisodeKey
from orgos_env.functions.data import NotData
from orgos_env.functions.plan import Plan
from orgos_env.functions.policy import StatedPolicy
from orgos_env.functions.problem import Goals, Problem
from orgos_env.functions.solving import Solve, run_solve
from orgos_env.functions.store import Store
from orgos_env.functions.tool import Tools
from orgos_env.functions.world import World

Build = Callable[..., Problem]


@dataclass(frozen=True)
class Pair:
    """One task's functions, with the options of grading that all tasks share."""

    build: Build
    solve: Solve
    goals: Goals
    free: Collection[str]
    unordered: Collection[str]
    store: Store
    policy: StatedPolicy

    def __post_init__(self) -> None:
        if not _takes(self.build, None, **self._options("", "")):
            raise TypeError(
                "build must be a function of a random.Random, and of `difficulty` or `split` if it wants them."
            )
        if not (_takes(self.solve, None, None) or _takes(self.solve, None, None, None)):
            raise TypeError("solve must be a function of `tools` and `given`, and of `user` if it talks.")
        if inspect.isgeneratorfunction(self.solve) or inspect.iscoroutinefunction(self.solve):
            raise TypeError("solve must be plain code, with no yield and no async: call `tools.NAME(...)`.")

    @cached_property
    def declares_answer(self) -> bool:
        return inspect.signature(self.solve).return_annotation not in (inspect.Signature.empty, None, "None")

    def _options(self, difficulty: str, split: str) -> dict[str, str]:
        wanted = inspect.signature(self.build).parameters if callable(self.build) else ()
        return {
            name: value
            for name, value in {"difficulty": difficulty, "split": split}.items()
            if name in wanted
        }

    def posed(self, key: EpisodeKey) -> Problem:
        rng = random.Random(key.draw().integer(0, 2**53))
        problem = self.build(rng, **self._options(key.difficulty, key.split))
        if not isinstance(problem, Problem):
            raise TypeError(f"build must return Problem(state, request), not {type(problem).__name__}.")
        return problem

    def problem(self, key: EpisodeKey) -> tuple[Problem, World]:
        problem = self.posed(key)
        try:
            world = World(self.store.put(problem.state), key.seed, {})
            world.snapshot  # noqa: B018
        except Exception as error:
            raise NotData(
                f"The state cannot be copied: {error}. Build it from dicts, lists, dataclasses or pydantic "
                "models, and keep connections, locks, files and generators out of it."
            ) from error
        free, unordered = (*self.free, *problem.free), (*self.unordered, *problem.unordered)
        goals = {**self.goals, **problem.goals}
        return replace(problem, state=None, goals=goals, free=free, unordered=unordered), world

    def plan(self, key: EpisodeKey, tools: Tools, catalog: Catalog) -> Plan:
        return self.solved(*self.problem(key), tools, catalog)

    def solved(self, problem: Problem, world: World, tools: Tools, catalog: Catalog) -> Plan:
        solution = run_solve(self.solve, tools, catalog, world, problem)
        return Plan(problem, tools, self.policy, solution, self.declares_answer)


def _takes(function: Any, *args: object, **kwargs: object) -> bool:
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError:
        return False
    return True
