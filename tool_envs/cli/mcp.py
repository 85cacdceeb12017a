"""`orgos mcp`."""

from pathlib import Path
from typing import Annotated

import typer

from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.adapters.mcp_folder import TrialStore
from tool_envs.cli import options
from tool_envs.cli.picking import pick_episode
from tool_envs.errors import UsageError, require
from tool_envs.records.files import expand
from tool_envs.tools import simulator_of, suite

_OUT = typer.Option(parser=expand, metavar="DIR", help="The evaluation folder that the episode is added to.")


def mcp(
    context: typer.Context,
    out: Annotated[Path, _OUT],
    env: options.Env = "orgos",
    styles: options.Styles = 1,
    max_tools: options.MaxTools = None,
    task: options.Task = None,
    difficulty: options.DifficultyOption = DEFAULT_DIFFICULTY,
    split: options.Split = DEFAULT_SPLIT,
    seed: options.Seed = 0,
    name: Annotated[str, typer.Option(help="What to call the agent in the results.")] = "mcp",
    chat: Annotated[bool, typer.Option("--chat", hidden=True)] = False,
) -> None:
    """Serve one episode to an MCP client, over standard input and output."""
    server = require("tool_envs.adapters.mcp_server", "mcp")
    with server.protocol_output() as output:  # A user's module may print as it is imported.
        factories = suite(env, styles=styles, max_tools=max_tools)
        if chat or any(simulator_of(each).chat for each in factories.values()):
            raise UsageError(
                "MCP carries no text between the agent and a user, so it cannot serve a chat. "
                "Serve the domain's tickets, or use orgos eval --chat."
            )
        key = pick_episode(context, factories, seed, task, difficulty, split)
        server.serve(factories[key.env](), key, TrialStore(out, name), output)
