"""The calls that models write and no response template can describe."""

from contextlib import suppress
from typing import Any

from orgos_env.core import Refusal
from orgos_env.core.decoding import as_object
from tool_envs.models.formats import LLAMA3, PYTHON_CALLS


def parse_reply(tokenizer: Any, *arguments: Any, **options: Any) -> Any:
    """Stands in for a tokenizer's `parse_response`, through which TRL and evaluation read every reply."""
    parsed = type(tokenizer).parse_response(tokenizer, *arguments, **options)
    for message in parsed if isinstance(parsed, list) else [parsed]:
        if tokenizer.response_template == LLAMA3 and not message.get("tool_calls"):
            _read_python_calls(tokenizer, message)
        for call in message.get("tool_calls") or ():
            _unquote_arguments(call.get("function") if isinstance(call, dict) else None)
    return parsed


def _read_python_calls(tokenizer: Any, message: dict[str, Any]) -> None:
    text = (message.get("content") or "").removeprefix("<|python_tag|>")
    with suppress(ValueError):  # It is prose.
        if calls := type(tokenizer).parse_response(tokenizer, text, PYTHON_CALLS, prefix=""):
            message.update(calls, content="")


def _unquote_arguments(function: object) -> None:
    """Arguments may come as JSON text, as on OpenAI's wire. Any other text stays, as the model's mistake."""
    if isinstance(function, dict) and isinstance(text := function.get("arguments"), str):
        with suppress(Refusal):
            function["arguments"] = as_object(text, "The arguments")
