"""The `orgos` command: argument parsing and printing only."""

import os
import sys
import warnings
from collections.abc import Sequence
from importlib import metadata
from typing import Annotated

import typer

from tool_envs.cli import data
from tool_envs.cli.audit import audit
from tool_envs.cli.compare import compare
from tool_envs.cli.domain_files import check, new, schema
from tool_envs.cli.eval import evaluate_policy
from tool_envs.cli.list import list_simulators
from tool_envs.cli.mcp import mcp
from tool_envs.cli.merge import merge
from tool_envs.cli.play import play
from tool_envs.cli.report import report
from tool_envs.cli.reword import reword
from tool_envs.cli.terminal import say
from tool_envs.cli.train import train
from tool_envs.errors import UsageError

__all__ = ["main"]

_MISTAKE, _INTERRUPTED = 2, 130

_app = typer.Typer(add_completion=False, rich_markup_mode=None)


def _show_version(wanted: bool) -> None:
    if wanted:
        say(metadata.version("orgos-env"))
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")


@_app.callback()
def _orgos(version: Annotated[bool, _VERSION] = False) -> None:
    """Simulators with audited rewards, for training and evaluating language models that use tools."""


_app.command("list")(list_simulators)
_app.command("play")(play)
_app.command("mcp")(mcp)
_app.command("eval")(evaluate_policy)
_app.command("compare")(compare)
_app.command("audit")(audit)
_app.add_typer(data.app, name="data")
_app.command("train")(train)
_app.command("merge")(merge)
_app.command("report")(report)
_app.command("new")(new)
_app.command("check")(check)
_app.command("reword")(reword)
_app.command("schema")(schema)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status. A user's mistake gets one line, never a traceback."""
    arguments = sys.argv[1:] if arguments is None else arguments
    # As under `python -m`, so that `--env module:Class` finds a module in the working folder.
    if os.curdir not in sys.path:
        sys.path.append(os.curdir)
    command = typer.main.get_command(_app)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _complain("warning", str(message))
            status = command.main(arguments or ["--help"], "orgos", standalone_mode=False) or 0
    except typer.TyperException as error:
        _complain("error", error.format_message())
        return _MISTAKE
    except UsageError as error:
        _complain("error", str(error))
        return _MISTAKE
    except OSError as error:
        _complain("error", f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return _MISTAKE
    except typer.Abort:
        status = _INTERRUPTED
    if status == _INTERRUPTED:
        kept = "No file was written" if arguments[0] == "data" else "What was written so far is kept"
        say(f"Interrupted. {kept}.", error=True)
    return int(status)


def _complain(kind: str, message: str) -> None:
    say(f"{kind}: {' '.join(message.split())}", error=True)
