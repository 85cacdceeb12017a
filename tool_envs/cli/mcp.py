"""`orgos mcp`."""

from pathlib import Path
from typing import Annotated

import typer

from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.adapters.mcp_folder import TrialStore
from tool_envs.cli import options
from tool_envs.errors import require, user_options
from tool_envs.tools import factory

_OUT = typer.Option(
    parser=options.path, metavar="DIR", help="The evaluation folder that the episode is added to."
)


def mcp(
    context: typer.Context,
    out: Annotated[Path, _OUT],
    env: Annotated[
        str, typer.Option(help="A simulator's name, a domain file or package.module:Class.")
    ] = "orgos",
    task: Annotated[str | None, typer.Option(help="A task's name. By default the seed picks one.")] = None,
    difficulty: options.DifficultyOption = DEFAULT_DIFFICULTY,
    split: options.Split = DEFAULT_SPLIT,
    seed: options.Seed = 0,
    name: Annotated[str, typer.Option(help="What to call the agent in the results.")] = "mcp",
) -> None:
    """Serve one episode to an MCP client, over standard input and output."""
    tools, difficulty = factory(env)(), options.chosen_difficulty(context, difficulty)
    with user_options():
        tools.reset(seed=seed, task=task, difficulty=difficulty, split=split)
    require("tool_envs.adapters.mcp_server", "mcp").serve(tools, tools.env.episode.key, TrialStore(out, name))
