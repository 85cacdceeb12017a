"""From messages to a local model's token ids and back, as TRL's rollouts do it."""

import inspect
from itertools import takewhile
from typing import Any

from orgos_env.core.thinking import split_thinking
from tool_envs.chat import Message
from tool_envs.errors import require
from tool_envs.evaluation.replies import assistant_message, encodable
from tool_envs.models.rendering import QUESTION, render, stop_tokens
from tool_envs.tools import Schema

_PROMPT_TAIL = 64  # Enough tokens to show that the template has opened a block of thinking.


class Codec:
    """A prepared tokenizer, with the tokens at which its model stops."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self.pad: int = tokenizer.pad_token_id
        self.stops = stop_tokens(model, tokenizer)
        fields = (getattr(tokenizer, "response_template", None) or {}).get("fields", {})
        self.writes_json: bool = fields.get("tool_calls", {}).get("content") == "json"
        self._end_of_call: int | None = tokenizer.get_added_vocab().get("</tool_call>")

    def prompt(self, messages: list[Message], schemas: list[Schema], so_far: list[int]) -> list[int]:
        """The ids to go on from. `so_far` is the last prompt with its reply.

        The new results are appended to that. To render the history again would drop a model's thinking, and a
        template may refuse what the model wrote. After a user's message it is rendered, as on a server.
        """
        results = list(takewhile(lambda message: message["role"] == "tool", reversed(messages)))[::-1]
        if so_far and results and (appended := self._results(results)):
            return so_far + appended
        return self._encode(
            render(self._tokenizer, messages, tools=schemas or None, add_generation_prompt=True)
        )

    def _results(self, results: list[Message]) -> list[int] | None:
        """What the template puts after a call, or `None` if it rewrites what came before."""
        calls = [{"type": "function", "function": {"name": results[0]["name"], "arguments": {}}}]
        asked: list[Message] = [QUESTION, {"role": "assistant", "content": "", "tool_calls": calls}]
        before = self._encode(render(self._tokenizer, asked).rstrip())
        after = self._encode(render(self._tokenizer, asked + results, add_generation_prompt=True))
        if after[: len(before)] != before:
            return None
        rest = after[len(before) :]
        return rest[1:] if rest[0] in self.stops else rest  # GLM ends its turn by opening the result's.

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(encodable(text), add_special_tokens=False, verbose=False))

    def ends_in_call(self, prompt: list[int], ids: list[int]) -> bool:
        """Whether the last token closes a call, in a reply with no thinking. Only some formats have such a token."""
        return ids[-1] == self._end_of_call and "reasoning_content" not in self._as_text(prompt, ids)

    def parse(self, prompt: list[int], ids: list[int], schemas: list[Schema]) -> Message:
        parsed = self._parse(prompt, ids, schemas)
        if parsed is None:
            return self._as_text(prompt, ids)
        return assistant_message({"reasoning_content": parsed.get("thinking")} | parsed)

    def _parse(self, prompt: list[int], ids: list[int], schemas: list[Schema]) -> Message | None:
        if getattr(self._tokenizer, "response_template", None) is None:
            return None
        parse = require("trl.chat_template_utils", "train").parse_response
        # Newer releases of TRL convert arguments to the schemas' types. Older ones do not take the schemas.
        typed = {"tools": schemas or None} if "tools" in inspect.signature(parse).parameters else {}
        try:
            parsed: Message = parse(self._tokenizer, ids, prefix=prompt, **typed)
        except RecursionError:
            return None
        gave_up = {"role": "assistant", "content": self._tokenizer.decode(ids, skip_special_tokens=True)}
        return None if parsed == gave_up else parsed

    def _as_text(self, prompt: list[int], ids: list[int]) -> Message:
        """A reply with no call. It is decoded with its special tokens, which may be all that marks thinking."""
        text = self._tokenizer.decode([token for token in ids if token not in self.stops])
        thinking, reply = split_thinking(text, self._tokenizer.decode(prompt[-_PROMPT_TAIL:]))
        return assistant_message({"content": reply, "reasoning_content": thinking})
