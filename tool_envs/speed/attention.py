"""Attention for bf16 on a CPU, where PyTorch's own kernel is several times slower than its matrix products."""

from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

_NAME = "sdpa_in_blocks"
_BLOCK = 128  # Queries whose scores fit in a core's cache.
_MOST_KEPT = 3072  # The backward pass keeps every score, which takes memory by the square of the length.


def speed_up_attention(model: Any) -> None:
    """Put `attend` in the place of PyTorch's kernel, where that helps. On a GPU, keep PyTorch from cuDNN's."""
    if model.device.type == "cuda":  # cuDNN makes a plan for each new length, and nearly every row has one.
        torch.backends.cuda.enable_cudnn_sdp(False)
    if (model.device.type, model.dtype, model.config._attn_implementation) == ("cpu", torch.bfloat16, "sdpa"):
        AttentionInterface.register(_NAME, attend)
        AttentionMaskInterface.register(_NAME, sdpa_mask)
        model.set_attn_implementation(_NAME)


def attend(
    module: Any, query: Any, key: Any, value: Any, mask: Any, scaling: float | None = None, **options: Any
) -> tuple[Any, None]:
    """As transformers' `sdpa`. A block of queries skips the keys after it, and shared heads are not copied."""
    usual = query.is_cpu and getattr(module, "is_causal", False) and options.get("is_causal") is not False
    biased = options.get("position_bias") is not None or (mask is not None and mask.dtype != torch.bool)
    too_long = query.requires_grad and key.shape[2] > _MOST_KEPT
    if not usual or biased or too_long or options.get("dropout"):
        return sdpa_attention_forward(module, query, key, value, mask, scaling=scaling, **options)[0], None
    if mask is None and query.shape[2] == 1:  # One new token sees all that the cache holds.
        mask = torch.ones(1, 1, 1, key.shape[2], dtype=torch.bool)
    query = (query * (scaling or query.shape[3] ** -0.5)).unflatten(1, (key.shape[1], -1))
    blocks = []
    for number, block in enumerate(query.split(_BLOCK, 3)):
        start, size = number * _BLOCK, block.shape[3]
        if mask is None:
            end, hidden = start + size, torch.ones(size, size, dtype=torch.bool).triu(1)
        else:
            end, hidden = _reach(~mask[:, :, None, start : start + size], trim=query.shape[3] > _BLOCK)
        scores = (block.flatten(2, 3) @ key[:, :, :end].mT).unflatten(2, (-1, size))
        # A hidden score has no gradient anyway, so autograd need not know.
        scores.detach()[..., -hidden.shape[-1] :].masked_fill_(hidden, torch.finfo(scores.dtype).min)
        blocks.append((scores.softmax(-1).flatten(2, 3) @ value[:, :, :end]).unflatten(2, (-1, size)))
    return torch.cat(blocks, 3).flatten(1, 2).transpose(1, 2).contiguous(), None


def _reach(hidden: Any, *, trim: bool) -> tuple[int, Any]:
    """How many keys a block needs, and its mask for those from the first that any query must not see."""
    queries = hidden.flatten(0, 3).view(torch.uint8)
    end = hidden.shape[4] - trim * int(queries.amin(0).flip(0).argmin())
    return end, hidden[..., int(queries.amax(0)[:end].argmax()) : end]
