"""One rollout's turns with a server, and what each of the server's refusals means for it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tool_envs.chat import Message
from tool_envs.errors import UsageError
from tool_envs.evaluation.openai.body import REPLY_LIMITS
from tool_envs.evaluation.openai.causes import Cause, counts_the_reply
from tool_envs.evaluation.openai.history import History
from tool_envs.evaluation.openai.server import RefusedError, Server
from tool_envs.evaluation.replies import Reply, assistant_message
from tool_envs.evaluation.threaded import one_line
from tool_envs.tools import Schema

_PARSER_FLAGS = (
    "vLLM needs --enable-auto-tool-choice and --tool-call-parser, SGLang --tool-call-parser, "
    "and llama.cpp --jinja. For a model without tool calling, use --protocol json."
)
_CONTEXT_FLAGS = (
    "--max-model-len in vLLM, --context-length in SGLang, --ctx-size in llama.cpp, "
    "OLLAMA_CONTEXT_LENGTH in Ollama"
)
_LEFT_AS_TEXT = (
    "The server left a tool call in the reply's text, which counts as unparsed_call. If that is so "
    f"in most episodes, it runs without the model's tool parser: {_PARSER_FLAGS}"
)
_DROPS_MESSAGES = (
    "The server counted no more prompt tokens for a longer conversation, so it seems to drop what does "
    f"not fit its context, which lowers the score. Give it a longer one: {_CONTEXT_FLAGS}."
)
_SHORTEST_CONTEXT = 2000


class Conversation:
    def __init__(self, server: Server, body: dict[str, Any], hint: Callable[[str], None]) -> None:
        self._server, self._body, self._hint = server, body, hint
        self._history, self._prompt_tokens = History(), 0

    def ask(self, messages: list[Message], schemas: list[Schema]) -> Reply:
        body = self._body | {"messages": self._history.as_sent(messages)}
        reply, given = self._reply(body | {"tools": schemas} if schemas else body)
        self._history.add(given)
        if schemas and reply.leaves_call_as_text and not (reply.cut or reply.unparsed):
            self._hint(_LEFT_AS_TEXT)
        if schemas and reply.prompt_tokens:
            # At a new message of the user's, a template may drop the earlier reasoning.
            if (
                messages[-1]["role"] == "tool"
                and _SHORTEST_CONTEXT <= reply.prompt_tokens <= self._prompt_tokens
            ):
                self._hint(_DROPS_MESSAGES)
            self._prompt_tokens = reply.prompt_tokens
        return reply

    def _reply(self, body: dict[str, Any]) -> tuple[Reply, dict[str, Any]]:
        try:
            return self._server.reply(body)
        except RefusedError as refusal:
            cause, said = refusal.cause, one_line(refusal)
            capped = any(key in body for key in REPLY_LIMITS) and counts_the_reply(str(refusal))
            if cause is Cause.LASTING:
                raise
        if cause is Cause.BROKEN_CALL:
            message = assistant_message(f"(The server could not parse the reply. {said})")
            return Reply(message, unparsed=True, refused=True), {}
        if cause is Cause.OVERFLOW and self._history.turns:
            if capped:
                # The prompt may still fit. The room that is left is less than the cap, so it is cap enough.
                with suppress(RefusedError):
                    return self._reply({key: body[key] for key in body if key not in REPLY_LIMITS})
            return Reply(assistant_message(""), cut=True, refused=True), {}
        raise UsageError(f"{_advice(cause, body)} The server said: {said}")


def _advice(cause: Cause, body: dict[str, Any]) -> str:
    """What to change, when no episode could be played."""
    if cause is Cause.NO_TOOLS:
        return f"The server does not take tools. {_PARSER_FLAGS}"
    if cause is Cause.SETTING:
        return "The server refuses a setting. Leave it out: for the temperature, with --no-temperature."
    lower = "".join(f"Lower --max-new-tokens ({key} is {body[key]}). " for key in REPLY_LIMITS if key in body)
    return (
        f"An episode's first request does not fit the server's context. {lower}"
        f"{'Or offer' if lower else 'Offer'} a shorter prompt with --tools tasks, "
        f"or lengthen the context: {_CONTEXT_FLAGS}."
    )
