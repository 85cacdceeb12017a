"""Giving a tokenizer a chat template that can call tools, and a parser for the calls."""

import copy
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from tool_envs.errors import UsageError, require
from tool_envs.models.formats import ResponseTemplate, families, widened
from tool_envs.models.rendering import CHAT_TEMPLATE_KWARGS, QUESTION, end_of_turn, render, short_chat

_START_OF_TURN, _END_OF_TURN = "<|im_start|>", "<|im_end|>"
_CALLS = [{"type": "function", "function": {"name": "look", "arguments": {"place": "here"}}}]
_CALL: dict[str, Any] = {"role": "assistant", "content": "", "tool_calls": _CALLS}
_RESULT: dict[str, Any] = {"role": "tool", "name": "look", "content": "Nothing."}


def prepare_tokenizer(
    tokenizer: Any, *, tools: bool = True, chat_template_kwargs: Mapping[str, Any] | None = None
) -> Any:
    """Make sure, in place, that the template can call tools, and that TRL can parse the calls.

    Saving the tokenizer saves all of it. Given a processor, it prepares and returns that one's tokenizer.

    Args:
        tokenizer: A tokenizer or a processor.
        tools: Without tools, any template that can show text is kept.
        chat_template_kwargs: What evaluation and `rollout_limits` will pass to the template.
    """
    trl = require("trl.chat_template_utils", "train")
    if isinstance(tokenizer, require("transformers", "train").ProcessorMixin):
        template, tokenizer = tokenizer.chat_template, tokenizer.tokenizer
        tokenizer.chat_template = tokenizer.chat_template or template
    parses = _add_parser(tokenizer, trl)
    if not (_calls_tools(tokenizer, trl, parses) if tools else short_chat(tokenizer)):
        _swap(tokenizer, trl)
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    if chat_template_kwargs is not None:
        _note_kwargs(tokenizer, chat_template_kwargs)
    return tokenizer


def _add_parser(tokenizer: Any, trl: Any) -> bool:
    """Whether the tokenizer came with a parser, or TRL has one for its template."""
    if getattr(tokenizer, "response_template", None) is None:
        try:
            trl.add_response_schema(tokenizer)
        except ValueError:
            return False
    tokenizer.response_template = widened(tokenizer.response_template, trl)
    return True


def _calls_tools(tokenizer: Any, trl: Any, parses: bool) -> bool:
    """Whether the model can keep its own way of calling tools. If so, its template is made fit for training."""
    if not trl.supports_tool_calling(tokenizer):
        return False
    if parses:
        # A template that TRL cannot patch for training still serves for evaluation.
        _patch_for_training(tokenizer, trl)
        return True
    # TRL knows a template by its exact text, and most fine-tunes and mirrors have edited theirs.
    for name, parser in families(trl, thinks="enable_thinking" in str(tokenizer.chat_template)).items():
        if _reads(parser, tokenizer):
            tokenizer.response_template = parser
            if not _patch_for_training(tokenizer, trl) and (
                own := getattr(trl, f"{name}_chat_template", None)
            ):
                _warn(f"TRL cannot train with the template of {tokenizer.name_or_path}. Using {name}.jinja.")
                tokenizer.chat_template = own
                _patch_for_training(tokenizer, trl)
            return True
    return False


def _patch_for_training(tokenizer: Any, trl: Any) -> bool:
    with suppress(ValueError):
        tokenizer.chat_template = trl.get_training_chat_template(tokenizer) or tokenizer.chat_template
        return True
    return False


def _reads(parser: ResponseTemplate, tokenizer: Any) -> bool:
    """Whether the parser finds the call that the template prints, and not the one before it."""
    history, result = [QUESTION, _CALL, _RESULT], _RESULT["content"]
    with suppress(TypeError, ValueError, require("jinja2", "train").TemplateError):
        prompt = render(tokenizer, history, add_generation_prompt=True).removesuffix("<think>\n")
        closing = render(tokenizer, history).rpartition(result)[2]
        reply = render(tokenizer, [*history, _CALL]).rpartition(result)[2].removeprefix(closing)
        return bool(tokenizer.parse_response(reply, parser, prefix=prompt).get("tool_calls") == _CALLS)
    return False


def _swap(tokenizer: Any, trl: Any) -> None:
    """Take Qwen3's template, but start and end with tokens that the model knows. LoRA could not train others."""
    _warn(f"TRL cannot call tools with the template of {tokenizer.name_or_path}. Using Qwen3's.")
    start = "{{- bos_token }}" if _starts_with_bos(tokenizer) else ""
    end = _END_OF_TURN if _END_OF_TURN in tokenizer.get_vocab() else end_of_turn(tokenizer)
    if (end := end or tokenizer.eos_token) is None:
        raise UsageError("its tokenizer has no token that ends a turn")
    tokenizer.eos_token = end
    tokenizer.chat_template = start + trl.qwen3_instruct_2507_training_chat_template.replace(
        _END_OF_TURN, end
    )
    tokenizer.response_template = copy.deepcopy(widened(trl.qwen3_template, trl))
    tokenizer.response_template["fields"]["content"]["close_pattern"] = re.escape(end) + r"\s*"


def _starts_with_bos(tokenizer: Any) -> bool:
    if tokenizer.bos_token in (None, _START_OF_TURN):
        return False
    added = tokenizer.encode(QUESTION["content"])[0] == tokenizer.bos_token_id
    return added or short_chat(tokenizer).startswith(tokenizer.bos_token)


def _note_kwargs(tokenizer: Any, given: Mapping[str, Any]) -> None:
    try:
        tokenizer.apply_chat_template([QUESTION], None, tokenize=False, add_generation_prompt=True, **given)
    except (TypeError, require("jinja2", "train").TemplateError) as error:
        raise UsageError(f"The chat template refuses the chat_template_kwargs {given!a}: {error}") from None
    for key, value in given.items():
        if key not in str(tokenizer.chat_template) and value != CHAT_TEMPLATE_KWARGS.get(key):
            _warn(f"The chat template of {tokenizer.name_or_path} does not use {key!a}.")
    tokenizer.init_kwargs["chat_template_kwargs"] = dict(given)


@cache  # A run loads its model once for each phase.
def _warn(message: str) -> None:
    import logging  # Nothing else that `import tool_envs` loads needs it.

    logging.getLogger(__name__).warning("%s", message)
