"""Calling a tool by its name, and replying to a user, as a model does."""

import inspect
import json
from collections.abc import Callable
from types import NoneType
from typing import Any, get_args, get_type_hints

from orgos_env.core import Refusal, Say, State
from orgos_env.core.catalog import bare_name, pick
from orgos_env.core.decoding import as_object, without_repeats
from orgos_env.core.parsing.entries import from_entries
from orgos_env.core.result import echo, suggest
from orgos_env.core.shape import shape_of
from tool_envs.errors import UsageError, user_options
from tool_envs.tools.base import ToolEnv
from tool_envs.tools.method import action_of, member_name


def call_tool(tools: ToolEnv, name: str, arguments: object = None) -> str:
    """Call a tool by name, with its arguments as a dict or as JSON text. A mistake costs a step."""
    name, offered = str(name), tools._tool_names
    found = name if name in offered else pick(bare_name(name), offered)
    if found is None:
        message = f"There is no tool {echo(name)}. {suggest(name, offered)}"
        return tools._call(name, Refusal("unknown_operation", message))
    method = getattr(tools, member_name(found))
    if action_of(method):
        return tools._call(found, arguments)
    try:
        bound = _bind(method, arguments)
    except Refusal as refusal:
        return tools._call(found, refusal)
    return str(method(*bound.args, **bound.kwargs))


def swap_chat(tools: ToolEnv, state: State) -> str:
    """Just after a reset, play another of the task's conversations. The result is its first message."""
    tools.env.episode.state = state
    return tools._open_chat(has_prompt=False)


def say(tools: ToolEnv, text: str) -> str | None:
    """In a chat, send the agent's reply. Returns the user's next message, or `None` at the end."""
    episode = tools.env.episode
    with user_options():
        chat = episode.chat
    if not isinstance(text, str):
        raise UsageError(f"A reply must be text, not {type(text).__name__}.")
    if episode.done:
        return None
    episode.step(Say.model_construct(text=text))
    tools._said.append({"role": "assistant", "content": text})
    return None if chat.message is None else tools._user_says(chat.message)


def _bind(method: Callable[..., object], arguments: object) -> inspect.BoundArguments:
    """The arguments of a method written by hand, under the limits that hold for any call."""
    signature, given = inspect.signature(method), as_object(arguments, "The arguments")
    names = signature.parameters
    pairs = [(key if key in names else pick(key, names) or key, value) for key, value in given.items()]
    try:
        json.dumps(given, allow_nan=False, default=repr)
        return signature.bind(**_from_strict(method, without_repeats(pairs)))
    except (TypeError, ValueError) as error:
        message = f"Bad arguments for {method.__name__}: {echo(str(error))}."
        raise Refusal("invalid_arguments", message) from None


def _from_strict(method: Callable[..., object], given: dict[str, Any]) -> dict[str, Any]:
    """Under a strict schema, null stands for an argument that is left out, and entries for an object."""
    hints = get_type_hints(method)
    return {
        name: from_entries(value, shape_of(hints.get(name)))
        for name, value in given.items()
        if value is not None or NoneType in get_args(hints.get(name))
    }
