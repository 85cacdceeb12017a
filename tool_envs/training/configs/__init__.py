"""From a recipe's sections to the configs of TRL and peft."""

from tool_envs.training.configs.precision import compute_dtype, weights_dtype
from tool_envs.training.configs.trainers import (
    check_trackers,
    generation_rounds,
    grpo_config,
    lora_config,
    prompts_needed,
    sft_config,
)

__all__ = [
    "check_trackers",
    "compute_dtype",
    "generation_rounds",
    "grpo_config",
    "lora_config",
    "prompts_needed",
    "sft_config",
    "weights_dtype",
]
