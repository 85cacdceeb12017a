"""A rollout's messages, as a server takes them back."""

import json
import re
from collections.abc import Mapping
from typing import Any

from tool_envs.chat import Message
from tool_envs.evaluation.replies import SIGNED, THOUGHTS, encodable, picked, sendable


class History:
    """What a stored message has lost: the ids of its calls, and the server's own names for its reasoning."""

    def __init__(self) -> None:
        self.turns = 0
        self._ids: list[str] = []
        self._thoughts: list[dict[str, Any]] = []

    def add(self, given: Mapping[str, Any]) -> None:
        """Note an assistant message as the server sent it."""
        self.turns += 1
        self._thoughts.append(picked(given, THOUGHTS + SIGNED))
        for call in given.get("tool_calls") or ():
            sent = call.get("id") if isinstance(call, dict) else None
            usable = isinstance(sent, str) and sent.isascii() and sent and sent not in self._ids
            self._ids.append(str(sent) if usable else f"call{len(self._ids):05}")

    def as_sent(self, messages: list[Message]) -> list[dict[str, Any]]:
        call_ids, answer_ids, thoughts = iter(self._ids), iter(self._ids), iter(self._thoughts)
        history = []
        for message in messages:
            sent = {"role": message["role"], "content": encodable(message["content"])}
            if message["role"] == "tool":
                sent["tool_call_id"] = next(answer_ids)
            elif message["role"] == "assistant":
                sent |= next(thoughts)
                if calls := message.get("tool_calls"):
                    sent["tool_calls"] = [_sent_call(next(call_ids), call) for call in calls]
            history.append(sent)
        return history


def _sent_call(call_id: str, call: Mapping[str, Any]) -> dict[str, Any]:
    # Servers refuse a history with a malformed name. The tool's answer says what was wrong.
    function = {
        "name": re.sub(r"[^\w-]", "_", call["function"]["name"][:64], flags=re.ASCII) or "_",
        "arguments": json.dumps(sendable(call["function"]["arguments"]), ensure_ascii=False),
    }
    return {**call, "id": call_id, "function": function}
