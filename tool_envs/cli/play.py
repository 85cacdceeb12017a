"""`orgos play`."""

import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer

from orgos_env.core import Catalog, Episode, Finish, Grade, Result
from orgos_env.core.action import TEXT_LIMIT
from orgos_env.core.catalog import pick
from orgos_env.core.decoding import SIZE_LIMIT
from orgos_env.core.result import echo, suggest
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.chat import operation_lines
from tool_envs.cli import options
from tool_envs.cli.picking import pick_episode
from tool_envs.cli.shorthand import FINISH, HELP, completions, read_arguments
from tool_envs.cli.terminal import say
from tool_envs.tools import simulator_of, suite
from tool_envs.tools.method import action_schema, call_form, describe

_GUIDE = """\
Make a call as  OPERATION name=value name="any text" fields.key=value
or as JSON:     {"operation": OPERATION, "args": {...}}
`help` lists the operations and `help OPERATION` explains one, at no cost. `finish` ends the episode."""


def play(
    context: typer.Context,
    env: options.Env = "orgos",
    styles: options.Styles = 1,
    max_tools: options.MaxTools = None,
    task: options.Task = None,
    difficulty: options.DifficultyOption = DEFAULT_DIFFICULTY,
    split: options.Split = DEFAULT_SPLIT,
    seed: options.Seed = 0,
    grade: Annotated[bool, typer.Option(help="Show the grade at the end.")] = True,
) -> None:
    """Play one episode, typed or piped in, a call to a line."""
    factories = suite(env, styles=styles, max_tools=max_tools)
    key = pick_episode(context, factories, seed, task, difficulty, split)
    simulator = simulator_of(factories[key.env])
    episode = Episode(simulator, key)
    typed = sys.stdin.isatty()
    if len(factories) > 1:
        say(f"The seed picked {simulator.name}.\n")
    say(f"{episode.state.briefing.strip()}\n\n{_GUIDE}")
    for line in _typed_lines(episode) if typed else _piped_lines():
        if (result := _answer(episode, line)) is not None:
            say(_spread(result) if typed else episode.trace[-1].message)
        if episode.done:
            say(f"\nThe episode has ended{' at the step limit' if episode.truncated else ''}.")
            break
    if grade:
        _print_grade(episode.grade())


def _typed_lines(episode: Episode) -> Iterator[str]:
    with suppress(ImportError):
        import readline

        def complete(_: str, index: int) -> str | None:
            found = completions(episode, readline.get_line_buffer()[: readline.get_endidx()])
            return found[index] if index < len(found) else None

        readline.set_completer(complete)
        readline.set_completer_delims(" ")
        # macOS ships libedit under readline's name.
        libedit = "libedit" in (readline.__doc__ or "")
        readline.parse_and_bind("bind ^I rl_complete" if libedit else "tab: complete")
    say("Tab completes operations, arguments and ids.")
    with suppress(EOFError):
        while True:
            say()
            if line := input(f"[{episode.state.step_limit - episode.state.steps} calls left] > ").strip():
                yield line
    say()


def _piped_lines() -> Iterator[str]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    for line in filter(None, map(str.strip, sys.stdin)):
        say(f"\n> {line[:TEXT_LIMIT]}")
        yield line


def _answer(episode: Episode, line: str) -> Result | None:
    """The result of a line's call, or `None` if the line makes no call and so costs no step."""
    worded = re.fullmatch(r"(\w+)(?:\s+(.*))?", line) if len(line) <= SIZE_LIMIT else None
    if not worded:
        return episode.step(line)
    name, rest = worded[1], worded[2] or ""
    if name.casefold() == HELP:
        _print_help(episode.simulator.catalog, rest)
        return None
    if name.casefold() in (FINISH, "quit", "exit"):
        return episode.step(Finish())
    try:
        arguments = rest if rest.startswith("{") else read_arguments(rest)
    except ValueError as error:
        if "{" in rest and not pick(name, episode.simulator.catalog):
            return episode.step(line)
        say(f"{error} No call was made.")
        return None
    return episode.call(name, arguments)


def _print_help(catalog: Catalog, topic: str) -> None:
    if not topic:
        for action_type in catalog.values():
            say(f"{call_form(action_type)}: {describe(action_type)[0]}")
        say(f"{FINISH}: End the episode.\n? marks an optional argument.")
    elif operation := pick(topic, catalog):
        say("\n".join(operation_lines(action_schema(catalog[operation])["function"])))
    elif pick(topic, [FINISH]):
        say(f"{FINISH}: End the episode.")
    else:
        say(f"There is no operation {echo(topic)}. {suggest(topic, catalog)}")


def _spread(result: Result) -> str:
    """A result for a person: a line for each key, and for each row of a list."""

    def text(value: object) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    lines = []
    for key, value in result.items():
        if isinstance(value, list) and any(isinstance(row, list | dict) for row in value):
            lines += [f"{key}:", *(f"  {text(row)}" for row in value)]
        else:
            lines.append(f"{key}: {text(value)}")
    return "\n".join(lines)


def _print_grade(grade: Grade) -> None:
    say(f"\nScore: {grade.score:.3f} ({'success' if grade.success else 'failure'})")
    for goal, met in grade.goals.items():
        say(f"  [{'x' if met else ' '}] {goal}")
    details = {
        "Violations": grade.violations,
        "Damage": grade.damage,
        "Errors": [f"{code} x{count}" for code, count in grade.errors.items()],
        "Breakdown": [f"{name} {value:.3f}" for name, value in grade.breakdown.items()],
    }
    for title, items in details.items():
        if items:
            say(f"{title}: {'; '.join(items)}")
