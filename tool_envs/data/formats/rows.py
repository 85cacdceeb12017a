"""A row's columns, as `messages` and `tools` in the transformers format."""

import json
from collections.abc import Mapping
from typing import Any

from orgos_env.core.result import echo
from tool_envs.chat import Message
from tool_envs.data.formats.messages import is_learned, read_messages
from tool_envs.data.formats.padding import without_nulls
from tool_envs.records import Row
from tool_envs.tools import Schema

_MEDIA = ("image", "images", "audio", "audios", "video", "videos")
_PREFERENCES = ("chosen", "rejected", "preferred_output", "non_preferred_output")


def read_conversation(row: Mapping[str, Any]) -> Row:
    """The row's `messages` and `tools`. It raises a `ValueError` if they cannot hold all that the row means."""
    for name in filter(row.get, _MEDIA):
        raise ValueError(f"it has `{name}`, and only text is learned.")
    if any(map(row.get, _PREFERENCES)) or row.get("label") in (False, "false"):
        raise ValueError("it holds a reply that is not preferred. Train on such rows with DPO or KTO.")
    tools = [_tool(each) for name in ("tools", "functions") for each in _objects(row, name)]
    messages = read_messages(_turns(row), {tool["function"]["name"]: tool["function"] for tool in tools})
    if not any(map(is_learned, messages)):
        raise ValueError("it has no assistant message to learn.")
    if row.get("parallel_tool_calls") is False and any(
        len(each.get("tool_calls", ())) > 1 for each in messages
    ):
        raise ValueError("it has several calls in one turn, and parallel_tool_calls is false.")
    while not is_learned(messages[-1]):
        messages.pop()
    return {"messages": messages, "tools": tools}


def _turns(row: Mapping[str, Any]) -> list[Message]:
    if not (turns := _objects(row, "messages") or _objects(row, "conversations")):
        if not all(isinstance(row.get(name), list) for name in ("prompt", "completion")):
            raise ValueError(
                "it needs `messages`, or `conversations`, or `prompt` and `completion`, as lists."
            )
        turns = [turn | {"weight": 0} for turn in _objects(row, "prompt")] + _objects(row, "completion")
    system = row.get("system")
    return [{"role": "system", "content": system}, *turns] if system else turns


def _objects(row: Mapping[str, Any], name: str) -> list[dict[str, Any]]:
    """A column, which may be JSON text, as may each of its items."""
    try:
        value = _parsed(row.get(name) or [])
        items: list[Any] = list(map(_parsed, value)) if isinstance(value, list) else [None]
    except (ValueError, RecursionError):
        items = [None]
    if not all(isinstance(item, dict) for item in items):
        raise ValueError(f"`{name}` should be a list of objects.")
    return items


def _parsed(value: object) -> Any:
    return json.loads(value) if isinstance(value, str) else value


def _tool(given: Schema) -> Schema:
    if (kind := given.get("type")) not in (None, "function") and not given.get("input_schema"):
        raise ValueError(f"it has a tool of the type {echo(str(kind))}, and only functions are learned.")
    function = without_nulls(given.get("function") or given)
    if not (isinstance(function, dict) and isinstance(function.get("name"), str)):
        raise ValueError("it has a tool without a name.")
    kept = {name: value for name, value in function.items() if name not in ("type", "cache_control")}
    if parameters := kept.pop("input_schema", None) or kept.get("parameters"):
        kept["parameters"] = _parsed(parameters)
    return {"type": "function", "function": kept}
