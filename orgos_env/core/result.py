"""What a call returns, and how the agent's mistakes are worded."""

import difflib
import json
import re
from collections.abc import Collection
from typing import Any

from pydantic_core import to_json

Result = dict[str, Any]
"""A call's result, as JSON data. It is an error if, and only if, it has the key `error`."""

ECHO_LIMIT = 80

UNSHOWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")
"""Control characters, those that break or reorder a line, and lone surrogates.

`str.isprintable` would also refuse the joiners and spaces of ordinary writing, and differs between Pythons.
"""


def to_text(data: object) -> str:
    """Compact JSON. Only what cannot be shown is escaped, so any file and any tokenizer can take it."""
    try:
        text = to_json(data).decode()  # Three times as fast as `json`, but it refuses lone surrogates.
    except ValueError:
        text = json.dumps(data, separators=(",", ":"), ensure_ascii=False)
    if text.isascii() and "\x7f" not in text:
        return text
    return UNSHOWABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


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
