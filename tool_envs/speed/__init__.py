"""All that reaches into PyTorch, transformers or TRL for speed. None of it changes a result, but for rounding.

Importing it imports PyTorch.
"""

from tool_envs.speed.attention import speed_up_attention
from tool_envs.speed.branches import NO_LOSS, attend_in_branches, collate, joined
from tool_envs.speed.logits import only_where_there_is_a_loss
from tool_envs.speed.prefixes import SMALL_MODEL, PrefixCache, suits
from tool_envs.speed.trees import shared_length

__all__ = [
    "NO_LOSS",
    "SMALL_MODEL",
    "PrefixCache",
    "attend_in_branches",
    "collate",
    "joined",
    "only_where_there_is_a_loss",
    "shared_length",
    "speed_up_attention",
    "suits",
]
