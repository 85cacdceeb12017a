"""The options of `orgos eval` that shape a model's requests, and the settings of a local one."""

import json
import os
from typing import Annotated, Any

import typer

from tool_envs.errors import UsageError


def _json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise typer.BadParameter("""It must be a JSON object, in quotes, as in '{"name": false}'.""")
    return value


def _json_option(text: str) -> Any:
    return typer.Option(parser=_json_object, metavar="JSON", help=text)


TemplateKwargs = Annotated[Any, _json_option("""For the chat template: '{"enable_thinking": true}'.""")]
ExtraBody = Annotated[Any, _json_option("""openai: more keys for each request: '{"top_k": 20}'.""")]
NoTemperature = Annotated[
    bool, typer.Option("--no-temperature", help="openai: send none, for a model that refuses it.")
]
TopP = Annotated[float | None, typer.Option(help="openai: the share of the probability to sample from.")]
ReasoningEffort = Annotated[str | None, typer.Option(help="openai: such as low or high.")]
KeyVariable = Annotated[
    str | None, typer.Option(metavar="NAME", help="openai: the environment variable with this server's key.")
]
Headers = Annotated[
    list[str] | None, typer.Option("--header", help="openai: 'NAME: VALUE'. Repeatable, and never stored.")
]


def tune_torch() -> None:
    """Set what PyTorch reads on import."""
    # Threads that spin while they wait are many times slower on a shared machine.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # Huge pages, or each large tensor costs many page faults.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")


def header_dict(lines: list[str] | None) -> dict[str, str]:
    parts = [line.partition(":") for line in lines or ()]
    if not all(colon for _, colon, _ in parts):
        raise UsageError("Write each --header as 'NAME: VALUE'.")  # Without quoting it: it may be a key.
    return {name.strip(): value for name, _, value in parts}


def key_in(variable: str | None) -> str | None:
    if variable is not None and not os.environ.get(variable):
        # Without quoting it: it may be the key itself.
        raise UsageError("--api-key-env takes the name of an environment variable, and that one is not set.")
    return variable and os.environ[variable]
