"""The options that mean the same in every command."""

from typing import Annotated

import typer

ENV = typer.Option(
    "--env", help="A simulator's name, a domain file, a tool list, suite, held_out or package.module:Class."
)
STYLES = typer.Option("--styles", min=1, help="Take each domain in this many styles of API.")
DIFFICULTY = typer.Option("--difficulty", help="direct, easy, medium, hard, expert or master.")
SEED = typer.Option("--seed", min=0, help="Chooses the episodes.")

Env = Annotated[str, ENV]
Task = Annotated[str | None, typer.Option(help="A task's name. By default the seed picks one.")]
Tasks = Annotated[list[str] | None, typer.Option("--task", help="A task's name. Repeat it for several.")]
DifficultyOption = Annotated[str, DIFFICULTY]
Split = Annotated[str, typer.Option(help="train, test or transfer.")]
Seed = Annotated[int, SEED]
EpisodesOption = Annotated[int, typer.Option(min=1, help="Episodes for each task of each simulator.")]
Styles = Annotated[int, STYLES]
MaxTools = Annotated[
    int | None,
    typer.Option(
        "--max-tools", min=1, help="Split each domain or tool list into parts with this many tools."
    ),
]
Allow = Annotated[
    list[str] | None,
    typer.Option("--allow", help="Train on test, transfer or held_out all the same. Repeatable."),
]
Chat = Annotated[bool, typer.Option("--chat", help="Conversations with a user, in place of tickets.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def is_default(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name == "DEFAULT"


def chosen_env(context: typer.Context, env: str, chat: bool) -> str:
    """The default simulator has no conversations, so with `--chat` the suite takes its place."""
    return "suite" if chat and is_default(context, "env") else env
