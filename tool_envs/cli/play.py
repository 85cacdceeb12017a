"""`orgos play`."""

import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import Annotated

import typer

from orgos_env.core import Catalog, Episode, Finish, Result, Say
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
from tool_envs.tools.method import call_form, describe

_GUIDE = """\
Make a call as  OPERATION name=value name="any text" fields.key=value
or as JSON:     {"operation": OPERATION, "args": {...}}
`help` lists the operations and `help OPERATION` explains one, at no cost. `finish` ends the episode."""
_CHAT_GUIDE = "Any other line is your reply to the user. So is  say TEXT,  where \\n starts a new line."
_ARGUMENTS = re.compile(r"[\w.]+=|\{")


def play(
    context: typer.Context,
    env: options.Env = "orgos",
    chat: options.Chat = False,
    styles: options.Styles = 1,
    max_tools: options.MaxTools = None,
    task: options.Task = None,
    difficulty: options.DifficultyOption = DEFAULT_DIFFICULTY,
    split: options.Split = DEFAULT_SPLIT,
    seed: options.Seed = 0,
    grade: Annotated[bool, typer.Option(help="Show the grade at the end.")] = True,
) -> None:
    """Play one episode, typed or piped in, a call to a line. With --chat, a line of plain text is a reply."""
    factories = suite(options.chosen_env(context, env, chat), styles=styles, max_tools=max_tools, chat=chat)
    key = pick_episode(context, factories, seed, task, difficulty, split)
    simulator = simulator_of(factories[key.env])
    episode = Episode(simulator, key)
    typed = sys.stdin.isatty()
    if len(factories) > 1:
        say(f"The seed picked {simulator.name}.\n")
    if simulator.chat:
        say(f"{episode.chat.system_prompt}\n\n{_GUIDE}\n{_CHAT_GUIDE}\n\nUser: {episode.chat.message}")
    else:
        say(f"{episode.state.briefing.strip()}\n\n{_GUIDE}")
    for line in _typed_lines(episode) if typed else _piped_lines():
        if (result := _answer(episode, line)) is not None:
            if not isinstance(episode.trace[-1].action, Say):
                say(_spread(result) if typed else episode.trace[-1].message)
            elif not episode.done:
                say(f"\nUser: {episode.chat.message}")
        if episode.done:
            say(f"\nThe episode has ended{' at the step limit' if episode.truncated else ''}.")
            break
    if grade:
        _print_grade(episode)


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
    if episode.simulator.chat and (reply := _reply(episode.simulator.catalog, line)) is not None:
        return episode.step(Say.model_construct(text=reply))
    worded = re.fullmatch(r"(\w[\w./-]*)(?:\s+(.*))?", line) if len(line) <= SIZE_LIMIT else None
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
    action_type = episode.simulator.catalog.get(name)
    if isinstance(arguments, dict) and action_type and action_type.exact_schema:
        arguments = action_type.exact_schema.from_text(arguments)
    return episode.call(name, arguments)


def _reply(catalog: Catalog, line: str) -> str | None:
    """The line as a reply to the user, unless it has the form of a call or of a command."""
    word, _, rest = line.partition(" ")
    if word == Say.operation and word not in catalog:
        return rest.replace("\\n", "\n")
    is_call = word in catalog or line.startswith("{") or (word.isidentifier() and _ARGUMENTS.match(rest))
    is_command = line in (FINISH, "quit", "exit") or (word == HELP and " " not in rest)
    return None if is_call or is_command else line


def _print_help(catalog: Catalog, topic: str) -> None:
    if not topic:
        for action_type in catalog.values():
            say(f"{call_form(action_type)}: {describe(action_type)[0]}")
        say(f"{FINISH}: End the episode.\n? marks an optional argument.")
    elif operation := pick(topic, catalog):
        say("\n".join(operation_lines(catalog[operation])))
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


def _print_grade(episode: Episode) -> None:
    grade = episode.grade()
    reasons = [verdict.reason for verdict in episode.chat.verdicts] if episode.simulator.chat else []
    say(f"\nScore: {grade.score:.3f} ({'success' if grade.success else 'failure'})")
    for (goal, met), reason in zip_longest(grade.goals.items(), reasons):
        say(f"  [{'x' if met else ' '}] {goal}{f'. {reason}' if reason else ''}")
    details = {
        "Violations": grade.violations,
        "Damage": grade.damage,
        "Errors": [f"{code} x{count}" for code, count in grade.errors.items()],
        "Breakdown": [f"{name} {value:.3f}" for name, value in grade.breakdown.items()],
    }
    for title, items in details.items():
        if items:
            say(f"{title}: {'; '.join(items)}")
