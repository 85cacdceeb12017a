"""The number formats, which follow the hardware."""

from typing import Any

import torch

from tool_envs.models.loading import default_dtype, load_config
from tool_envs.training.recipe import TINY, Recipe
from tool_envs.training.recipe.values import switch


def compute_dtype(recipe: Recipe) -> Any:
    """The model's default, unless the recipe asks for bf16 on a CPU, or turns fp16 off."""
    if not torch.cuda.is_available():
        # Without its own instructions, bf16 is far slower than fp32.
        return torch.bfloat16 if recipe.cpu_bf16 and torch.cpu._is_avx512_bf16_supported() else torch.float32
    dtype = default_dtype(TINY if recipe.model == TINY else load_config(recipe.model).model_type)
    return torch.float32 if dtype == torch.float16 and switch(recipe.grpo.get("fp16")) is False else dtype


def weights_dtype(recipe: Recipe, *, trainable: bool) -> Any:
    """The format in which a model is loaded. peft keeps an adapter in fp32 regardless."""
    # Most of GRPO's updates are too small to change a 16-bit weight.
    return torch.float32 if trainable and recipe.lora is None else compute_dtype(recipe)
