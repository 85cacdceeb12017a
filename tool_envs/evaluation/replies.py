"""A policy's reply, in the one form that can be played, stored and replayed."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel

from orgos_env.core.decoding import DEPTH_LIMIT
from tool_envs.chat import Message, function_of


class Reply(NamedTuple):
    message: Message
    cut: bool = False
    """Whether a limit on tokens ended it."""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


def assistant_message(given: object) -> Message:
    """A message in the transformers format, from one in that format or in OpenAI's, or from plain text."""
    if isinstance(given, BaseModel):
        given = given.model_dump()
    elif isinstance(given, str):
        given = {"content": given}
    if not isinstance(given, Mapping):
        raise TypeError(f"A policy returns an assistant message, not {type(given).__name__}.")
    if "role" not in given and not given.keys().isdisjoint(("operation", "function", "arguments")):
        raise TypeError(
            "A policy returns an assistant message, not a bare call. Put it in tool_calls or content."
        )
    message: Message = {"role": "assistant", "content": _text(given.get("content"))}
    if reasoning := _text(given.get("reasoning_content")):
        message["reasoning_content"] = reasoning
    if calls := given.get("tool_calls"):
        if not isinstance(calls, list | tuple):
            raise TypeError(f"tool_calls must be a list, not {type(calls).__name__}.")
        message["tool_calls"] = [_call(call) for call in calls]
    return message


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(_text(part.get("text") if isinstance(part, Mapping) else part) for part in content)
    return "" if content is None else str(content)


def _call(call: object) -> dict[str, Any]:
    function = function_of(call)
    name, arguments = _text(function.get("name")), _arguments(function.get("arguments"))
    return {"type": "function", "function": {"name": name, "arguments": arguments}}


def _arguments(given: object) -> dict[str, Any] | str:
    """A plain JSON object. Anything else is the model's mistake, and is kept as text for the simulator."""
    text = given if isinstance(given, str) else json.dumps({} if given is None else given, default=str)
    try:
        parsed = json.loads(text.strip() or "{}", strict=False)
        json.dumps(parsed, allow_nan=False)
    except (ValueError, RecursionError):
        return text
    return parsed if isinstance(parsed, dict) and _fits(parsed, DEPTH_LIMIT) else text


def _fits(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    inner = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_fits(item, depth - 1) for item in inner)


def encodable(text: str) -> str:
    """The text without lone surrogates, which tokenizers and HTTP clients refuse."""
    return text.encode(errors="backslashreplace").decode()
