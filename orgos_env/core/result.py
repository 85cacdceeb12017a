"""What a call returns, and how the agent's mistakes are worded."""

import difflib
import json
from collections.abc import Collection
from typing import Any

from pydantic_core import to_json

Result = dict[str, Any]
"""A call's result, as JSON data. It is an error if, and only if, it has the key `error`."""

ECHO_LIMIT = 80


def to_text(data: object) -> str:
    """Compact JSON. It is pure ASCII, so any file and any tokenizer can take it."""
    try:
        return to_json(data).decode("ascii")  # Three times as fast as `json`, but it leaves Unicode as it is.
    except ValueError:
        return json.dumps(data, separators=(",", ":"))


class Refusal(Exception):
    """The agent's mistake. Raise it before changing anything: the episode returns it as a result.

    The message says how to put the call right, and `details` become further keys of the result.
    """

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(code, message)
        self.result: Result = {"error": code, "message": message, **details}


def echo(text: str) -> str:
    """Quote the agent's input for an error message: cut short, and with nothing that cannot be encoded."""
    cut = text[:ECHO_LIMIT].encode(errors="replace").decode()
    return f"'{cut}...'" if len(text) > ECHO_LIMIT else f"'{cut}'"


def suggest(word: str, valid: Collection[str]) -> str:
    """A sentence that points from a wrong word to the nearest valid one, or else lists them all."""
    near = difflib.get_close_matches(word[:ECHO_LIMIT], valid, n=1, cutoff=0.75)
    return f"Did you mean {near[0]}?" if near else f"Use one of: {', '.join(valid)}."
