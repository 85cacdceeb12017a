"""Getting one reply: retrying the server's faults, and never the model's."""

import json
import random
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from tool_envs.errors import UsageError, check_count
from tool_envs.evaluation.openai import completions
from tool_envs.evaluation.openai.causes import Cause, cause_of
from tool_envs.evaluation.openai.connection import Connection, ConnectionLostError, HttpAnswer
from tool_envs.evaluation.openai.credentials import Credentials
from tool_envs.evaluation.replies import Reply
from tool_envs.evaluation.threaded import PolicyError, one_line

_FIRST_PAUSE, _LONGEST_PAUSE, _LONGEST_ASKED_PAUSE = 0.5, 8.0, 120.0
_KEY_ADVICE = {
    True: "Check it, and any --header.",
    False: "Name the variable that holds this server's key, as in --api-key-env OPENAI_API_KEY.",
}


class RefusedError(PolicyError):
    """An answer that the same request would get again."""

    def __init__(self, cause: Cause, detail: str) -> None:
        super().__init__(detail)
        self.cause = cause


class Server:
    def __init__(self, credentials: Credentials, timeout: float, retries: int) -> None:
        check_count("retries", retries)
        self._credentials, self._retries = credentials, retries
        self.connection = Connection(credentials, timeout)
        self.connection.check()

    def reply(self, body: dict[str, Any]) -> tuple[Reply, dict[str, Any]]:
        """The reply, and its message as it came."""
        pause, retries = _FIRST_PAUSE, self._retries
        while True:
            answer = None
            try:
                answer = self.connection.post(body)
                return self._read(answer)
            except RefusedError:
                raise
            except PolicyError as error:
                if not retries:
                    if isinstance(error, ConnectionLostError):
                        self.connection.check()
                    raise
            time.sleep((answer and _asked_pause(answer.headers)) or pause * random.uniform(0.75, 1))
            pause, retries = min(2 * pause, _LONGEST_PAUSE), retries - 1

    def _read(self, answer: HttpAnswer) -> tuple[Reply, dict[str, Any]]:
        if answer.status >= 300:
            raise self._error(answer)
        try:
            # Written out again first, because the server may have escaped characters of the key.
            text = self._credentials.hide(json.dumps(completions.parse(answer.text)), in_reply=True)
            data = completions.parse(text)
            if completions.error_in(data):
                raise self._error(answer)
            reply, given = completions.read(data)
        except UsageError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise PolicyError("The server's answer holds no message.") from None
        return reply._replace(seconds=answer.seconds), given

    def _error(self, answer: HttpAnswer) -> Exception:
        status, words, address = answer.status, _words(answer.text), self.connection.address
        detail = self._credentials.hide(words)
        if status == 401:  # OpenAI's answer quotes both ends of the key.
            return UsageError(f"{address} refused the key (401). {_KEY_ADVICE[bool(self._credentials.key)]}")
        if status in (403, 404):
            message = f"{address} answered {status}. Check the model's name and the base URL."
            return UsageError(f"{message} {one_line(detail)}")
        cause, detail = cause_of(status, words), f"HTTP {status}: {detail}"
        return PolicyError(detail) if cause is Cause.PASSING else RefusedError(cause, detail)


def _words(text: str) -> str:
    """An error's body without JSON's escapes, which would hide both a key and the words looked for."""
    try:
        body = json.loads(text)
        return str(body.get("error", body) if len(body) == 1 else body)
    except (ValueError, TypeError, AttributeError, RecursionError):
        return text


def _asked_pause(headers: Mapping[str, str]) -> float:
    """The seconds that `Retry-After` asks for, as a number or a date. Otherwise 0."""
    asked, seconds = headers.get("retry-after", ""), 0.0
    with suppress(ValueError, OverflowError):
        seconds = parsedate_to_datetime(asked).timestamp() - time.time()
    with suppress(ValueError):
        seconds = float(asked)
    return min(seconds, _LONGEST_ASKED_PAUSE) if seconds > 0 else 0.0
