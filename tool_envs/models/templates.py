"""Giving a tokenizer a chat template that can call tools, and a parser for the calls."""

import copy
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from typing import Any

from tool_envs.errors import UsageError, require
from tool_envs.models.deriving import CALL, RESULT, derive_parser, shows_two_calls
from tool_envs.models.formats import families, widened
from tool_envs.models.parsing import parse_reply
from tool_envs.models.rendering import (
    ANSWER,
    CHAT_TEMPLATE_KWARGS,
    QUESTION,
    end_of_turn,
    if_printable,
    render,
    short_chat,
)
from tool_envs.models.wrapping import GIVE_IDS, PRINT_CALLS, SPLIT_CALLS, marking_replies

_START_OF_TURN, _END_OF_TURN = "<|im_start|>", "<|im_end|>"
_TOOL: dict[str, Any] = {
    "type": "function",
    "function": {
        "name": "look_around",
        "description": "Look.",
        "parameters": {"type": "object", "properties": {}},
    },
}


def prepare_tokenizer(
    tokenizer: Any, *, tools: bool = True, chat_template_kwargs: Mapping[str, Any] | None = None
) -> Any:
    """Make sure, in place, that the template can call tools, and that TRL can parse the calls.

    Saving the tokenizer saves its templates. Given a processor, it prepares and returns that one's tokenizer.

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
    if not (_keep_own(tokenizer, trl, parses=parses) if tools else short_chat(tokenizer)):
        _swap(tokenizer, trl)
    tokenizer.parse_response = partial(parse_reply, tokenizer)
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


def _keep_own(tokenizer: Any, trl: Any, *, parses: bool) -> bool:
    """Whether the model can keep its own way of calling tools. If so, its template is made fit for training."""
    own = tokenizer.chat_template
    if not trl.supports_tool_calling(tokenizer) and _shows_tools(tokenizer):
        _take_trls_variant(tokenizer, trl)
        _show_calls(tokenizer, trl)
    parser = tokenizer.response_template if parses else derive_parser(tokenizer, trl)
    if not (parser and trl.supports_tool_calling(tokenizer)):
        tokenizer.chat_template = own
        return False
    tokenizer.response_template = parser
    if not _take_trls_variant(tokenizer, trl):
        _fit_for_training(tokenizer, trl)
    template = tokenizer.get_chat_template(tools=[_TOOL])
    if not (template.startswith(SPLIT_CALLS) or shows_two_calls(tokenizer)):
        tokenizer.chat_template = SPLIT_CALLS + template
    return True


def _shows_tools(tokenizer: Any) -> bool:
    with if_printable():
        return _TOOL["function"]["name"] in render(tokenizer, [QUESTION], tools=[_TOOL])
    return False


def _show_calls(tokenizer: Any, trl: Any) -> None:
    own = tokenizer.get_chat_template(tools=[_TOOL])
    for preamble in (GIVE_IDS, PRINT_CALLS):
        tokenizer.chat_template = preamble + own
        if trl.supports_tool_calling(tokenizer):
            return


def _take_trls_variant(tokenizer: Any, trl: Any) -> bool:
    """Whether the template is fit for training, or TRL has a variant of it that is."""
    with suppress(ValueError):
        tokenizer.chat_template = trl.get_training_chat_template(tokenizer) or tokenizer.chat_template
        return True
    return False


def _fit_for_training(tokenizer: Any, trl: Any) -> None:
    """A template that stays unfit still serves for evaluation."""
    if _only_appends(tokenizer):
        tokenizer.chat_template = marking_replies(tokenizer.get_chat_template(tools=[_TOOL]))
        return
    # It rewrites earlier turns. TRL has mended that in its family's template, of which this is an edited copy.
    for name, parser in families(trl, thinks="enable_thinking" in str(tokenizer.chat_template)).items():
        if parser == tokenizer.response_template and (own := getattr(trl, f"{name}_chat_template", None)):
            _warn(f"TRL cannot train with the template of {tokenizer.name_or_path}. Using {name}.jinja.")
            tokenizer.chat_template = own
            _take_trls_variant(tokenizer, trl)


def _only_appends(tokenizer: Any) -> bool:
    """Whether each prompt and each finished turn stays as it is when the conversation goes on."""
    messages = [{"role": "system", "content": "Be brief."}, QUESTION, CALL, RESULT, ANSWER, QUESTION, ANSWER]
    with if_printable():
        texts = [
            render(
                tokenizer, messages[:end], tools=[_TOOL], add_generation_prompt=last["role"] != "assistant"
            )
            for end, last in enumerate(messages[1:], 2)
        ]
        return all(texts[-1].startswith(text) for text in texts)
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
        raise UsageError(f"The chat template refuses the chat_template_kwargs {given!r}: {error}") from None
    for key, value in given.items():
        if key not in str(tokenizer.chat_template) and value != CHAT_TEMPLATE_KWARGS.get(key):
            _warn(f"The chat template of {tokenizer.name_or_path} does not use {key!r}.")
    tokenizer.init_kwargs["chat_template_kwargs"] = dict(given)


@cache  # A run loads its model once for each phase.
def _warn(message: str) -> None:
    import logging  # Nothing else that `import tool_envs` loads needs it.

    logging.getLogger(__name__).warning("%s", message)
