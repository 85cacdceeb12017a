"""Calls and objects that a model writes as Python. Nothing is ever run."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from orgos_env.core.decoding import without_repeats

_NOT_PYTHON = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)
_MARK = re.compile(r"<\|tool_call_start\|>|<\|python_(?:start|tag)\|>|<function_calls>|```tool_code")
_WHOLE_PYTHON_CALL = re.compile(
    r"\s*+(?:(?:```\w*+|<[\w|]++>)\s*+)*+(\[?\s*+[\w.]++\(.*\)\s*+\]?)\s*+(?:(?:```|<[\w|/]++>)\s*+)*+",
    re.DOTALL,
)


def python_call(text: str) -> dict[str, Any] | None:
    """A call's `name` and `arguments`. It must be marked or be the whole text, since prose mentions calls too."""
    mark = _MARK.search(text)
    if not (whole := _WHOLE_PYTHON_CALL.fullmatch(text, mark.end() if mark else 0)):
        return None
    with suppress(*_NOT_PYTHON):
        match ast.parse(whole[1]).body[0]:
            case ast.Expr(ast.Call(args=[]) as call) | ast.Expr(ast.List([ast.Call(args=[]) as call, *_])):
                pairs = [(str(keyword.arg), _literal(keyword.value)) for keyword in call.keywords]
                return {"name": ast.unparse(call.func), "arguments": without_repeats(pairs)}
    return None


def as_json(text: str) -> str:
    """An object that is printed as Python prints it, as JSON. Any other text is left as it is."""
    if text.startswith("{'"):
        with suppress(*_NOT_PYTHON):
            return json.dumps(ast.literal_eval(text), ensure_ascii=False)
    return text


def _literal(node: ast.expr) -> Any:
    """A literal's value. Models also write JSON's `true`, `false` and `null` here."""
    return json.loads(node.id) if isinstance(node, ast.Name) else ast.literal_eval(node)
