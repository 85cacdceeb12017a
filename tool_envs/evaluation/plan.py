"""Which episodes an evaluation plays, and in what order."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from orgos_env.core import EpisodeKey
from orgos_env.core.simulator import DEFAULT_DIFFICULTY
from tool_envs.errors import UsageError, check_count
from tool_envs.evaluation.agents import digest_of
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
from tool_envs.tools.lookup import chat_hooks, system_prompt

Attempt = tuple[EpisodeKey, int]

_UNCHOSEN: dict[str, Any] = {"tasks": None, "difficulty": DEFAULT_DIFFICULTY, "split": "test", "seed": 0}


@dataclass(frozen=True)
class AttemptPlan:
    """The trials of an evaluation, made as they are asked for.

    Attributes:
        selection: What chose the episodes, as JSON data.
        left_out: The simulators that offer none of the tasks at any of the difficulties.
    """

    factories: dict[str, Factory]
    keys: Callable[[], Iterable[EpisodeKey]]
    episodes: int
    trials: int
    selection: dict[str, Any]
    left_out: Sequence[str] = ()

    def __len__(self) -> int:
        return self.episodes * self.trials

    def __iter__(self) -> Iterator[Attempt]:
        return ((key, trial) for key in self.keys() for trial in range(self.trials))

    def options(self) -> dict[str, Any]:
        """All that decides the episodes and their prompts."""
        hooks = {
            f"{role} of {name}": digest_of(hook)
            for name, each in self.factories.items()
            for role, hook in chat_hooks(each).items()
        }
        return self.selection | {
            **hooks,
            "trials": self.trials,
            "tools": {name: tool_names(each) for name, each in self.factories.items()},
            "system_prompt": {name: system_prompt(each) for name, each in self.factories.items()},
        }


def make_plan(env: EnvMix, *, episodes: int | Rows, trials: int = 1, **selection: Any) -> AttemptPlan:
    """The plan for `evaluate`'s arguments, which are checked at once."""
    check_count("trials", trials, 1)
    if not isinstance(episodes, Path | Iterable):
        check_count("episodes", episodes, 1)
        return _of_tasks(env, episodes, trials, **_UNCHOSEN | selection)
    for name, value in selection.items():
        if value != _UNCHOSEN[name]:
            raise UsageError(f"The rows name their own episodes, so leave out {name}.")
    return _of_rows(env, episodes, trials)


def _of_rows(env: EnvMix, rows: Rows, trials: int) -> AttemptPlan:
    """The episodes that a dataset's rows name, each once."""
    table = list(listed(rows))
    if any(row.get("head_start") for row in table):
        raise UsageError("Rows with a head_start cannot be evaluated: the reference would earn the score.")
    factories, keys = episodes_of(table, env)
    distinct = list(dict.fromkeys(keys))
    for name, task, difficulty in {key[:3] for key in keys}:
        check_tools(factories[name], task, difficulty)
    digest = hashlib.sha256(ascii(sorted(distinct)).encode()).hexdigest()[:16]
    selection = {"rows": len(distinct), "rows_digest": digest}
    return AttemptPlan(factories, lambda: distinct, len(distinct), trials, selection)


def _of_tasks(
    env: EnvMix,
    episodes: int,
    trials: int,
    tasks: Iterable[str] | None,
    difficulty: DifficultyMix,
    split: str,
    seed: int,
) -> AttemptPlan:
    """So many episodes of each task. Tasks take turns, so that an unfinished evaluation covers them evenly."""
    factories = factories_of(env)
    chosen = dict(zip(factories, tasks_of(factories, tasks), strict=True))
    levels = [difficulty] if isinstance(difficulty, str | Mapping) else list(dict.fromkeys(difficulty))
    if not levels:
        raise UsageError("difficulty is empty. Name at least one.")
    mixes = [weights_of("difficulty", level) for level in levels]
    cells = offered_cells(factories, chosen, list(dict.fromkeys(chain(*mixes))), split)

    def offered_part(mix: dict[str, float], name: str, task: str) -> dict[str, float]:
        return {level: weight for level, weight in mix.items() if task in cells.get(level, {}).get(name, ())}

    def streams() -> list[Iterator[EpisodeKey]]:
        return [
            episode_keys(factory, episodes, tasks=[task], difficulty=part, split=split, seed=seed)
            for name, factory in factories.items()
            for task in chosen[name]
            for mix in mixes
            if (part := offered_part(mix, name, task))
        ]

    def keys() -> Iterable[EpisodeKey]:
        return chain.from_iterable(zip(*streams(), strict=True))

    selection = {
        "tasks": {name: sorted(own) for name, own in chosen.items()},
        "difficulty": sorted((dict(x) if isinstance(x, Mapping) else x for x in levels), key=str),
        "split": split,
        "seed": seed,
        "episodes": episodes,
    }
    left_out = [name for name in factories if not any(name in each for each in cells.values())]
    return AttemptPlan(factories, keys, len(streams()) * episodes, trials, selection, left_out)
