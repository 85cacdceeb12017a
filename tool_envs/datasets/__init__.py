"""Prompts for GRPO, demonstrations for a warm start, and the budgets that they need."""

from tool_envs.datasets.demos import demonstrate, iter_demos
from tool_envs.datasets.limits import measure, rollout_limits
from tool_envs.datasets.prompts import make_dataset
from tool_envs.sampling import episode_keys, factories_of

__all__ = [
    "demonstrate",
    "episode_keys",
    "factories_of",
    "iter_demos",
    "make_dataset",
    "measure",
    "rollout_limits",
]
