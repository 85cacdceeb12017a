"""Reading a server's answer of status 200."""

import json
import re
from typing import Any

from tool_envs.evaluation.replies import Reply, assistant_message
from tool_envs.evaluation.threaded import PolicyError

_ENDED = {"stop", "eos", "eos_token", "end_turn", "stop_sequence", "refusal"}
_CALLED = {"tool_calls", "tool_call", "function_call", "tool_use"}
# "repetition" is vLLM cutting off a model that goes round in circles.
_CUT = {"length", "max_tokens", "model_length", "model_context_window_exceeded", "repetition"}
_BROKEN = re.compile("malformed|unexpected_tool_call")
_MOST_TOKENS = 2**32


def parse(text: str) -> Any:
    """JSON data. A number too long for `int` is a model's argument, and must get as far as its refusal."""
    return json.loads(text, parse_int=lambda digits: int(digits) if len(digits) < 400 else float(digits))


def error_in(answer: Any) -> object:
    """The error of a gateway that had sent its status before the request failed."""
    choice = (answer.get("choices") or [{}])[0]
    return choice.get("error") or (None if choice else answer.get("error"))


def read(answer: Any) -> tuple[Reply, dict[str, Any]]:
    """The reply, and its message as it came. It raises unless the ending is the model's own."""
    choice = answer["choices"][0]
    ending = str(choice.get("finish_reason") or "").lower()
    # A gateway may keep the provider's reason beside a vaguer one of its own.
    broken = bool(_BROKEN.search(f"{ending} {choice.get('native_finish_reason')}".lower()))
    if ending and not broken and ending not in _ENDED | _CALLED | _CUT:
        raise PolicyError(f"The server ended the reply itself, with the finish_reason {ending!r}.")
    given = (choice.get("message") or {}) if broken else choice["message"]
    message = assistant_message({**given, "content": given.get("content") or given.get("refusal")})
    calls = "tool_calls" in message
    if not (ending or broken or calls or message["content"]):
        raise PolicyError("The server's answer holds neither a reply nor a finish_reason.")
    unparsed = not calls and (broken or (ending in _CALLED and not message["content"].strip()))
    return Reply(message, ending in _CUT, **_usage(answer.get("usage")), unparsed=unparsed), given


def _usage(usage: object) -> dict[str, Any]:
    prompt, completion = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
    if prompt is None or completion is None:
        return {}
    # Some hosts bill reasoning as output, yet count it only in the total.
    completion = max(completion, (_count(usage, "total_tokens") or 0) - prompt)
    return {
        "prompt_tokens": prompt,
        "completion_tokens": completion,
        "cached_tokens": _count(
            usage, "prompt_tokens_details.cached_tokens", "prompt_cache_hit_tokens", most=prompt
        ),
        "reasoning_tokens": _count(
            usage, "completion_tokens_details.reasoning_tokens", "reasoning_tokens", most=completion
        ),
    }


def _count(usage: object, *paths: str, most: int = _MOST_TOKENS) -> int | None:
    """The first possible count at one of the paths."""
    for path in paths:
        value = usage
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= most:
            return int(value)
    return None
