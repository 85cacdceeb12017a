"""Loading a model, its tokenizer and a chat template that can call tools."""

import copy
import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from tool_envs.errors import UsageError, require
from tool_envs.records import layout

__all__ = ["load_model"]

CHAT_TEMPLATE_KWARGS: dict[str, Any] = {"enable_thinking": False}
"""What the warm start, GRPO and evaluation all pass to the template, so that their prompts are equal."""

_END_OF_TURN = "<|im_end|>"
_log = logging.getLogger(__name__)


def load_model(name: str | Path, *, trainable: bool = False, **options: Any) -> tuple[Any, Any]:
    """Load a model and its tokenizer from a hub name, a folder, or a LoRA adapter's folder.

    The device and precision follow the hardware. `options` go to `from_pretrained`, and override both.
    An adapter's weights are frozen unless `trainable`.
    """
    transformers = require("transformers", "train")
    options = _placement() | options
    tokenizer, base = load_tokenizer(name), _adapter_base(name)
    with _loading(name):
        model = transformers.AutoModelForCausalLM.from_pretrained(base or str(name), **options)
        if base:
            if Path(name, "generation_config.json").is_file():
                model.generation_config = transformers.GenerationConfig.from_pretrained(name)
            model = require("peft", "train").PeftModel.from_pretrained(
                model, str(name), is_trainable=trainable
            )
    config = model.generation_config
    stops = config.eos_token_id if isinstance(config.eos_token_id, list) else [config.eos_token_id]
    if tokenizer.eos_token_id not in stops:
        config.eos_token_id = [tokenizer.eos_token_id, *(stop for stop in stops if stop is not None)]
    config.pad_token_id = tokenizer.pad_token_id
    return model, tokenizer


def load_tokenizer(name: str | Path) -> Any:
    """Load a tokenizer that is ready for tool calls. Saving it saves the template too."""
    transformers = require("transformers", "train")
    base = None if Path(name, "tokenizer_config.json").is_file() else _adapter_base(name)
    with _loading(name):
        return prepare_tokenizer(transformers.AutoTokenizer.from_pretrained(base or str(name)))


def prepare_tokenizer(tokenizer: Any) -> Any:
    """Make sure, in place, that the template can call tools, and that TRL can parse the calls."""
    templates = require("trl.chat_template_utils", "train")
    if templates.supports_tool_calling(tokenizer) and _can_parse(tokenizer, templates):
        # A template that TRL cannot patch for training still serves for evaluation.
        with suppress(ValueError):
            tokenizer.chat_template = (
                templates.get_training_chat_template(tokenizer) or tokenizer.chat_template
            )
    else:
        _announce_swap(tokenizer.name_or_path)
        _swap_template(tokenizer, templates)
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    return tokenizer


def _can_parse(tokenizer: Any, templates: Any) -> bool:
    if getattr(tokenizer, "response_template", None) is None:
        try:
            templates.add_response_schema(tokenizer)
        except ValueError:
            return False
    return True


@cache  # A run loads its model once for each phase.
def _announce_swap(name: str) -> None:
    _log.warning("TRL cannot call tools with the template of %s. Using Qwen3's.", name)


def _swap_template(tokenizer: Any, templates: Any) -> None:
    # Turns end with a token that the model already has. LoRA could not train a new one.
    if _END_OF_TURN in tokenizer.get_vocab():
        tokenizer.eos_token = _END_OF_TURN
    if (end := tokenizer.eos_token) is None:
        raise UsageError("its tokenizer has no token that ends a turn")
    tokenizer.chat_template = templates.qwen3_instruct_2507_training_chat_template.replace(_END_OF_TURN, end)
    tokenizer.response_template = copy.deepcopy(templates.qwen3_template)
    tokenizer.response_template["fields"]["content"]["close_pattern"] = re.escape(end) + r"\s*"


def _placement() -> dict[str, Any]:
    torch = require("torch", "train")
    if not torch.cuda.is_available():
        return {"dtype": torch.float32}
    native_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    return {
        "dtype": torch.bfloat16 if native_bf16 else torch.float32,
        "device_map": {"": require("accelerate", "train").PartialState().device},
    }


def _adapter_base(name: str | Path) -> str | None:
    """The model under a LoRA adapter, or `None` if the name is not an adapter's folder."""
    config = Path(name, "adapter_config.json")
    if not config.is_file():
        return None
    with _loading(name):
        if base := json.loads(config.read_bytes()).get("base_model_name_or_path"):
            return str(base)
        raise UsageError(f"{config.name} names no base model")


@contextmanager
def _loading(name: str | Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, require("safetensors", "train").SafetensorError) as error:
        reason = str(error).strip().partition("\n")[0]
        if Path(name, layout.MODEL).is_dir():
            reason = f"it is a run's folder. Did you mean {Path(name, layout.MODEL)}?"
        elif reason.startswith("Repo id must"):
            reason = "there is no such folder, and it is not a name on the hub."
        raise UsageError(f"Cannot load the model {name}: {reason}") from error
