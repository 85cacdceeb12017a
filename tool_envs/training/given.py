"""The files that a recipe may name: demonstrations for the warm start, and rows for GRPO."""

import json
from collections.abc import Mapping
from typing import Any

from orgos_env.core.result import echo, suggest
from tool_envs.chat import Message, prompt_messages
from tool_envs.errors import UsageError
from tool_envs.evaluation.replies import assistant_message
from tool_envs.records import Row, read_rows
from tool_envs.rows import episodes_of, key_columns
from tool_envs.tools import Factory, check_tools

_ROLES = {role: role for role in ("system", "user", "assistant", "tool")} | {"developer": "system"}


def read_demos(path: str) -> list[Row]:
    """Each row's `messages` and `tools`. The messages may be in OpenAI's format."""
    demos = []
    for number, row in enumerate(_training_rows(path), 1):
        try:
            demos.append({"messages": _messages(row.get("messages")), "tools": _tools(row.get("tools"))})
        except (TypeError, ValueError) as error:
            raise UsageError(f"{path}, row {number}: {error}") from None
    return demos


def read_prompts(path: str, factories: Mapping[str, Factory]) -> list[Row]:
    """Rows with `make_dataset`'s columns, of episodes that the factories can play."""
    rows = _training_rows(path)
    for number, row in enumerate(rows, 1):
        if (env := row.get("environment")) is not None and str(env) not in factories:
            raise UsageError(f"{path}, row {number}: the recipe's env has no simulator {env!a:.80}. Add it.")
    try:
        _, keys = episodes_of(rows, factories)
        for env, task, difficulty in dict.fromkeys((key.env, key.task, key.difficulty) for key in keys):
            check_tools(factories[env], task, difficulty)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    prompts = {name: prompt_messages(factory) for name, factory in factories.items()}
    return [
        key_columns(key)
        | {"prompt": row.get("prompt") or prompts[key.env], "head_start": row.get("head_start") or 0}
        for row, key in zip(rows, keys, strict=True)
    ]


def _training_rows(path: str) -> list[Row]:
    if not (rows := list(read_rows(path))):
        raise UsageError(f"{path} holds no rows.")
    for number, row in enumerate(rows, 1):
        if row.get("split") == "test":
            raise UsageError(
                f"{path}, row {number}: it is from the test split, on which the run is scored. Use --split train."
            )
    return rows


def _objects(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _messages(given: Any) -> list[Message]:
    if not (_objects(given) and all(isinstance(message.get("role"), str) for message in given)):
        raise ValueError("it needs `messages`, a list of objects with a `role`.")
    messages = list(map(_plain, given))
    if not any(message["role"] == "assistant" for message in messages):
        raise ValueError("it has no assistant message to learn.")
    return messages


def _plain(message: Message) -> Message:
    # A template leaves out, without a word, a message whose role it does not know.
    if not (role := _ROLES.get(message["role"].strip().lower())):
        raise ValueError(f"there is no role {echo(message['role'])}. {suggest(message['role'], _ROLES)}")
    if role == "assistant":
        return assistant_message(message)
    if not isinstance(message.get("content"), str):
        raise ValueError(f"the content of a {role} message should be text.")
    return message | {"role": role}


def _tools(given: Any) -> list[Row]:
    # `SFTTrainer` takes them as JSON text too.
    tools = json.loads(given) if given and isinstance(given, str) else given or []
    if not _objects(tools):
        raise ValueError("`tools` should be a list of schemas.")
    return list(tools)
