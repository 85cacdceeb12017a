"""What a chat template is given, and how it ends a turn."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

CHAT_TEMPLATE_KWARGS: dict[str, Any] = {"enable_thinking": False}
"""What the template is given unless a user says otherwise."""

QUESTION: dict[str, Any] = {"role": "user", "content": "Is anyone there?"}
ANSWER = {"role": "assistant", "content": "Someone is."}
_ENDS_OF_A_CALL = ("<|call|>", "<|eom_id|>")  # gpt-oss and Llama 3 end a call otherwise than a reply.


def template_kwargs(tokenizer: Any) -> dict[str, Any]:
    """What the warm start, GRPO and evaluation all pass to the template, so that their prompts are equal."""
    return CHAT_TEMPLATE_KWARGS | dict(tokenizer.init_kwargs.get("chat_template_kwargs") or {})


def render(tokenizer: Any, messages: Sequence[dict[str, Any]], **options: Any) -> str:
    return str(
        tokenizer.apply_chat_template(messages, tokenize=False, **options, **template_kwargs(tokenizer))
    )


def tokens_of(tokenizer: Any, messages: Sequence[dict[str, Any]], **options: Any) -> list[int]:
    text = render(tokenizer, messages, **options)
    return list(tokenizer.encode(text, add_special_tokens=False, verbose=False))


def if_printable() -> suppress:
    """Leave the block if the template fails. It is a program of its own, and fails in its own ways."""
    return suppress(Exception)


def short_chat(tokenizer: Any) -> str:
    """A question and its answer in the tokenizer's own template, or "" if it cannot show plain text."""
    with if_printable():
        text = str(tokenizer.apply_chat_template([QUESTION, ANSWER], tokenize=False))
        return text if QUESTION["content"] in text else ""
    return ""


def end_of_turn(tokenizer: Any) -> str | None:
    """The token after a reply, where the template has one other than the tokenizer's EOS, as in Gemma and Phi."""
    rest = short_chat(tokenizer).partition(ANSWER["content"])[2].strip()
    token = rest.removesuffix(tokenizer.eos_token or "").strip()
    return token if token in tokenizer.get_added_vocab() else None


def stop_tokens(model: Any, tokenizer: Any) -> list[int]:
    """The ids that end a turn."""
    declared, added = model.generation_config.eos_token_id, tokenizer.get_added_vocab()
    stops = [
        tokenizer.eos_token_id,
        *(declared if isinstance(declared, list) else [declared]),
        *map(added.get, (end_of_turn(tokenizer), *_ENDS_OF_A_CALL)),
    ]
    return [stop for stop in dict.fromkeys(stops) if stop is not None]
