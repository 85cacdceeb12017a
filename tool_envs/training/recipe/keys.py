"""Unknown keys, and what to write in their place."""

from collections.abc import Collection
from typing import Any

from orgos_env.core.result import echo, suggest

# Older guides still teach these, and the nearest valid key is seldom the right one.
_REMOVED_FROM_TRL = {
    "max_prompt_length": "Delete it: prompts are never cut. Fewer tools make them shorter",
    "max_seq_length": "Delete it: the limits are worked out from the tasks",
    "use_liger_loss": "Delete it",
    "vllm_device": "To generate on another GPU, use vllm_mode: server",
    "vllm_dtype": "Delete it",
    "vllm_enable_prefix_caching": "Delete it",
    "vllm_guided_decoding_regex": "Use vllm_structured_outputs_regex",
    "vllm_max_model_len": "Use vllm_max_model_length",
    "wandb_log_unique_prompts": "Use log_unique_prompts",
}
_REMOVED_FROM_TRANSFORMERS = {
    "evaluation_strategy": "Use eval.every, or warm_start.stop_at_loss",
    "group_by_length": "Use train_sampling_strategy: group_by_length",
    "logging_dir": "Delete it",
    "no_cuda": "Hide the GPU with CUDA_VISIBLE_DEVICES",
    "overwrite_output_dir": "Delete it: a run never overwrites another",
    "save_safetensors": "Delete it",
    "warmup_ratio": "Give the same share as warmup_steps",
}
REMOVED = {key: f"TRL removed it. {advice}." for key, advice in _REMOVED_FROM_TRL.items()} | {
    key: f"transformers removed it. {advice}." for key, advice in _REMOVED_FROM_TRANSFORMERS.items()
}


def check_keys(given: Collection[Any], valid: Collection[str]) -> None:
    """Raise a `ValueError` that names the first unknown key, and its fate or the nearest valid one."""
    for key in map(str, given):
        if key not in valid:
            advice = REMOVED.get(key) or suggest(key, valid)
            # A library's options are too many to list.
            raise ValueError(f"unknown key {echo(key)}. {advice if len(advice) < 250 else ''}".strip())
