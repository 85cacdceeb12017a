"""The key and the headers: checked without being quoted, and kept out of all that is stored or printed."""

import json
import os
import re
from collections.abc import Mapping

from tool_envs.errors import UsageError

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_SECRET_NAME = re.compile(r"auth|key|token|secret|cookie|password|credential|signature", re.I)
# A shorter key is a placeholder such as "EMPTY", and a shorter value of another header is a word such as
# "production". Either may stand in a reply, and hiding it there would spoil the model's call.
_SHORTEST_KEY, _SHORTEST_VALUE = 8, 20


class Credentials:
    def __init__(self, headers: Mapping[str, str]) -> None:
        self.key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not _fits_a_header(self.key):
            raise UsageError("OPENAI_API_KEY holds a character that a key cannot have.")
        self.headers: dict[str, str] = {}
        self._shortest = {self.key: _SHORTEST_KEY}
        for name, value in headers.items():
            if not (isinstance(name, str) and _HEADER_NAME.fullmatch(name)):
                raise UsageError("A header's name is empty, or holds a character that a name cannot have.")
            if not (isinstance(value, str) and _fits_a_header(value := value.strip())):
                raise UsageError(f"The header {name} must be one line of ASCII text.")
            # The client sets `Authorization` itself, and replaces it only under that spelling.
            self.headers[name.title()] = value
            shortest = _SHORTEST_KEY if _SECRET_NAME.search(name) else _SHORTEST_VALUE
            # The parts too, since a server may echo a token without the "Bearer" or "session=" before it.
            parts = [part for part in re.split("[ ;=,]", value) if len(part) >= _SHORTEST_KEY]
            self._shortest = dict.fromkeys([value, *parts], shortest) | self._shortest

    def hide(self, text: str, *, in_reply: bool = False) -> str:
        for secret in sorted(filter(None, self._shortest), key=len, reverse=True):
            if not in_reply or len(secret) >= self._shortest[secret]:
                for spelling in {secret, json.dumps(secret)[1:-1], repr(secret)[1:-1]}:
                    # A value such as "1" is hidden only where it stands alone, or no number would be left.
                    edge = r"\b" if len(secret) < 4 and secret.isalnum() else ""
                    text = re.sub(edge + re.escape(spelling) + edge, "[key]", text)
        return text


def _fits_a_header(text: str) -> bool:
    return text.isascii() and text.isprintable()
