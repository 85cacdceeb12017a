"""The items of a half, and the verdict on a reply."""

import math
from typing import Any

from orgos_env.core import Draw
from tool_envs.chat import Message, function_of
from tool_envs.evaluation.bfcl.package import Call, load_bfcl
from tool_envs.evaluation.exchange import Exchange
from tool_envs.evaluation.replies import Reply
from tool_envs.records import read_rows
from tool_envs.records.benchmark import Half, ItemVerdict
from tool_envs.tools import Schema

IRRELEVANCE = "irrelevance"
CATEGORIES = ("simple_python", "multiple", "parallel", "parallel_multiple", IRRELEVANCE)


class Item(Exchange):
    """One question, which ends with the first reply."""

    converts_arguments = False

    def __init__(self, category: str, entry: dict[str, Any], answer: list[Call]) -> None:
        self.id: str = entry["id"]
        self.key, self.messages = (self.id,), list(entry["question"][0])
        self.category, self._functions, self._answer = category, entry["function"], answer
        self._schemas = load_bfcl().schemas(entry)
        self.verdict: ItemVerdict | None = None

    def request(self) -> tuple[list[Message], list[Schema]]:
        return self.messages, self._schemas

    def receive(self, reply: Reply) -> None:
        self.messages.append(reply.message)
        self.stop_reason = "finished"
        fault = self._fault(_calls(reply.message))
        reason = "token_limit" if fault and reply.cut else fault
        self.verdict = ItemVerdict(id=self.id, category=self.category, correct=not fault, reason=reason)

    def is_lost(self, start: Message) -> bool:
        """A right reply has as many calls as the answer, and each is right for one of the answer's."""
        calls = _calls(start)
        if self.category == IRRELEVANCE:
            return bool(self._fault(calls))
        return len(calls) > len(self._answer) or not all(map(self._is_wanted, calls))

    def _is_wanted(self, call: Call) -> bool:
        faults = (load_bfcl().fault(self._functions, [call], [each], self.category) for each in self._answer)
        return None in faults

    def _fault(self, calls: list[Call]) -> str | None:
        bfcl = load_bfcl()
        if self.category == IRRELEVANCE:
            return "needless_call" if bfcl.holds_call(calls) else None
        if not calls:
            return "no_call"
        # The checker counts first, which would misname the fault of a reply that was stopped at a wrong call.
        if 1 < len(self._answer) >= len(calls) and not all(map(self._is_wanted, calls)):
            return "wrong_call"
        return bfcl.fault(self._functions, calls, self._answer, self.category)


def _calls(message: Message) -> list[Call]:
    functions = map(function_of, message.get("tool_calls", ()))
    return [{function["name"]: function["arguments"]} for function in functions]


def items(category: str, half: Half, share: float) -> list[Item]:
    """The even-numbered items are the development half. A share is part of any larger one."""
    data, name = load_bfcl().data, f"BFCL_v4_{category}.json"
    answered = () if category == IRRELEVANCE else read_rows(data / "possible_answer" / name)
    answers = {row["id"]: row["ground_truth"] for row in answered}
    remainder = int(half == "test")
    entries = [row for row in read_rows(data / name) if int(row["id"].rpartition("_")[2]) % 2 == remainder]
    count = max(1, math.ceil(round(share * len(entries), 9)))
    chosen = Draw("bfcl", category).shuffled(entries)[:count]
    return [Item(category, entry, answers.get(entry["id"], [])) for entry in chosen]
