"""The number formats, which follow the hardware."""

from typing import Any

import torch

from tool_envs.training.recipe import Recipe
from tool_envs.training.recipe.values import switch


def compute_dtype(recipe: Recipe) -> Any:
    """bf16 on a GPU that has it, and fp16 on others. On a CPU, fp32 unless the recipe asks for bf16."""
    if not torch.cuda.is_available():
        # Without its own instructions, bf16 is far slower than fp32.
        return torch.bfloat16 if recipe.cpu_bf16 and torch.cpu._is_avx512_bf16_supported() else torch.float32
    if torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    # Some families, such as Gemma, overflow in fp16.
    return torch.float32 if switch(recipe.grpo.get("fp16")) is False else torch.float16


def weights_dtype(recipe: Recipe, *, trainable: bool) -> Any:
    """The format in which a model is loaded. peft keeps an adapter in fp32 regardless."""
    # Most of GRPO's updates are too small to change a 16-bit weight.
    return torch.float32 if trainable and recipe.lora is None else compute_dtype(recipe)
