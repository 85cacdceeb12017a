"""The options that mean the same in every command."""

import os.path
from pathlib import Path
from typing import Annotated

import typer

from orgos_env.core.simulator import DEFAULT_DIFFICULTY

ENV = typer.Option(
    "--env", help="A simulator's name, a domain file, suite, held_out or package.module:Class."
)
STYLES = typer.Option("--styles", min=1, help="Take each domain in this many styles of API.")
TASK = typer.Option("--task", help="A task's name. Repeat it for several.")
DIFFICULTY = typer.Option("--difficulty", help="direct, easy, medium, hard, expert or master.")
SPLIT = typer.Option("--split", help="train, test or transfer.")
SEED = typer.Option("--seed", min=0, help="Chooses the episodes.")
EPISODES = typer.Option("--episodes", min=1, help="Episodes for each task of each simulator.")

Env = Annotated[str, ENV]
Tasks = Annotated[list[str] | None, TASK]
DifficultyOption = Annotated[str, DIFFICULTY]
Split = Annotated[str, SPLIT]
Seed = Annotated[int, SEED]
EpisodesOption = Annotated[int, EPISODES]
Styles = Annotated[int, STYLES]
MaxTools = Annotated[
    int | None, typer.Option("--max-tools", min=1, help="Split each domain into parts with this many tools.")
]
Allow = Annotated[
    list[str] | None,
    typer.Option("--allow", help="Train on test, transfer or held_out all the same. Repeatable."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def chosen_difficulty(context: typer.Context, difficulty: str) -> str:
    """The option's value. Parsing has lost whether it is the default, which a simulator may lack."""
    source = context.get_parameter_source("difficulty")
    return DEFAULT_DIFFICULTY if source and source.name == "DEFAULT" else difficulty


def path(text: str) -> Path:
    """The `parser=` of every path. A shell leaves the `~` in `--out=~/x` as it is."""
    return Path(os.path.expanduser(text))  # noqa: PTH111  `Path.expanduser` raises on a name like `~draft`.
