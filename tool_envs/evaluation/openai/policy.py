"""`OpenAIPolicy`."""

import warnings
from collections.abc import Mapping
from functools import partial
from typing import Any

from tool_envs.chat import Message
from tool_envs.errors import UsageError, require
from tool_envs.evaluation.openai.body import checked_options, request_body
from tool_envs.evaluation.openai.conversation import Conversation
from tool_envs.evaluation.openai.credentials import Credentials
from tool_envs.evaluation.openai.server import Server
from tool_envs.evaluation.replies import Reply
from tool_envs.evaluation.threaded import Ask, PolicyError, ThreadedPolicy, one_line
from tool_envs.tools import Schema

_FAILURES_IN_A_ROW = 10


class OpenAIPolicy(ThreadedPolicy):
    """A model on the official `openai` client.

    Args:
        model: The model's name on the server.
        base_url: The server, such as `http://localhost:8000/v1`. By default `OPENAI_BASE_URL`, or OpenAI's.
        api_key: The key for this server. By default `OPENAI_API_KEY`, but only for that default server.
        temperature: The sampling temperature. `None` sends none, for a model that refuses it.
        max_new_tokens: The most tokens in one reply. By default the server decides.
        timeout: The most seconds that one request may take, from its start to its last byte.
        retries: How often a failed request is repeated. The pauses grow, and honour `Retry-After`.
        top_p: The share of the probability to sample from.
        reasoning_effort: Such as `low` or `high`.
        chat_template_kwargs: For the server's chat template, such as `{"enable_thinking": False}`.
        extra_body: More keys for each request, which override those above. Their texts are stored as digests.
        headers: More HTTP headers. They are never stored.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        temperature: float | None = 1.0,
        max_new_tokens: int | None = None,
        timeout: float = 120.0,
        retries: int = 4,
        top_p: float | None = None,
        reasoning_effort: str | None = None,
        chat_template_kwargs: Mapping[str, Any] | None = None,
        extra_body: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        require("openai", "openai")  # Before any word about a missing key.
        self.name = f"openai:{model}"
        options = checked_options(
            temperature=temperature,
            max_new_tokens=max_new_tokens,
            top_p=top_p,
            reasoning_effort=reasoning_effort,
            chat_template_kwargs=chat_template_kwargs,
            extra_body=extra_body,
        )
        credentials = Credentials(base_url, api_key, headers or {})
        self._options = dict(options)
        if extra_body:
            self._options["extra_body"] = credentials.mask(options["extra_body"])
        self._server = Server(credentials, timeout, retries)
        self._body = request_body(model, options, self._server.connection.host)
        self._failures = 0
        self._hints: dict[str, object] = {}

    def options(self) -> dict[str, Any]:
        return self._options

    def conversation(self) -> Ask:
        return partial(self._ask, Conversation(self._server, self._body, self._hint))

    def _ask(self, conversation: Conversation, messages: list[Message], schemas: list[Schema]) -> Reply:
        try:
            reply = conversation.ask(messages, schemas)
        except PolicyError as error:
            self._failures += 1
            if self._failures >= _FAILURES_IN_A_ROW:
                address = self._server.connection.address
                message = f"{address} failed {self._failures} times in a row. The last: {one_line(error)}"
                raise UsageError(message) from None
            raise
        self._failures = 0
        return reply

    def _hint(self, text: str) -> None:
        """Warn once. `setdefault` is atomic, so of several threads only one finds its own mark."""
        if self._hints.setdefault(text, mark := object()) is mark:
            warnings.warn(text, stacklevel=2)
