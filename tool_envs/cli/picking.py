"""The one episode that the options of `orgos play` and `orgos mcp` name."""

from collections.abc import Mapping
from contextlib import suppress

import typer

from orgos_env.core import Draw, EpisodeKey
from orgos_env.core.simulator import DEFAULT_DIFFICULTY
from tool_envs.cli.options import is_default
from tool_envs.errors import user_options
from tool_envs.tools import Factory, simulator_of


def pick_episode(
    context: typer.Context,
    factories: Mapping[str, Factory],
    seed: int,
    task: str | None,
    difficulty: str,
    split: str,
) -> EpisodeKey:
    """The seed picks among the simulators that have such an episode. If none has, the last one tried says why."""
    # Parsing has lost that the difficulty is the default, which a simulator may lack.
    if is_default(context, "difficulty"):
        difficulty = DEFAULT_DIFFICULTY
    *others, last = map(simulator_of, Draw("simulator", seed).shuffled(factories.values()))
    for simulator in others:
        with suppress(ValueError):
            return simulator.key(seed, task, difficulty, split)
    with user_options():
        return last.key(seed, task, difficulty, split)
