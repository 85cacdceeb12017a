"""A conversation as the turns that the page shows, with what went wrong in each marked."""

import json
import re
from collections import deque
from collections.abc import Mapping
from typing import Any

from tool_envs.records import EpisodeRecord, TurnRecord
from tool_envs.rollouts import holds_call

_LONGEST_TEXT = 20_000

# TRL answers a call of an unknown tool with a Python dict, not with JSON.
_TRAINERS_ERROR = re.compile(r"\{'error': ")

_readable = json.JSONEncoder(ensure_ascii=False).encode

Turn = dict[str, Any]


def _text(value: object) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else _readable(value)
    over = len(text) - _LONGEST_TEXT
    return f"{text[:_LONGEST_TEXT]}\n[{over:,} more characters are in the file]" if over > 0 else text


def turns_of(record: EpisodeRecord) -> list[Turn]:
    """The messages, with each result joined to its call. In a chat, a verdict follows each turn of the user's."""
    turns: list[Turn] = []
    waiting: deque[Turn] = deque()
    verdicts = deque(record.verdicts or ())
    for at, message in enumerate(record.messages):
        if len(verdicts) > 1 and verdicts[1].start == at:
            turns.append(_verdict(verdicts.popleft()))
        role, content = _text(message.get("role")), message.get("content")
        if role == "tool":
            if not waiting:
                turns.append(_call({"name": message.get("name")}))
            (waiting.popleft() if waiting else turns[-1]).update(_result(content))
            continue
        if reasoning := _text(message.get("reasoning_content") or message.get("reasoning")).strip():
            turns.append({"role": "reasoning", "text": reasoning})
        calls = message.get("tool_calls") or []
        if text := _text(content).strip():
            turns.append({"role": role, "text": text})
            if role == "assistant" and not calls and _is_unparsed(content, record):
                cut = record.stop_reason == "token_limit" and message is record.messages[-1]
                turns[-1]["unparsed"] = "It was cut off at the token limit." if cut else _fault(str(content))
        waiting = deque(map(_call, calls if isinstance(calls, list) else [calls]))
        turns += waiting
    if record.errors.get("unparsed_call") and not any("unparsed" in turn for turn in turns):
        # A server that fails to parse a call keeps its text, and at most says why.
        said = turns.pop()["text"] if turns and turns[-1]["role"] == "assistant" else ""
        turns.append({"role": "assistant", "text": said, "unparsed": "The server could not parse the reply."})
    return [*turns, *map(_verdict, verdicts)]


def _verdict(verdict: TurnRecord) -> Turn:
    outcome = "passed" if verdict.passed else "failed" + ", with the right calls" * verdict.calls_right
    name = f"Turn {verdict.turn + 1}, {verdict.kind}: {outcome}"
    return {"role": "verdict", "name": name, "text": _text(verdict.reason), "passed": verdict.passed}


def _is_unparsed(content: object, record: EpisodeRecord) -> bool:
    # Under the JSON protocol, the action that ends an episode is stored as the text that it was.
    return (
        isinstance(content, str)
        and holds_call(content)
        and ("unparsed_call" in record.errors or '"finish"' not in content)
    )


def _fault(text: str) -> str:
    """Why a reply that was meant as a call was not taken for one."""
    if "{" in text:
        try:
            _, end = json.JSONDecoder().raw_decode(text, text.index("{"))
        except json.JSONDecodeError as error:
            return f"Its JSON breaks after “…{text[: error.pos][-30:].rstrip()}”: {error.msg.removesuffix(' at')}."
        except (ValueError, RecursionError):
            return "Its JSON is nested too deep, or a number in it is too long."
        if text[end:].lstrip().startswith(("}", "]")):
            return "Its JSON closes more brackets than it opens."
    return "It is not in the form that the chat template, or the server's tool parser, reads as a call."


def _call(call: object) -> Turn:
    function = call.get("function", call) if isinstance(call, Mapping) else call
    if not isinstance(function, Mapping):
        function = {"arguments": function}
    return {"role": "call", "name": _text(function.get("name")), "text": _text(function.get("arguments"))}


def _result(content: object) -> Turn:
    marks: Turn = {"result": _text(content)}
    if isinstance(content, str) and "error" not in content and "violation" not in content:
        return marks
    try:
        result = json.loads(content) if isinstance(content, str) else content
    except (ValueError, RecursionError):
        return (
            marks | {"error": "refused by the trainer"} if _TRAINERS_ERROR.match(marks["result"]) else marks
        )
    if isinstance(result, Mapping):
        if "error" in result:
            marks["error"] = _text(result["error"])
        if result.get("violation") or result.get("violations"):
            marks["violation"] = True
    return marks
