"""Calls in a model family's own markup, where the name stands outside any JSON object."""

import json
import re
from collections.abc import Callable
from typing import Any

from orgos_env.core.decoding import leading_object, without_repeats
from orgos_env.core.parsing.python import as_json
from orgos_env.core.result import Refusal

_NAME = r"([\w.-]++)"
_SPECIAL = r"<\uff5c[^<>]{1,40}\uff5c>"  # DeepSeek writes its tokens between full-width bars.
_TAG = r"(?:\uff5cDSML\uff5c ?|\w++:)?"  # A namespace.
_ARGUMENT = re.compile(
    rf'\s*+(?:<{_TAG}param(?:eter)?(?:=| name="){_NAME}[^<>]*+>|<arg_key>{_NAME}</arg_key>\s*+<arg_value>)'
    rf"(?:<!\[CDATA\[(.*?)\]\]>|(?!<!\[CDATA\[)(.*?))(?:</{_TAG}param(?:eter)?>|</arg_value>)",
    re.DOTALL,
)
_END_OF_TAGS = re.compile(r"\s*+(?:</|\Z)")
_GEMMA_QUOTE = re.compile(r'<\|"\|>|<escape>')


def _tagged(text: str) -> dict[str, Any]:
    """Arguments as tags, or as the JSON object that Llama puts in the same place."""
    if text.lstrip().startswith("{"):
        return leading_object(text)
    pairs, end = [], 0
    while argument := _ARGUMENT.match(text, end):
        value = argument[3] or argument[4] or ""
        pairs.append((argument[1] or argument[2], as_json(value.strip("\n"))))
        end = argument.end()
    if not _END_OF_TAGS.match(text, end):
        raise Refusal("invalid_json", "An argument of the call is broken or cut off. Close each tag.")
    return without_repeats(pairs)


def _gemma(text: str) -> dict[str, Any]:
    """JSON, but with bare keys, and a token for the quotation mark."""
    parts = _GEMMA_QUOTE.split(text)
    parts[::2] = [re.sub(r"(?<=[{,])\s*+(\w++)\s*+:", r'"\1":', part) for part in parts[::2]]
    parts[1::2] = (json.dumps(part, ensure_ascii=False) for part in parts[1::2])
    return leading_object("".join(parts))


# Each pattern captures the name, and ends where the arguments begin.
_FORMS: dict[str, Callable[[str], dict[str, Any]]] = {
    rf"<function={_NAME}>": _tagged,  # Llama 3.1, Qwen3.5, Seed
    rf'<{_TAG}(?:invoke|function) name="{_NAME}">': _tagged,  # MiniMax, DeepSeek V3.2, MiniCPM
    rf"<tool_call>\s*+{_NAME}\s*+(?=<arg_key>|</tool_call>)": _tagged,  # GLM
    rf"\[TOOL_CALLS\]\s*+{_NAME}(?:\[CALL_ID\]\w++)?(?:\[ARGS\])?(?=\s*+\{{)": leading_object,  # Mistral
    rf"to=functions\.{_NAME}[^{{]{{0,80}}+(?=\{{)": leading_object,  # gpt-oss
    rf"<\|tool_call_begin\|>\s*+{_NAME}:\d++\s*+<\|tool_call_argument_begin\|>": leading_object,  # Kimi
    rf"{_SPECIAL}(?:function{_SPECIAL})?{_NAME}(?:{_SPECIAL}|\s*+```json)(?=\s*+\{{)": leading_object,
    rf"Action: *+{_NAME}\s++Action Input:": leading_object,  # ReAct
    rf"(?:<\|tool_call>|<start_function_call>|\A)call:{_NAME}(?=\{{)": _gemma,
}
_OPENING = re.compile(f"(?=[<\\[tAc])(?:{'|'.join(_FORMS)})")  # The first characters, which is much faster.
_READERS = tuple(_FORMS.values())


def first_mark(text: str) -> int:
    """Where the first call in markup begins, or the text's length if it has none."""
    opening = _OPENING.search(text)
    return opening.start() if opening else len(text)


def marked_call(text: str) -> dict[str, Any] | None:
    """The `name` and `arguments` of the first call in markup. A broken one is a `Refusal`.

    >>> marked_call('[TOOL_CALLS]list_accounts[ARGS]{"limit": 1}')
    {'name': 'list_accounts', 'arguments': {'limit': 1}}
    """
    if not (opening := _OPENING.search(text)) or not opening.lastindex:
        return None
    arguments = _READERS[opening.lastindex - 1](text[opening.end() :])
    return {"name": opening[opening.lastindex], "arguments": arguments}
