"""The untuned model in the format that SmolLM2's makers document: tools in `<tools>`, and calls as one JSON list.

Without this baseline, a gain that is only a change of format would pass for more.
"""

import json
import re
from contextlib import suppress
from typing import Any

from transformers import AutoTokenizer

from tool_envs.chat import Message, function_of
from tool_envs.evaluation import HFPolicy
from tool_envs.evaluation.replies import assistant_message
from tool_envs.evaluation.tokens import Codec
from tool_envs.tools import Schema

# In our own words, since the makers' wording is largely BFCL's. --own-prompt takes theirs from a file.
PROMPT = """You answer by calling functions. These are the tools that you have:
<tools>{tools}</tools>

Reply with the calls that the request needs, in exactly this form, and with nothing else:
<tool_call>[
{"name": "a_function", "arguments": {"an_argument": "its value"}}
]</tool_call>
Give each argument its right type. If no tool fits the request, leave the list empty."""

_CALLS = re.compile(r"<tool_call>\s*")


class OwnPromptPolicy(HFPolicy):
    def __init__(self, model: Any, prompt: str, **options: Any) -> None:
        tokenizer = AutoTokenizer.from_pretrained(model.name_or_path)
        super().__init__(model, tokenizer, **options)
        self._prompt, self._with_tools = prompt, _OwnCodec(model, self._tokenizer, prompt)

    def options(self) -> dict[str, Any]:
        return super().options() | {"prompt": self._prompt}


class _OwnCodec(Codec):
    def __init__(self, model: Any, tokenizer: Any, prompt: str) -> None:
        super().__init__(model, tokenizer)
        self._prompt = prompt

    def prompt(self, messages: list[Message], schemas: list[Schema], so_far: list[int]) -> list[int]:
        given = [message["content"] for message in messages if message["role"] == "system"]
        system = "\n\n".join([*given, self._prompt.replace("{tools}", json.dumps(schemas))])
        turns = [_as_text(message) for message in messages if message["role"] != "system"]
        return super().prompt([{"role": "system", "content": system}, *turns], [], [])

    def parse(self, prompt: list[int], ids: list[int], schemas: list[Schema]) -> Message:
        return read_reply(self._as_text(prompt, ids)["content"])


def read_reply(text: str) -> Message:
    """It forgives missing tags, and a call outside a list, so that the baseline is as strong as it can be."""
    with suppress(ValueError, RecursionError):
        found, _ = json.JSONDecoder().raw_decode(_CALLS.split(text.strip(), maxsplit=1)[-1])
        calls = found if isinstance(found, list) else [found]
        if all(isinstance(call, dict) and "name" in call for call in calls):
            return assistant_message({"content": "", "tool_calls": calls})
    return assistant_message(text)


def _as_text(message: Message) -> Message:
    if message["role"] == "tool":
        return {"role": "user", "content": f"<tool_response>\n{message['content']}\n</tool_response>"}
    if calls := [function_of(call) for call in message.get("tool_calls", ())]:
        return {"role": "assistant", "content": f"<tool_call>{json.dumps(calls)}</tool_call>"}
    return message
