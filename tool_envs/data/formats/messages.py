"""A row's messages, in the one form that chat templates take.

A template leaves out, without a word, whatever it does not know. So all else is translated here, or refused.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from orgos_env.core.result import echo, suggest
from tool_envs.chat import Message
from tool_envs.data.formats.padding import unpadded
from tool_envs.tools import Schema

_ROLES = {role: role for role in ("system", "user", "assistant", "tool")} | {
    "developer": "system",
    "human": "user",
    "gpt": "assistant",
    "function_call": "assistant",
    "function": "tool",
    "observation": "tool",
}
_TEXT = ("text", "input_text", "output_text", "refusal")
_PARTS = {"assistant": (*_TEXT, "thinking", "tool_use"), "user": (*_TEXT, "tool_result")}
_THOUGHTS = ("reasoning_content", "thinking", "reasoning")
_UNREADABLE = ("audio", "images", "reasoning_details", "thinking_blocks")
_WEIGHTS = ("weight", "train", "training", "loss")


def is_learned(message: Message) -> bool:
    return bool(message["role"] == "assistant" and message.get("weight", 1))


def read_messages(turns: Sequence[Message], functions: Mapping[str, Schema]) -> list[Message]:
    """An assistant message that is only context has `"weight": 0`."""
    messages = [message for turn in turns for message in _translated(turn)]
    if _is_padded(turns):
        for call in (call for message in messages for call in message.get("tool_calls", ())):
            if not call["is_text"]:
                parameters = (
                    functions[call["name"]].get("parameters", {}) if call["name"] in functions else None
                )
                call["arguments"] = unpadded(call["arguments"], parameters)
    return [*_paired(messages)]


def _is_padded(turns: Sequence[Message]) -> bool:
    """In a table, a message or a block has the keys of every other kind as well."""
    blocks = [block for turn in turns if isinstance(turn.get("content"), list) for block in turn["content"]]
    return any(
        _role(turn) == "user" and not turn.keys().isdisjoint(("tool_calls", "function_call"))
        for turn in turns
    ) or any(
        isinstance(block, dict) and block.get("type") == "tool_use" and block.keys() & {"text", "tool_use_id"}
        for block in blocks
    )


def _speaker(turn: Message) -> str:
    return str(turn.get("role") or turn.get("from") or "").strip().lower()


def _role(turn: Message) -> str:
    if (speaker := _speaker(turn)) not in _ROLES:
        raise ValueError(f"there is no role {echo(speaker)}. {suggest(speaker, _ROLES)}")
    return _ROLES[speaker]


def _translated(turn: Message) -> Iterator[Message]:
    role, content = _role(turn), turn.get("value") if turn.get("content") is None else turn["content"]
    for name in filter(turn.get, _UNREADABLE):
        raise ValueError(f"a message has `{name}`, and only plain text is learned.")
    if role == "assistant":
        yield _reply(turn, content)
    elif role == "tool":
        yield _result(content, turn.get("tool_call_id"), turn.get("name"))
    elif content is None:
        raise ValueError(f"the content of a {role} message should be text.")
    else:
        parts = _parts(content, role)
        results = [part for part in parts if part["type"] == "tool_result"]
        yield from (_result(part.get("content"), part.get("tool_use_id"), None) for part in results)
        if len(results) < len(parts) or not parts:
            yield {"role": role, "content": _text(parts)}


def _parts(content: object, role: str) -> list[dict[str, Any]]:
    listed = content if isinstance(content, list) else [content] * (content is not None)
    parts: list[Any] = [{"type": "text", "text": part} if isinstance(part, str) else part for part in listed]
    for part in parts:
        if not isinstance(part, dict):
            raise ValueError(f"the content of a {role} message should be text.")
        if part.get("type") not in _PARTS.get(role, _TEXT):
            raise ValueError(
                f"a {role} message has a part of the type {echo(str(part.get('type')))}, which is not text."
            )
    return parts


def _text(parts: Sequence[Mapping[str, Any]]) -> str:
    return "".join(part.get("text") or part.get("refusal") or "" for part in parts if part["type"] in _TEXT)


def _result(content: object, call_id: object, name: object) -> Message:
    is_parts = isinstance(content, list) and content and all(map(_is_part, content))
    if is_parts or content is None or isinstance(content, str):
        text = _text(_parts(content, "tool"))
    else:
        text = json.dumps(content, ensure_ascii=False)
    return {"role": "tool", "name": name, "content": text, "id": call_id}


def _is_part(item: object) -> bool:
    """Whether it is a part of a message, and not an item of a tool's own list."""
    return isinstance(item, dict) and item.get("type") in (*_TEXT, "image", "image_url", "document", "file")


