"""`orgos list`."""

import json
from typing import Annotated

from orgos_env.core import Simulator
from tool_envs.cli import options
from tool_envs.cli.terminal import say, table
from tool_envs.data.reserved import is_held_out
from tool_envs.tools import FACTORIES, Factory, simulator_of, suite, task_names, tool_class, tool_names
from tool_envs.tools.domains import SETS
from tool_envs.tools.lists import is_tool_list


def list_simulators(
    env: Annotated[str | None, options.ENV] = None,
    styles: options.Styles = 1,
    max_tools: options.MaxTools = None,
    chat: options.Chat = False,
    as_json: options.AsJson = False,
) -> None:
    """List the simulators and their tasks. With one --env, list its tools too."""
    everything = [*SETS] if chat else [*FACTORIES, *SETS]
    chosen = suite(env or everything, styles=styles, max_tools=max_tools, chat=chat)
    if as_json:
        listing = {
            name: {"tasks": task_names(each), "tools": tool_names(each)} for name, each in chosen.items()
        }
        say(json.dumps(listing, indent=2))
        return
    if env and is_tool_list(env) and len(chosen) > 1:
        table(["simulator", "tools"], ([name, ", ".join(tool_names(each))] for name, each in chosen.items()))
        return
    domains = [each for each in chosen.values() if simulator_of(each).digest] if len(chosen) > 1 else []
    for each in chosen.values():
        if each not in domains:
            _print_tasks(each)
    if len(chosen) == 1:
        say(f"Tools: {', '.join(tool_names(*chosen.values()))}")
    if domains:
        _print_domains(domains)


def _print_tasks(factory: Factory) -> None:
    simulator = simulator_of(factory)
    levels = [level for level in simulator.difficulties if simulator.offered(level)]
    say(f"{simulator.name}: {len(tool_names(factory))} tools; difficulties {', '.join(levels)}")
    table(
        ["task", "description"], ([task, _describe(simulator, task, levels)] for task in task_names(factory))
    )
    say()


def _describe(simulator: Simulator, name: str, levels: list[str]) -> str:
    task = simulator.tasks[name]
    lacking = [level for level in levels if not task.offers(level)]
    return task.description + f" Not at {', '.join(lacking)}." * bool(lacking)


def _print_domains(factories: list[Factory]) -> None:
    for name, held_out in SETS.items():
        rows = [
            [cls.env_class.simulator.name, str(len(tool_names(cls))), getattr(cls.env_class, "about", "")]
            for cls in map(tool_class, factories)
            if is_held_out(cls) == held_out
        ]
        if rows:
            table([f"{name} ({len(rows)})", "tools", "you work at"], rows)
            say()
    if not simulator_of(factories[0]).chat:
        tasks = ", ".join(task_names(factories[0]))
        say("With --chat, a domain offers conversations in place of tickets.")
        say(f"Domains share the tasks {tasks}. For more on one: orgos list --env NAME")
