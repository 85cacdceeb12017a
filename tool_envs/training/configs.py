"""What the pipeline sets in each config, and what a recipe may not."""

import math
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig
from transformers.integrations import get_reporting_integration_callbacks
from trl import GRPOConfig, SFTConfig

from tool_envs.errors import UsageError
from tool_envs.models.loading import NOT_TEXT, default_dtype, load_config
from tool_envs.training.budget import Budget
from tool_envs.training.recipe import TINY, Recipe, WarmStart
from tool_envs.training.recipe.values import switch
from tool_envs.training.sections import CHECKPOINTING, build

_GRPO_STEPS = 200
_VALIDATE_EVERY = 25

_SET_ELSEWHERE = {
    "output_dir": "Use --out",
    "seed": "Use the recipe's own seed",
    "resume_from_checkpoint": "Use --resume",
    "model_init_kwargs": "The recipe's model, lora and load_in_4bit load the model",
    "chat_template_kwargs": "Put it at the top of the recipe, where the warm start, GRPO and evaluation share it",
    "save_only_model": "A run could not resume from such a checkpoint",
}
_SET_ELSEWHERE_IN_SFT = {"assistant_only_loss": "The model would learn to write tool results"}
_SET_BY_BUNDLES = dict.fromkeys(
    ("packing", "eval_packing", "padding_free", "max_length"), "warm_start.requests lays the rows out itself"
)
_SET_ELSEWHERE_IN_GRPO = {
    "num_train_epochs": "Use grpo.max_steps",
    "logging_steps": "metrics.jsonl has a line for every step",
    "logging_strategy": "metrics.jsonl has a line for every step",
    "eval_strategy": "Use eval.every",
    "shuffle_dataset": "The curriculum is in order, and its episodes are already random",
    "remove_unused_columns": "A group's rollouts share a task through the dataset's columns",
    "reward_weights": "The simulator's reward is the only one",
}


def compute_dtype(recipe: Recipe) -> Any:
    """The model's default, unless the recipe asks for bf16 on a CPU, or turns fp16 off."""
    if not torch.cuda.is_available():
        return default_dtype(TINY, cpu_bf16=recipe.cpu_bf16)
    dtype = default_dtype(TINY if recipe.model == TINY else load_config(recipe.model).model_type)
    return torch.float32 if dtype == torch.float16 and switch(recipe.grpo.get("fp16")) is False else dtype


def weights_dtype(recipe: Recipe, *, trainable: bool) -> Any:
    """The format in which a model is loaded. peft keeps an adapter in fp32 regardless."""
    # Most of GRPO's updates are too small to change a 16-bit weight.
    return torch.float32 if trainable and recipe.lora is None else compute_dtype(recipe)


def lora_config(recipe: Recipe, config: Any = None) -> Any:
    """`config` is the model's. A vision part gets no adapter, since that would never have a gradient."""
    exclude = NOT_TEXT if config and config.get_text_config() is not config else None
    options = {"task_type": "CAUSAL_LM", "target_modules": "all-linear", "exclude_modules": exclude}
    return build(LoraConfig, "lora", options, recipe.lora or {}, {})


def sft_config(recipe: Recipe, warm_start: WarmStart, folder: Path) -> Any:
    options = _shared(recipe, folder) | {
        "max_length": None,
        "assistant_only_loss": True,
        "num_train_epochs": 1,
        "learning_rate": 2e-5,
    }
    if warm_start.stop_at_loss is not None:
        options |= {"eval_strategy": "steps", "eval_steps": _VALIDATE_EVERY}
        options["per_device_eval_batch_size"] = warm_start.sft.get("per_device_train_batch_size", 8)
    fixed = _SET_ELSEWHERE | _SET_ELSEWHERE_IN_SFT | (_SET_BY_BUNDLES if warm_start.requests > 1 else {})
    return build(SFTConfig, "warm_start.sft", options, warm_start.sft, fixed)


def grpo_config(recipe: Recipe, folder: Path, budget: Budget | None = None) -> Any:
    """Without the budget, which takes a tokenizer to work out, the config serves only to check the recipe."""
    options = _shared(recipe, folder) | {
        "max_steps": _GRPO_STEPS,
        "learning_rate": 1e-6,
        "mask_truncated_completions": False,
        # Where a whole group fails, scaling would make the small penalty for harm count like a success.
        "scale_rewards": "none",
        "logging_steps": 1,
        "shuffle_dataset": False,
        "vllm_mode": "colocate",
    }
    if budget:
        options["max_completion_length"] = budget.completion
        options["vllm_max_model_length"] = budget.context
    config = build(GRPOConfig, "grpo", options, recipe.grpo, _SET_ELSEWHERE | _SET_ELSEWHERE_IN_GRPO)
    for key, least in (("max_steps", 1 - recipe.skips_grpo), ("max_completion_length", 1)):
        if (getattr(config, key) or 0) < least:
            raise UsageError(f"In grpo: {key} must be at least {least}.")
    if budget:
        # Also where the recipe says null, which to TRL means no limit.
        config.max_tool_calling_iterations = budget.turns
        cap = "max_tokens" if config.use_vllm else "max_new_tokens"
        config.generation_kwargs = {cap: budget.turn} | (config.generation_kwargs or {})
    return config


def check_trackers(config: Any) -> None:
    """A trainer would find an unknown or uninstalled tracker only when its turn came."""
    try:
        for tracker in get_reporting_integration_callbacks(config.report_to):
            tracker()
    except (ValueError, RuntimeError) as error:
        raise UsageError(f"In report_to: {error}") from None


def generation_rounds(config: Any, steps: int) -> float:
    """How many rounds of rollouts so many GRPO steps use up. A round can serve several steps."""
    batches = steps * config.gradient_accumulation_steps
    return float(batches / (config.steps_per_generation * config.num_iterations))


def prompts_needed(config: Any) -> int:
    """How many of the dataset's rows GRPO will use, over all its steps and processes."""
    rounds = math.ceil(generation_rounds(config, config.max_steps))
    return int(rounds * config.generation_batch_size // config.num_generations)


def _shared(recipe: Recipe, folder: Path) -> dict[str, Any]:
    gpu, dtype = torch.cuda.is_available(), compute_dtype(recipe)
    return {
        "output_dir": str(folder),
        "seed": recipe.seed,
        "use_cpu": not gpu,
        "bf16": dtype == torch.bfloat16,
        "fp16": dtype == torch.float16,
        "disable_tqdm": True,
        "report_to": "none",
        "save_steps": 50,
        "save_total_limit": 2,
        CHECKPOINTING: gpu,  # Recomputing activations saves a GPU's memory, and costs a CPU time.
        # These are TRL's defaults. Unsloth replaces them, and a recipe must mean the same under both.
        "per_device_train_batch_size": 8,
        "gradient_accumulation_steps": 1,
        "warmup_steps": 0,
        "weight_decay": 0.0,
    }