def _reply(turn: Message, content: Any) -> Message:
    calls = _listed(turn.get("tool_calls")) + _listed(turn.get("function_call"))
    if _speaker(turn) == "function_call":
        calls, content = _listed(content), None
    parts = _parts(content, "assistant")
    calls += [part | {"arguments": part.get("input")} for part in parts if part["type"] == "tool_use"]
    message: Message = {"role": "assistant", "content": _text(parts) or turn.get("refusal") or ""}
    thoughts = [*map(turn.get, _THOUGHTS), "".join(part.get("thinking") or "" for part in parts)]
    if thought := next(filter(None, thoughts), None):
        if not isinstance(thought, str):
            raise ValueError("an assistant message's reasoning should be text.")
        message |= dict.fromkeys(_THOUGHTS[:2], thought)  # Each template reads one of the two.
    if calls:
        message["tool_calls"] = list(map(_call, calls))
    weight = next((turn[name] for name in _WEIGHTS if turn.get(name) is not None), 1)
    if weight not in (0, 1):
        raise ValueError(f"a message's weight should be 0 or 1, not {weight!r:.80}.")
    if weight and not (calls or message["content"].strip()):
        raise ValueError("an assistant message has no text and no call.")
    return message if weight else message | {"weight": 0}


def _listed(calls: object) -> list[Any]:
    calls = _json(calls, "a call") if calls and isinstance(calls, str) else calls
    return calls if isinstance(calls, list) else [calls] if calls else []


def _call(given: object) -> dict[str, Any]:
    function = (given.get("function") or given) if isinstance(given, dict) else None
    if not (isinstance(given, dict) and isinstance(function, dict) and isinstance(function.get("name"), str)):
        raise ValueError("it has a call without a function's name.")
    name = function["name"]
    arguments = function.get("arguments") or function.get("parameters") or function.get("args") or {}
    if is_text := isinstance(arguments, str):
        arguments = _json(arguments, f"the arguments of {echo(name)}")
    if not isinstance(arguments, dict):
        raise ValueError(f"the arguments of {echo(name)} should be a JSON object.")
    return {"name": name, "arguments": arguments, "id": given.get("id"), "is_text": is_text}


def _json(text: str, what: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        raise ValueError(f"{what} should be valid JSON.") from None


def _paired(messages: Sequence[Message]) -> Iterator[Message]:
    """Templates match results to calls by their order, so the ids are used up here."""
    calls: list[dict[str, Any]] = []
    for are_results, group in groupby(messages, key=lambda message: message["role"] == "tool"):
        if are_results:
            yield from _in_order([*group], calls)
            continue
        for message in group:
            calls = message.get("tool_calls", [])
            functions = ({"name": call["name"], "arguments": call["arguments"]} for call in calls)
            written = [{"type": "function", "function": function} for function in functions]
            yield message | {"tool_calls": written} if calls else message


def _in_order(results: list[Message], calls: Sequence[Mapping[str, Any]]) -> Iterator[Message]:
    ids = [call["id"] for call in calls]
    if ids and all(ids) and all(result["id"] for result in results):
        if sorted(str(result["id"]) for result in results) != sorted(map(str, ids)):
            raise ValueError("the ids of a turn's results are not those of its calls.")
        results.sort(key=lambda result: ids.index(result["id"]))
    for at, result in enumerate(results):
        name = result["name"] or (calls[at]["name"] if at < len(calls) else None)
        yield {"role": "tool", **({"name": name} if name else {}), "content": result["content"]}
