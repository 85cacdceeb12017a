"""The sizes of a model that decide its memory."""

import copy
from pathlib import Path
from typing import Any, NamedTuple

import torch
from peft import LoraConfig, PeftConfig, get_peft_model

from tool_envs.models import model_class
from tool_envs.training.budget import is_adapter, model_config
from tool_envs.training.configs import lora_config
from tool_envs.training.recipe import Recipe

_UNSLOTH_RANK = 16


class Shape(NamedTuple):
    """Counts of parameters, then the widths of a layer in numbers per token."""

    parameters: int
    embedding_parameters: int
    adapter_parameters: int
    vocabulary: int
    layers: int
    cached_layers: int
    hidden: int
    queries: int
    keys: int
    feed_forward: int


def read_shape(recipe: Recipe, source: str | Path) -> Shape | None:
    """The shape of the model that a recipe trains, or `None` if it cannot be built without its weights."""
    try:
        config, lora = model_config(source), None
        if is_adapter(source):
            lora = PeftConfig.from_pretrained(source)
            lora.inference_mode = False
        elif recipe.lora is not None and recipe.backend == "unsloth":
            lora = LoraConfig(r=recipe.lora.get("r", _UNSLOTH_RANK), target_modules="all-linear")
        elif recipe.lora is not None:
            lora = lora_config(recipe, config)
        return shape_of(config, lora)
    except Exception:  # An estimate must stop no run. If the model is at fault, loading it will say so.
        return None


def shape_of(config: Any, lora: Any = None) -> Shape:
    """The shape of a transformers config's model, with the adapter of a `LoraConfig` if there is one."""
    # On this device tensors have sizes, and take no memory.
    with torch.device("meta"):
        model = model_class(config).from_config(copy.deepcopy(config))
        parameters = model.num_parameters()
        embeddings = {model.get_input_embeddings().weight, model.get_output_embeddings().weight}
        if lora:
            model = get_peft_model(model, copy.deepcopy(lora))
    text = config.get_text_config()

    def first(*names: str) -> int:
        """The families differ in which of these they have. A few give one for each layer."""
        value = next(filter(None, (getattr(text, name, None) for name in names)), 0)
        return int(max(value) if isinstance(value, list) else value)

    hidden, heads, layers = first("hidden_size"), first("num_attention_heads"), first("num_hidden_layers")
    head = first("head_dim") or hidden // max(heads, 1)
    feed_forward = first("moe_intermediate_size", "intermediate_size") or 4 * hidden
    # A recurrent layer's state does not grow with the text.
    kinds = getattr(text, "layer_types", None) or ()
    recurrent = sum(kind in ("linear_attention", "mamba", "conv") for kind in kinds)
    return Shape(
        parameters=parameters,
        embedding_parameters=sum(weight.numel() for weight in embeddings),
        adapter_parameters=model.num_parameters(only_trainable=True) if lora else 0,
        vocabulary=first("vocab_size"),
        layers=layers,
        cached_layers=layers - recurrent,
        hidden=hidden,
        queries=heads * head,
        keys=first("num_key_value_heads", "num_attention_heads") * head,
        feed_forward=feed_forward * (first("num_experts_per_tok") or 1),
    )
