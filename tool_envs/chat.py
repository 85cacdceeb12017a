"""The one place that builds prompts and messages, all in the transformers chat format."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import gymnasium

from orgos_env.core import Action, EpisodeKey, SimulatorEnv, State
from orgos_env.core.result import to_text
from tool_envs.errors import UsageError
from tool_envs.tools import EnvSpec, Schema, ToolEnv, call_tool, say, tool_names
from tool_envs.tools.calling import swap_chat
from tool_envs.tools.lookup import chat_hooks, system_prompt
from tool_envs.tools.method import action_schema

Message: TypeAlias = dict[str, Any]

_SAY = "say: Reply to the user. The result is their next message.\n  text (string): The reply."


def prompt_messages(factory: EnvSpec | ToolEnv) -> list[Message]:
    """A dataset's `prompt`. TRL appends the briefing to the last message, which is therefore empty."""
    return with_system_prompt([{"role": "user", "content": ""}], system_prompt(factory))


def with_system_prompt(messages: list[Message], text: str) -> list[Message]:
    """The messages with this system prompt in place of their own, or with none if it is empty."""
    rest = messages[1:] if messages[0]["role"] == "system" else messages
    return [{"role": "system", "content": text}, *rest] if text else [*rest]


def open_episode(
    tools: ToolEnv, key: EpisodeKey, turn: int | None = None, state: State | None = None
) -> list[Message]:
    """Reset the tools, and return the opening messages exactly as TRL builds them.

    For a `turn` of a chat, they leave out the turns before it. A `state` from `Task.build_alike` replaces the key's.
    """
    chat: dict[str, Any] = {} if turn is None else {"turn": turn}
    briefing = tools.reset(seed=key.seed, task=key.task, difficulty=key.difficulty, split=key.split, **chat)
    if state:
        briefing = swap_chat(tools, state)
    return with_system_prompt([{"role": "user", "content": briefing}], tools.system_prompt)


def answer_reply(tools: ToolEnv, text: str) -> list[Message]:
    """In a chat, send a reply, and return the user's next message, if there is one."""
    message = say(tools, text)
    return [] if message is None else [{"role": "user", "content": message}]


def said(words: str) -> Message:
    """The assistant message that makes no call."""
    return {"role": "assistant", "content": words}


def call_message(action: Action) -> Message:
    """The assistant message that makes one call."""
    return calling(action.operation, action.arguments())


def calling(name: str, arguments: Mapping[str, Any]) -> Message:
    function = {"name": name, "arguments": arguments}
    return {"role": "assistant", "content": "", "tool_calls": [{"type": "function", "function": function}]}


def function_of(call: object) -> Mapping[str, Any]:
    """The part of a tool call that holds its name and arguments. A malformed call has neither."""
    function = call.get("function", call) if isinstance(call, Mapping) else None
    return function if isinstance(function, Mapping) else {}


def renderable(message: Message) -> Message:
    """The message with `{}` for arguments kept as text, on which templates raise and servers refuse."""
    if "tool_calls" not in message:
        return message
    calls = [
        call | {"function": call["function"] | {"arguments": {}}}
        if isinstance(call["function"]["arguments"], str)
        else call
        for call in message["tool_calls"]
    ]
    return message | {"tool_calls": calls}


def answer_calls(tools: ToolEnv, message: Mapping[str, Any]) -> list[Message]:
    """Make each call in an assistant message, in order, and return one tool message for each."""
    answers = []
    for call in message.get("tool_calls") or ():
        function = function_of(call)
        name = str(function.get("name") or "")
        content = call_tool(tools, name, function.get("arguments"))
        answers.append({"role": "tool", "name": name, "content": content})
    return answers


def action_prompt(env: gymnasium.Env[Any, Any] | ToolEnv) -> str:
    """A prompt that stands alone and asks for the next action as JSON, which `env.step` takes as it comes.

    Given tools, it lists only the operations that they offer.
    """
    inner = env.env if isinstance(env, ToolEnv) else env.unwrapped
    if not isinstance(inner, SimulatorEnv):
        raise TypeError(f"{type(inner).__name__} is not one of this library's environments.")
    if isinstance(env, ToolEnv) and "user" in chat_hooks(env):
        raise UsageError(
            "The json protocol shows the user's messages as scripted, so it cannot go with user=."
        )
    catalog = inner.simulator.catalog
    names = tool_names(env) if isinstance(env, ToolEnv) else sorted(catalog)
    lines = ["Operations (? marks an optional argument):"]
    for name in filter(catalog.__contains__, names):
        lines += operation_lines(catalog[name])
    return "\n".join(
        [
            *lines,
            _SAY if inner.simulator.chat else "finish: End the episode, once the task is done.",
            "",
            inner.render(),
            "",
            'Reply with the next action as one JSON object: {"operation": NAME, "args": {...}}',
        ]
    )


def operation_lines(action_type: type[Action]) -> Iterable[str]:
    function = action_schema(action_type)["function"]
    if action_type.exact_schema:
        yield f"{function['name']}: {to_text(function)}"
        return
    yield f"{function['name']}: {function['description']}"
    yield from (f"  {line}" for line in _members(function["parameters"]))


def _members(schema: Schema) -> Iterable[str]:
    for name, member in schema["properties"].items():
        mark = "" if name in schema.get("required", ()) else "?"
        yield f"{name}{mark} ({_kind(member)}): {member.get('description', '')}".removesuffix(": ")


def _kind(schema: Schema) -> str:
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    if "properties" in schema:
        return "{" + "; ".join(_members(schema)) + "}"
    return "|".join(map(to_text, schema.get("enum", ()))) or schema["type"]
