"""The audit's entry point."""

from collections.abc import Callable, Iterable
from typing import Any

import gymnasium

from orgos_env.audit.cell import Cell
from orgos_env.audit.overlap import overlap
from orgos_env.audit.process import Unreachable, fingerprints_elsewhere
from orgos_env.audit.report import ProbeName, Report
from orgos_env.core import EpisodeKey, Simulator, SimulatorEnv
from orgos_env.core.simulator import DEFAULT_SPLIT

DEFAULT_EPISODES = 20


def audit(
    env: type[SimulatorEnv[Any]] | gymnasium.Env[Any, Any],
    *,
    tasks: str | Iterable[str] | None = None,
    difficulties: str | Iterable[str] | None = None,
    split: str = DEFAULT_SPLIT,
    episodes: int = DEFAULT_EPISODES,
    seed: int = 0,
    progress: Callable[[EpisodeKey], object] | None = None,
    strict: bool = False,
) -> Report:
    """Try to game an environment's reward.

    Args:
        env: An environment's class, or an instance, which is left as it is.
        tasks: By default, all.
        difficulties: By default, all. Each task is audited at those that it offers.
        split: `train`, `test` or `transfer`.
        episodes: How many seeds to try for each task and difficulty.
        seed: The first of them.
        progress: Called after each episode.
        strict: Whether a probe that was not tried keeps the report from passing.
    """
    inner = env.unwrapped if isinstance(env, gymnasium.Env) else env
    env_class = inner if isinstance(inner, type) else type(inner)
    if not issubclass(env_class, SimulatorEnv):
        raise TypeError(f"{env_class.__name__} is not one of this library's environments.")
    if episodes < 1:
        raise ValueError("An audit needs at least one episode.")
    simulator = env_class.simulator
    plan = [
        [simulator.key(seed + offset, task, difficulty, split) for offset in range(episodes)]
        for task, difficulty in pairs(simulator, tasks, difficulties)
    ]

    reused, cells = env_class(difficulty=plan[0][0].difficulty), []
    for keys in plan:
        cells.append(cell := Cell(reused, keys[0].task, keys[0].difficulty, episodes))
        if episodes == 1:
            cell.borrow(keys[0]._replace(seed=keys[0].seed ^ 1))  # A neighbour that is a valid seed too.
        for key in keys:
            cell.examine(key)
            if progress:
                progress(key)
        cell.release()
        cell.tallies[ProbeName.LEAK].warning = overlap(simulator, keys)
    try:
        elsewhere = fingerprints_elsewhere(env_class, [key for cell in cells for key in cell.fingerprints])
    except Unreachable as error:
        for cell in cells:
            cell.tallies[ProbeName.PROCESS].untried = str(error)
    else:
        for cell in cells:
            cell.compare(elsewhere)
    return Report(tuple(verdict for cell in cells for verdict in cell.conclude()), strict)


def pairs(
    simulator: Simulator, tasks: str | Iterable[str] | None, difficulties: str | Iterable[str] | None
) -> list[tuple[str, str]]:
    """The tasks and difficulties on offer. If none is, all of them, so that `Simulator.key` says why."""
    names = dict.fromkeys(map(simulator.task_name, _chosen(tasks, simulator.tasks)))
    levels = _chosen(difficulties, simulator.difficulties)
    asked = [(task, level) for task in names for level in levels]
    return [(task, level) for task, level in asked if task in simulator.offered(level)] or asked


def _chosen(given: str | Iterable[str] | None, every: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(dict.fromkeys(given or ())) or list(every)
