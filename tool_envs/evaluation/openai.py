"""A model behind an OpenAI-compatible server. Only this file knows the wire's format."""

import json
import os
import re
from functools import partial
from typing import Any

from tool_envs.chat import Message
from tool_envs.errors import UsageError, require
from tool_envs.evaluation.policy import check_temperature
from tool_envs.evaluation.replies import Reply, assistant_message, encodable
from tool_envs.evaluation.threaded import Ask, PolicyError, ThreadedPolicy, one_line
from tool_envs.tools import Schema

_CONNECT_SECONDS = 5.0
_FAILURES_IN_A_ROW = 10
_SHORTEST_KEY = 8  # A shorter one is a placeholder such as "EMPTY", and may be a word of a reply.
_CONTEXT_FULL = re.compile(r"context[ _](length|size|window)|maximum model length|prompt is too long", re.I)
# `transformers serve` answers 400 when it cannot parse what the model wrote. Leaving those episodes without a
# score would flatter the model, so they end as in TRL, where such a reply is prose.
_MALFORMED_REPLY = re.compile(r"json parser could not parse|json: could not parse after|python-call-list: ")


class OpenAIPolicy(ThreadedPolicy):
    """A model on the official `openai` client. The key comes from `OPENAI_API_KEY`, and is never stored.

    Args:
        model: The model's name on the server.
        base_url: The server, such as `http://localhost:8000/v1`. By default `OPENAI_BASE_URL`, or OpenAI's.
        temperature: The sampling temperature.
        max_new_tokens: The most tokens in one reply. By default the server decides.
        timeout: Seconds to wait for one reply.
        retries: How often a failed request is repeated. The pauses grow, and honour `Retry-After`.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        temperature: float = 1.0,
        max_new_tokens: int | None = None,
        timeout: float = 120.0,
        retries: int = 4,
    ) -> None:
        self._openai = openai = require("openai", "openai")
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        base_url = base_url or os.environ.get("OPENAI_BASE_URL") or None
        if not (self._key or base_url):
            raise UsageError("Set OPENAI_API_KEY, or name a server of your own with --base-url.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError("OPENAI_API_KEY holds a character that a key cannot have.")
        if base_url and not re.match(r"https?://[^/\s]", base_url):
            raise UsageError(
                "The base URL must start with http:// or https://, as in http://localhost:8000/v1."
            )
        if not timeout > 0:
            raise UsageError(f"The time-out must be above 0 seconds, not {timeout}.")
        try:
            self._client = openai.OpenAI(
                api_key=self._key or "none",
                base_url=base_url,
                max_retries=retries,
                timeout=openai.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            )
        except Exception as error:  # The HTTP library's own type, which differs between client versions.
            raise UsageError(f"Cannot set up the client: {self._redact(str(error))}") from None
        url = self._client.base_url
        self._server = self._redact(f"{url.scheme}://{url.netloc.decode()}{url.path}", _SHORTEST_KEY)
        self._request: dict[str, Any] = {"model": model, "temperature": check_temperature(temperature)}
        if max_new_tokens is not None:
            # OpenAI's newer models refuse the old name, and many other servers know only that.
            limit = "max_completion_tokens" if url.host == "api.openai.com" else "max_tokens"
            self._request[limit] = max_new_tokens
        self._options = {"temperature": temperature, "max_new_tokens": max_new_tokens}
        self._retries, self._failures = retries, 0
        self.name = f"openai:{model}"
        self._check_server()

    def options(self) -> dict[str, Any]:
        return self._options

    def conversation(self) -> Ask:
        return partial(self._ask, [])

    def _check_server(self) -> None:
        """Raise if nothing listens. Any answer will do, since not every server lists its models."""
        try:
            self._client.with_options(max_retries=0).models.with_raw_response.list()
        except self._openai.APIConnectionError as error:
            reason = self._redact(str(error.__cause__ or error))
            raise UsageError(f"Cannot reach {self._server} ({one_line(reason)}). Is it running?") from None
        except self._openai.APIStatusError:
            pass

    def _ask(self, ids: list[str], messages: list[Message], schemas: list[Schema]) -> Reply:
        request = self._request | {"messages": _to_wire(messages, ids)}
        if schemas:
            request["tools"] = schemas
        try:
            # The client retries every other failure, but to it an answer without a message is a success.
            for _ in range(self._retries + 1):
                if reply := self._post(request, ids):
                    self._failures = 0
                    return reply
            raise PolicyError("The server's answer holds no message.")
        except PolicyError as error:
            self._failures += 1
            if self._failures >= _FAILURES_IN_A_ROW:
                message = (
                    f"{self._server} failed {self._failures} times in a row. The last: {one_line(error)}"
                )
                raise UsageError(message) from None
            raise

    def _post(self, request: dict[str, Any], ids: list[str]) -> Reply | None:
        # Every error is raised `from None`, since the client's own may quote the key.
        try:
            answer = self._client.chat.completions.with_raw_response.create(**request)
        except self._openai.APITimeoutError:
            raise PolicyError("The request timed out.") from None
        except self._openai.APIConnectionError:
            self._check_server()
            raise PolicyError("The connection was lost.") from None
        except self._openai.APIStatusError as error:
            status, detail = error.status_code, self._redact(str(error.body or ""))
            if status == 401:  # OpenAI's answer quotes both ends of the key.
                raise UsageError(f"{self._server} refused the key (401). Check OPENAI_API_KEY.") from None
            if status in (403, 404):
                message = f"{self._server} answered {status}. Check the model's name and the base URL."
                raise UsageError(f"{message} {one_line(detail)}") from None
            if status == 400 and _MALFORMED_REPLY.search(str(error.body)):
                return Reply(assistant_message(f"(The server could not parse the reply: {detail})"))
            if status in (400, 413) and _CONTEXT_FULL.search(str(error.body)):
                return Reply(assistant_message(""), cut=True)
            raise PolicyError(f"HTTP {status}: {detail}") from None
        try:
            # Written out again first, because the server may have escaped characters of the key.
            text = json.dumps(json.loads(answer.content))
            return _from_wire(json.loads(self._redact(text, _SHORTEST_KEY)), ids)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return None

    def _redact(self, text: str, shortest: int = 1) -> str:
        if len(self._key) >= shortest:
            for spelling in {self._key, json.dumps(self._key)[1:-1], repr(self._key)[1:-1]}:
                text = text.replace(spelling, "[key]")
        return text


def _from_wire(answer: Any, ids: list[str]) -> Reply:
    """Read a completion, and add the ids of its calls to `ids`: a stored message has none."""
    choice, usage = answer["choices"][0], answer.get("usage") or {}
    message = assistant_message(choice["message"])
    counts = [usage.get("prompt_tokens"), usage.get("completion_tokens")]
    prompt, completion = counts if all(isinstance(count, int) for count in counts) else (None, None)
    for call in choice["message"].get("tool_calls") or ():
        given = call.get("id") if isinstance(call, dict) else None
        usable = isinstance(given, str) and given.isascii() and given and given not in ids
        ids.append(str(given) if usable else f"call{len(ids):05}")
    return Reply(message, choice.get("finish_reason") == "length", prompt, completion)


def _to_wire(messages: list[Message], ids: list[str]) -> list[dict[str, Any]]:
    call_ids, answer_ids = iter(ids), iter(ids)
    wire = []
    for message in messages:
        sent = {"role": message["role"], "content": encodable(message["content"])}
        if message["role"] == "tool":
            sent["tool_call_id"] = next(answer_ids)
        elif calls := message.get("tool_calls"):
            sent["tool_calls"] = [_wire_call(next(call_ids), **call["function"]) for call in calls]
        wire.append(sent)
    return wire


def _wire_call(call_id: str, name: str, arguments: object) -> dict[str, Any]:
    # Servers refuse a history with a malformed name or arguments. The tool's answer says what was wrong.
    function = {
        "name": re.sub(r"[^\w-]", "_", name[:64], flags=re.ASCII) or "_",
        "arguments": encodable(
            json.dumps(arguments if isinstance(arguments, dict) else {}, ensure_ascii=False)
        ),
    }
    return {"id": call_id, "type": "function", "function": function}
