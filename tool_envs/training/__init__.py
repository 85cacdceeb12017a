"""The training pipeline: baseline, warm start, GRPO, and a held-out evaluation of each."""

from tool_envs.training.launch import train
from tool_envs.training.recipe import Recipe, load_recipe

__all__ = ["Recipe", "load_recipe", "train"]
