"""Requests for a tool list that were written without sight of our generator. A line of their file is such as:

    {"request": "Which bugs are open in octo/cat?", "tools": ["list_issues", "get_commit"],
     "calls": [{"name": "list_issues", "arguments": {"repo": ["cat"], "state": ["open", null]}}]}

`tools` are those on offer, and `calls` the right ones, in any order. Each argument lists its right values, with null
if it may be left out. Any other argument is wrong. With no calls, the right reply is in words.

Those in `requests/` are model-written, for the tools of GitHub's MCP server. Choose settings on the development file.
"""

import json
from collections.abc import Mapping
from itertools import permutations
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from experiments.transfer.results import WRITTEN
from tool_envs.chat import Message, function_of
from tool_envs.errors import UsageError
from tool_envs.evaluation.exchange import Exchange
from tool_envs.evaluation.replies import Reply
from tool_envs.records import StoredModel, read_lines
from tool_envs.records.benchmark import ItemVerdict
from tool_envs.tools import Schema

_MOST_CALLS = 6


class RightCall(StoredModel):
    name: str
    arguments: dict[str, Annotated[list[Any], Field(min_length=1)]]

    def accepts(self, call: Mapping[str, Any]) -> bool:
        given = call["arguments"]
        if call["name"] != self.name or not isinstance(given, dict):
            return False
        return all(
            _spelled(given.get(name)) in map(_spelled, self.arguments.get(name, [None]))
            for name in given | self.arguments
        )


def _spelled(value: object) -> str:
    """So that true is not 1."""
    return json.dumps(value, sort_keys=True)


class Request(StoredModel):
    request: str
    tools: Annotated[list[str], Field(min_length=1)]
    calls: Annotated[list[RightCall], Field(max_length=_MOST_CALLS)]

    def accepts(self, reply: Reply) -> bool:
        calls = list(map(function_of, reply.message.get("tool_calls", ())))
        if len(calls) != len(self.calls) or reply.leaves_call_as_text:
            return False
        return any(all(map(RightCall.accepts, self.calls, order)) for order in permutations(calls))


class Question(Exchange):
    converts_arguments = False
    verdict: ItemVerdict

    def __init__(self, number: int, request: Request, schemas: Mapping[str, Schema]) -> None:
        self.key, self.messages = (number,), [{"role": "user", "content": request.request}]
        self._request, self._schemas = request, [schemas[name] for name in request.tools]

    def request(self) -> tuple[list[Message], list[Schema]]:
        return self.messages, self._schemas

    def receive(self, reply: Reply) -> None:
        self.messages.append(reply.message)
        self.stop_reason = "finished"
        self.verdict = ItemVerdict(
            id=str(self.key[0]), category=WRITTEN, correct=self._request.accepts(reply)
        )


def read_questions(path: Path, schemas: Mapping[str, Schema]) -> list[Question]:
    questions = []
    for number, request in enumerate(read_lines(path, Request), 1):
        if unknown := set(request.tools) - set(schemas):
            raise UsageError(f"{path}, request {number}: the tool list has no {min(unknown)!r:.80}.")
        if absent := {call.name for call in request.calls} - set(request.tools):
            raise UsageError(f"{path}, request {number}: {min(absent)!r:.80} is not among its tools.")
        questions.append(Question(number, request, schemas))
    if not questions:
        raise UsageError(f"{path} holds no request.")
    return questions
