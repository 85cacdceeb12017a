"""The Berkeley Function Calling Leaderboard's single-turn items, judged by its own checker.

It is a test: only an item's id and verdict are stored, and nothing prints its text.
"""

import copy
import importlib
import math
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from orgos_env.core import Draw
from tool_envs.chat import Message, function_of
from tool_envs.errors import UsageError
from tool_envs.evaluation import HFPolicy
from tool_envs.evaluation.replies import Reply
from tool_envs.records import StoredModel, append_line, read_lines, read_rows
from tool_envs.tools import Schema

CATEGORIES = ("simple_python", "multiple", "irrelevance")
PACKAGE = Path(sys.prefix, "bfcl", "bfcl_eval")
"""Its dependencies clash with ours, so `make` installs it apart and without them."""
DATA = PACKAGE / "data"

_MODEL = "local"


class Verdict(StoredModel):
    id: str
    correct: bool


class Item:
    """One question. To a policy it is a rollout that ends with the first reply."""

    trial = turns = 0

    def __init__(self, category: str, row: dict[str, Any], answer: Any) -> None:
        self.id: str = row["id"]
        self.key, self._category, self._row, self._answer = (self.id,), category, row, answer
        self.stop_reason: str | None = None
        self.correct = False

    def request(self) -> tuple[list[Message], list[Schema]]:
        return self._row["question"][0], list(map(_schema, self._row["function"]))

    def receive(self, reply: Reply) -> None:
        self.stop_reason = "finished"
        calls = [
            {call["name"]: call["arguments"]}
            for call in map(function_of, reply.message.get("tool_calls", ()))
        ]
        if self._category == "irrelevance":
            self.correct = not calls
        elif all(isinstance(arguments, dict) for call in calls for arguments in call.values()):
            language = module("constants.enums").Language.PYTHON
            check = module("eval_checker.ast_eval.ast_checker").ast_checker
            self.correct = check(
                self._row["function"], calls, self._answer, language, self._category, _MODEL
            )["valid"]


def score(
    policy: HFPolicy, category: str, share: float, out: Path, tick: Callable[[int, int], None]
) -> dict[str, bool]:
    """The verdicts on a random share of the items, which is part of any larger one. `out` gains those that it lacks."""
    chosen = Draw("bfcl", category).shuffled(list(items(category)))
    del chosen[math.ceil(share * len(chosen)) :]
    done = verdicts(out) if out.exists() else {}
    rest: Any = [item for item in chosen if item.id not in done]
    # A batch is padded to its longest prompt.
    ended: Iterator[Any] = policy.play(iter(sorted(rest, key=lambda item: len(str(item.request())))), 1)
    for number, item in enumerate(ended, len(chosen) - len(rest) + 1):
        append_line(out, Verdict(id=item.id, correct=item.correct))
        done[item.id] = item.correct
        tick(number, len(chosen))
    return {item.id: done[item.id] for item in chosen}


def verdicts(path: Path) -> dict[str, bool]:
    return {verdict.id: verdict.correct for verdict in read_lines(path, Verdict)}


def items(category: str) -> Iterator[Item]:
    name = f"BFCL_v4_{category}.json"
    answered = () if category == "irrelevance" else read_rows(DATA / "possible_answer" / name)
    answers = {row["id"]: row["ground_truth"] for row in answered}
    return (Item(category, row, answers.get(row["id"])) for row in read_rows(DATA / name))


@cache
def module(name: str) -> Any:
    """One of BFCL's modules."""
    if not PACKAGE.is_dir():
        raise UsageError(f"BFCL is not in {PACKAGE.parent}. make transfer installs it.")
    sys.path.append(str(PACKAGE.parent))
    # The real table of models imports every vendor's client. The checker asks it only how to spell a dotted name.
    table: Any = SimpleNamespace(MODEL_CONFIG_MAPPING={_MODEL: SimpleNamespace(underscore_to_dot=True)})
    sys.modules["bfcl_eval.constants.model_config"] = table
    return importlib.import_module(f"bfcl_eval.{name}")


def _schema(function: dict[str, Any]) -> Schema:
    """As BFCL shows a function to a model with a tools API: no dot in its name, and JSON Schema's types."""
    function = copy.deepcopy(function) | {"name": function["name"].replace(".", "_")}
    pending, types = [function["parameters"]], module("constants.type_mappings").GORILLA_TO_OPENAPI
    while pending:
        node = pending.pop()
        node["type"] = types.get(node.get("type"), "string")
        pending += [*node.get("properties", {}).values(), *([node["items"]] if "items" in node else [])]
    return {"type": "function", "function": function}
