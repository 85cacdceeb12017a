"""How each family of models writes a call, as response templates for transformers' parser.

TRL's own read what a chat template prints. A model has more ways to write a call, and those would pass for a
final reply.
"""

import re
from typing import Any

ResponseTemplate = dict[str, Any]

# A model may leave out the opening mark, where its own template would have written it.
THINKING = {
    "open_pattern": r"<think>|\[THINK\]|\A(?=.*?</think>)",
    "close_pattern": r"(?:</think>|\[/THINK\])\s*",
    "content": "text",
}
_IF_CLOSED = r"(?=[\s\S]*?</think>)"


def calls_field(opening: str, closing: str) -> dict[str, Any]:
    function = {"name": "{name}", "arguments": "{content}"}
    return {
        "open_pattern": opening,
        "close_pattern": closing,
        "repeats": True,
        "content": "json",
        "transform": {"type": "function", "function": function},
    }


_LLAMA_END = r"<\|eo[tm]_id\|>\s*"
LLAMA3: ResponseTemplate = {
    "defaults": {"role": "assistant"},
    "start_anchor": "<|start_header_id|>assistant<|end_header_id|>\n\n",
    "fields": {
        "reasoning_content": THINKING,
        "tool_calls": calls_field(
            r"(?:<\|python_tag\|>\s*)?(?:<function=(?P<name>[^>\s]+)>"
            r'|\{\s*(?:"type":\s*"function",\s*)?"(?:name|function)":\s*"(?P<name>[^"]+)",'
            r'\s*"(?:parameters|arguments)":)',
            rf"(?:\}}|</function>)\s*{_LLAMA_END}",
        ),
        "content": {"close_pattern": _LLAMA_END, "content": "text"},
    },
}

PYTHON_CALLS: ResponseTemplate = {
    "start_anchor": LLAMA3["start_anchor"],
    "fields": {
        "tool_calls": {
            "content": "python-call-list",
            "transform_each": True,
            "transform": {"type": "function", "function": {"name": "{name}", "arguments": "{arguments}"}},
        }
    },
}
"""Llama 3.2's other way, as in `[look(place="here")]`. A field has one kind of content, so this stands apart."""

_HARMONY_END = r"<\|(?:call|end|return)\|>\s*"
_REST_OF_HEADER = r"(?:[^<]|<\|(?:channel|constrain)\|>){0,64}<\|message\|>"
GPT_OSS: ResponseTemplate = {
    "defaults": {"role": "assistant"},
    "start_anchor": "<|start|>assistant",
    "fields": {
        "thinking": {
            "open": "<|channel|>analysis<|message|>",
            "close_pattern": _HARMONY_END,
            "content": "text",
        },
        # The recipient stands before or after the channel. A call that names none is a call of no tool.
        "tool_calls": calls_field(
            rf"to=(?:functions\.)?(?P<name>[^\s<]+){_REST_OF_HEADER}"
            r"|<\|channel\|>commentary(?P<name>)\s*(?:<\|constrain\|>)?(?:json)?<\|message\|>(?=\s*\{)",
            _HARMONY_END,
        ),
        "content": {
            "open_pattern": rf"<\|channel\|>final{_REST_OF_HEADER}",
            "close_pattern": _HARMONY_END,
            "content": "text",
        },
    },
}

MISTRAL: ResponseTemplate = {
    "defaults": {"role": "assistant"},
    "start_anchor_pattern": r"\[/INST\]|\[/TOOL_RESULTS\]",
    "fields": {
        "reasoning_content": THINKING,
        "tool_calls": calls_field(
            r"\[TOOL_CALLS\](?P<name>[^\[\s]+)(?:\[CALL_ID\]\w+)?\[ARGS\]", r"(?=\[TOOL_CALLS\])|</s>"
        ),
        "content": {"close": "</s>", "content": "text"},
    },
}


def widened(known: ResponseTemplate, trl: Any) -> ResponseTemplate:
    """One of TRL's response templates, made to read all that the family's models write."""
    if known == trl.llama3_template:
        return LLAMA3
    if known == trl.gptoss_template:
        return GPT_OSS
    if known in (trl.qwen3_template, trl.qwen3_5_template):
        return known | {"fields": known["fields"] | {"reasoning_content": THINKING}}
    for name, field in known["fields"].items():
        # These see thinking that the prompt opened only once it is closed, so a call in a cut one would be made.
        if field.get("open_pattern", "").endswith(_IF_CLOSED):
            kept = {key: value for key, value in known.items() if key != "start_anchor"}
            anchor = known.get("start_anchor_pattern") or re.escape(known["start_anchor"])
            return kept | {
                "start_anchor_pattern": rf"\A.*(?=<think>\s*\Z)|{anchor}",
                "fields": known["fields"]
                | {name: field | {"open_pattern": f"{field['open_pattern']}|<think>"}},
            }
    return known


def known_parsers(trl: Any) -> list[ResponseTemplate]:
    """Ours, and all of TRL's."""
    own = [
        value for name, value in vars(trl).items() if name.endswith("_template") and isinstance(value, dict)
    ]
    return [*(widened(parser, trl) for parser in own), MISTRAL]


def families(trl: Any, *, thinks: bool) -> dict[str, ResponseTemplate]:
    """Each format, under the name of a chat template of TRL's that prints it."""
    return {
        "qwen3" if thinks else "qwen3_instruct_2507": widened(trl.qwen3_template, trl),
        "qwen3_5_think" if thinks else "qwen3_coder": widened(trl.qwen3_5_template, trl),
        "llama3_1": LLAMA3,
        "gptoss": GPT_OSS,
        "mistral_medium_3_5": MISTRAL,
    }
