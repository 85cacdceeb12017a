"""From a name to a model's weights and its tokenizer."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

from tool_envs.errors import UsageError, require
from tool_envs.models.rendering import stop_tokens
from tool_envs.models.templates import prepare_tokenizer
from tool_envs.records import layout

NOT_TEXT = r".*\b(visual|vision_\w+|audio_\w+|embed_(vision|audio)|multi_modal_projector|connector)\b.*"
"""The modules that text never passes through, for LoRA's `exclude_modules`."""

_OVERFLOW_IN_FP16 = ("gemma", "glm4", "gpt_oss", "plamo", "qwen3_5")
_HUB_OPTIONS = ("cache_dir", "gguf_file", "local_files_only", "revision", "token", "trust_remote_code")


def load_model(
    name: str | Path,
    *,
    trainable: bool = False,
    tools: bool = True,
    chat_template_kwargs: Mapping[str, Any] | None = None,
    cpu_bf16: bool = False,
    **options: Any,
) -> tuple[Any, Any]:
    """Load a model and its tokenizer from a hub name, a folder, or a LoRA adapter's folder.

    The device and precision follow the hardware. `options` go to `from_pretrained`, and override both.
    An adapter's weights are frozen unless `trainable`. `tools` and `chat_template_kwargs` are those of
    `prepare_tokenizer`. `cpu_bf16` takes bf16 on a CPU that has AVX-512 BF16.
    """
    hub = {key: options[key] for key in _HUB_OPTIONS if key in options}
    tokenizer = load_tokenizer(name, tools=tools, chat_template_kwargs=chat_template_kwargs, **hub)
    base, config = adapter_base(name), load_config(name, **hub)
    options = {"dtype": default_dtype(config.model_type, cpu_bf16=cpu_bf16)} | options
    if require("torch", "train").cuda.is_available():
        options.setdefault("device_map", {"": require("accelerate", "train").PartialState().device})
    with _loading(name):
        if base:
            model = _load_adapter(model_class(config), base, str(name), trainable, options)
        else:
            model = model_class(config).from_pretrained(str(name), **options)
    from tool_envs.speed import speed_up_attention

    if "attn_implementation" not in options:
        speed_up_attention(model)
    model.generation_config.eos_token_id = stop_tokens(model, tokenizer)
    model.generation_config.pad_token_id = tokenizer.pad_token_id
    # Given a tokenizer and no processor, TRL looks for this beside the text and vision parts' configs.
    context = getattr(model.config.get_text_config(), "max_position_embeddings", None)
    if context and not hasattr(model.config, "max_position_embeddings"):
        model.config.max_position_embeddings = context
    return model, tokenizer


def load_tokenizer(
    name: str | Path,
    *,
    tools: bool = True,
    chat_template_kwargs: Mapping[str, Any] | None = None,
    **options: Any,
) -> Any:
    """Load a tokenizer, and prepare it."""
    transformers = require("transformers", "train")
    base = None if Path(name, "tokenizer_config.json").is_file() else adapter_base(name)
    with _loading(name):
        tokenizer = transformers.AutoTokenizer.from_pretrained(base or str(name), **options)
        return prepare_tokenizer(tokenizer, tools=tools, chat_template_kwargs=chat_template_kwargs)


def load_config(name: str | Path, **options: Any) -> Any:
    """The config of a model, or of the model under an adapter."""
    base = adapter_base(name)
    with _loading(name):
        return require("transformers", "train").AutoConfig.from_pretrained(base or str(name), **options)


def default_dtype(model_type: str, *, cpu_bf16: bool = False) -> Any:
    """bf16 on a GPU that has it, and fp16 on others unless that would give NaN. Otherwise fp32, but for `cpu_bf16`."""
    torch = require("torch", "train")
    if not torch.cuda.is_available():
        # Without its own instructions, bf16 is far slower than fp32.
        return torch.bfloat16 if cpu_bf16 and torch.cpu._is_avx512_bf16_supported() else torch.float32
    if torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    return torch.float32 if any(family in model_type for family in _OVERFLOW_IN_FP16) else torch.float16


def model_class(config: Any) -> Any:
    """The auto class that loads a checkpoint whole, so that its weights have the names that vLLM expects."""
    transformers = require("transformers", "train")
    text_only = any(name.endswith("ForCausalLM") for name in config.architectures or ())
    if not text_only and type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING:
        return transformers.AutoModelForImageTextToText
    return transformers.AutoModelForCausalLM


def _load_adapter(kind: Any, base: str, folder: str, trainable: bool, options: dict[str, Any]) -> Any:
    transformers, peft = require("transformers", "train"), require("peft", "train")
    weights = peft.load_peft_weights(folder, device="cpu")
    # An adapter made for the text part alone fits only that part, and peft would skip every weight of it.
    if any(key.startswith("base_model.model.model.layers.") for key in weights):
        kind = transformers.AutoModelForCausalLM
    model = kind.from_pretrained(base, **options)
    _fit_vocabulary(model, weights)
    if Path(folder, "generation_config.json").is_file():
        model.generation_config = transformers.GenerationConfig.from_pretrained(folder)
    return peft.PeftModel.from_pretrained(model, folder, is_trainable=trainable)


def _fit_vocabulary(model: Any, weights: Mapping[str, Any]) -> None:
    """An adapter that changed the number of tokens holds the whole embeddings, which the model must have room for."""
    ends = (model.get_input_embeddings(), model.get_output_embeddings())
    names = [name for name, module in model.named_modules() if module in ends]
    for name, ending in product(names, ("weight", "base_layer.weight")):
        saved = weights.get(f"base_model.model.{name}.{ending}")
        if saved is not None and len(saved) != len(model.get_input_embeddings().weight):
            model.resize_token_embeddings(len(saved), mean_resizing=False)


def adapter_base(name: str | Path) -> str | None:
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
