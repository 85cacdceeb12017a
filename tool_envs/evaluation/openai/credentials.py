"""A request's secrets: sent only to the server that they are for, and kept out of all that is stored or printed."""

import base64
import hashlib
import json
import math
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from tool_envs.errors import UsageError

_OPENAI = "https://api.openai.com/v1"
_PORTS = {"http": 80, "https": 443}
_ACCOUNT_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_SECRET_NAME = re.compile(r"auth|bearer|key|token|secret|cookie|pass|pwd?\b|credential|signature", re.I)
_PLAIN_WORD = re.compile("[a-z]{0,12}")
# A shorter key is a placeholder such as "EMPTY", and a shorter value of another header is a word such as
# "production". Either may stand in a reply, and hiding it there would spoil the model's call.
_SHORTEST_KEY, _SHORTEST_VALUE = 8, 20


def origin(url: str) -> tuple[str, str, int]:
    """What makes two addresses the same server."""
    try:
        parts = urlsplit(url)
        if parts.hostname and parts.scheme in _PORTS:
            return parts.scheme, parts.hostname, parts.port or _PORTS[parts.scheme]
    except ValueError:
        pass  # Its message may quote a password.
    raise UsageError("The base URL must start with http:// or https://, as in http://localhost:8000/v1.")


def _environment_is_for(url: str) -> bool:
    """The `OPENAI_` variables belong to the server in `OPENAI_BASE_URL`, or else to OpenAI in any region."""
    scheme, host, _ = server = origin(url)
    if home := os.environ.get("OPENAI_BASE_URL"):
        try:
            return server == origin(home)
        except UsageError:
            return False
    return scheme == "https" and f".{host}".endswith(".api.openai.com")


def _environment_headers() -> dict[str, str]:
    """Those that the client adds by itself, whichever server it is given."""
    account = {name: os.environ[key] for name, key in _ACCOUNT_HEADERS.items() if key in os.environ}
    lines = (line.partition(":") for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"))
    return account | {name.strip(): value.strip() for name, colon, value in lines if colon}


class Credentials:
    """A server's address, and what it gets to know who is asking.

    Attributes:
        withheld: The names of the headers in the environment that are for another server.
    """

    def __init__(self, base_url: str | None, key: str | None, headers: Mapping[str, str]) -> None:
        self.url = base_url or os.environ.get("OPENAI_BASE_URL") or _OPENAI
        is_home, ambient = _environment_is_for(self.url), _environment_headers()
        if key is None:
            key = os.environ.get("OPENAI_API_KEY", "") if is_home else ""
        self.key = key.strip()
        if not _fits_a_header(self.key):
            raise UsageError("The API key holds a character that a key cannot have.")
        if not (self.key or base_url or os.environ.get("OPENAI_BASE_URL")):
            raise UsageError("Set OPENAI_API_KEY, or name a server of your own with --base-url.")
        self._shortest: dict[str, float] = {self.key: _SHORTEST_KEY}
        self.withheld = [] if is_home else list(ambient)
        self.headers = {} if is_home else {"Authorization": f"Bearer {self.key or 'none'}"}
        for name, value in headers.items():
            if not (isinstance(name, str) and _HEADER_NAME.fullmatch(name)):
                raise UsageError("A header's name is empty, or holds a character that a name cannot have.")
            if not (isinstance(value, str) and _fits_a_header(value := value.strip())):
                raise UsageError(f"The header {name} must be one line of ASCII text.")
            # The client sets `Authorization` itself, and replaces it only under that spelling.
            self.headers[name.title()] = value
            self._note(name, value)
        for name, value in ambient.items() if is_home else ():
            self._note(name, value)
        self._note_url()

    def _note(self, name: str, value: str, otherwise: float = _SHORTEST_VALUE) -> None:
        shortest = _SHORTEST_KEY if _SECRET_NAME.search(name) else otherwise
        # The parts too, since a server may echo a token without the "Bearer" or "session=" before it.
        parts = [part for part in re.split("[ ;=,]", value) if len(part) >= _SHORTEST_KEY]
        self._shortest = dict.fromkeys([value, *parts], shortest) | self._shortest

    def _note_url(self) -> None:
        url = urlsplit(self.url)
        for name, value in parse_qsl(url.query):
            self._note(name, value)
        if url.username or url.password:
            user, password = unquote(url.username or ""), unquote(url.password or "")
            self._note("password", password or user)
            self._note("password", base64.b64encode(f"{user}:{password}".encode()).decode())

    def mask(self, value: Any, name: str = "") -> Any:
        """A part of the request's body as it may be stored. From now on `hide` knows its texts too.

        Any text but a plain word may be a secret, so only a digest is kept, by which `--resume` notices a change.
        Under a name such as `api_key` nothing is kept, so that a key can be replaced.
        """
        if isinstance(value, dict):
            return {key: self.mask(inner, f"{name} {key}") for key, inner in value.items()}
        if isinstance(value, list):
            return [self.mask(item, name) for item in value]
        is_secret = _SECRET_NAME.search(name)
        if not isinstance(value, str) or (_PLAIN_WORD.fullmatch(value) and not is_secret):
            return value
        if is_secret or len(value) >= _SHORTEST_KEY:
            self._note(name, value, otherwise=math.inf)
        return "[key]" if is_secret else f"[{hashlib.sha256(ascii(value).encode()).hexdigest()[:8]}]"

    def hide(self, text: str, *, in_reply: bool = False) -> str:
        for secret in sorted(filter(None, self._shortest), key=len, reverse=True):
            if not in_reply or len(secret) >= self._shortest[secret]:
                for spelling in {
                    secret,
                    json.dumps(secret)[1:-1],
                    repr(secret)[1:-1],
                    quote(secret, "", errors="replace"),
                }:
                    # A value such as "1" is hidden only where it stands alone, or no number would be left.
                    edge = r"\b" if len(secret) < 4 and secret.isalnum() else ""
                    text = re.sub(edge + re.escape(spelling) + edge, "[key]", text)
        return text


def _fits_a_header(text: str) -> bool:
    return text.isascii() and text.isprintable()
