"""`orgos list`."""

import json
from typing import Annotated

from tool_envs.cli import options
from tool_envs.cli.terminal import say, table
from tool_envs.tools import FACTORIES, simulator_of, task_names, tool_names


def list_simulators(env: Annotated[str | None, options.ENV] = None, as_json: options.AsJson = False) -> None:
    """List the simulators and their tasks."""
    chosen = {simulator_of(each).name: each for each in ([env] if env else FACTORIES)}
    if as_json:
        listing = {
            name: {"tasks": task_names(each), "tools": tool_names(each)} for name, each in chosen.items()
        }
        say(json.dumps(listing, indent=2))
        return
    for position, (name, each) in enumerate(chosen.items()):
        simulator = simulator_of(each)
        if position:
            say()
        say(f"{name}: {len(tool_names(each))} tools; difficulties {', '.join(simulator.difficulties)}")
        table(
            ["task", "description"], ([task, simulator.tasks[task].description] for task in task_names(each))
        )
