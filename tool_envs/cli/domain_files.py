"""`orgos new`, `orgos check` and `orgos schema`."""

import json
import re
import shlex
import textwrap
from pathlib import Path
from typing import Annotated

import typer
from anyascii import anyascii

from orgos_env.core import Simulator
from orgos_env.core.simulator import DEFAULT_SPLIT
from tool_envs.cli import options
from tool_envs.cli.audit import run_and_print
from tool_envs.cli.terminal import say, table
from tool_envs.cli.tool_lists import check_tool_list
from tool_envs.errors import UsageError
from tool_envs.records import write_atomic
from tool_envs.records.files import expand
from tool_envs.tools import FACTORIES
from tool_envs.tools.domains import SETS, built_in, env_classes, request_of
from tool_envs.tools.lists import is_tool_list, read_tool_list

_WIDTH = 100


def new(
    file: Annotated[Path, typer.Argument(parser=expand, help="A new file, such as my_shop.toml.")],
    tools: Annotated[
        str | None, typer.Option("--from", help="A tool list or an OpenAPI document to draft it from.")
    ] = None,
) -> None:
    """Write a commented domain file to start from. The domain is named after the file."""
    from orgos_env.domains import starter

    if file.suffix.lower() != ".toml":
        raise UsageError(f"A domain file's name ends in .toml, as in {file.stem or 'my_shop'}.toml.")
    if file.exists() or file.is_symlink():
        raise UsageError(f"{file} exists already, and is left as it is. Choose another name.")
    write_atomic(file, starter(_name_for(file)) if tools is None else _draft(_name_for(file), tools))
    say(f"Wrote {file}. Edit it, then run: orgos check {shlex.quote(str(file))}")


def _draft(name: str, tools: str) -> str:
    from tool_envs.drafting import DomainDraft

    draft = DomainDraft(name, read_tool_list(tools))
    if draft.unplaced:
        table(["not placed", "why"], draft.unplaced)
        say()
    if not draft.placed:
        raise UsageError(f"None of the tools works on records. `--env {shlex.quote(tools)}` needs no domain.")
    say(f"Placed {len(draft.placed)} of {len(draft.placed) + len(draft.unplaced)} tools.")
    return draft.text()


def _name_for(file: Path) -> str:
    """The file's name as a simulator's, and not as that of one that is built in."""
    from orgos_env.domains.spec import NAME_LIMIT

    name = "_".join(re.findall("[A-Za-z0-9]+", anyascii(file.stem)))
    if not name[:1].isalpha() or name in (*FACTORIES, *SETS, *built_in()):
        name = f"my_{name or 'domain'}"
    return name[:NAME_LIMIT]


def schema() -> None:
    """Print the JSON Schema of a domain file, for editors."""
    from orgos_env.domains import json_schema

    say(json.dumps(json_schema(), indent=2))


def check(
    file: Annotated[str, typer.Argument(help="A domain file, a built-in domain's name, or a tool list.")],
    samples: Annotated[int, typer.Option(min=0, help="Requests to print at each difficulty.")] = 1,
    episodes: Annotated[
        int, typer.Option(min=0, help="Episodes to audit for each task and difficulty. 0 skips the audit.")
    ] = 3,
    seed: options.Seed = 0,
    chat: options.Chat = False,
) -> None:
    """Validate a domain file or a tool list, print sample requests, and audit it strictly. Exits 1 on a finding."""
    if is_tool_list(file):
        check_tool_list(file, samples, episodes, seed)
        return
    (env_class,) = env_classes(file, chat=chat)
    simulator = env_class.simulator
    say(f"{simulator.name}: {env_class.__doc__}")
    say(textwrap.fill(f"{len(simulator.catalog)} tools: {', '.join(simulator.catalog)}", _WIDTH))
    if not any(map(simulator.offered, simulator.difficulties)):
        raise UsageError(f"{file} has no material for any request. Add a verb, a lookup or more fields.")
    _print_offers(simulator)
    _print_samples(simulator, samples, seed)
    if episodes:
        say()
        run_and_print({env_class: list(simulator.tasks)}, None, DEFAULT_SPLIT, seed, episodes, strict=True)


def _print_offers(simulator: Simulator) -> None:
    levels = simulator.difficulties
    rows = [
        [name, *("yes" if task.offers(level) else "no" for level in levels)]
        for name, task in simulator.tasks.items()
    ]
    say()
    table(["offers", *levels], rows)
    if any("no" in row for row in rows):
        say("Where it says no, the file has too little material. Datasets and evaluations skip those.")


def _print_samples(simulator: Simulator, samples: int, seed: int) -> None:
    for position, level in enumerate(simulator.difficulties):
        tasks = simulator.offered(level)
        for number in range(seed, seed + samples if tasks else seed):
            task = tasks[(position + number) % len(tasks)]
            say(f"\n--task {task} --difficulty {level} --seed {number}{' --chat' * simulator.chat}")
            for line in request_of(simulator, number, task, level).splitlines():
                say(textwrap.fill(line, _WIDTH, initial_indent="  ", subsequent_indent="  "))
