"""From a recipe's sections to the configs of TRL and peft."""

import dataclasses
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig
from pydantic import PydanticUserError, TypeAdapter, ValidationError
from transformers.integrations import get_reporting_integration_callbacks
from trl import GRPOConfig, SFTConfig

from orgos_env.core.result import echo, suggest
from tool_envs.errors import UsageError
from tool_envs.models import CHAT_TEMPLATE_KWARGS
from tool_envs.training.budget import Budget
from tool_envs.training.recipe import Recipe, WarmStart, check_keys

_GRPO_STEPS = 200
_VALIDATE_EVERY = 25

_CHOICES_IN_HELP = (  # TRL lists them nowhere else, and they differ between its releases.
    "importance_sampling_level",
    "loss_type",
    "multi_objective_aggregation",
    "scale_rewards",
    "vllm_importance_sampling_mode",
    "vllm_mode",
)

_SET_ELSEWHERE = {
    "output_dir": "Use --out",
    "seed": "Use the recipe's own seed",
    "resume_from_checkpoint": "Use --resume",
    "model_init_kwargs": "The recipe's model, lora and load_in_4bit load the model",
    "chat_template_kwargs": "The warm start, GRPO and evaluation must all build the same prompt",
    "save_only_model": "A run could not resume from such a checkpoint",
}
_SET_ELSEWHERE_IN_SFT = {"assistant_only_loss": "The model would learn to write tool results"}
_SET_ELSEWHERE_IN_GRPO = {
    "num_train_epochs": "Use grpo.max_steps",
    "logging_steps": "metrics.jsonl has a line for every step",
    "logging_strategy": "metrics.jsonl has a line for every step",
    "eval_strategy": "Use eval.every",
    "shuffle_dataset": "The curriculum is in order, and its episodes are already random",
    "remove_unused_columns": "A group's rollouts share a task through the dataset's columns",
    "reward_weights": "The simulator's reward is the only one",
}


def lora_config(recipe: Recipe) -> Any:
    options = {"task_type": "CAUSAL_LM", "target_modules": "all-linear"}
    return _build(LoraConfig, "lora", options, recipe.lora or {}, {})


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
    fixed = _SET_ELSEWHERE | _SET_ELSEWHERE_IN_SFT
    return _build(SFTConfig, "warm_start.sft", options, warm_start.sft, fixed)


def grpo_config(recipe: Recipe, folder: Path, budget: Budget | None = None) -> Any:
    """Without the budget, which takes a tokenizer to work out, the config serves only to check the recipe."""
    options = _shared(recipe, folder) | {
        "max_steps": _GRPO_STEPS,
        "learning_rate": 1e-6,
        "mask_truncated_completions": False,
        "logging_steps": 1,
        "shuffle_dataset": False,
        "chat_template_kwargs": dict(CHAT_TEMPLATE_KWARGS),
        "vllm_mode": "colocate",
    }
    if budget:
        options["max_completion_length"] = budget.completion
        options["max_tool_calling_iterations"] = budget.turns
        options["vllm_max_model_length"] = budget.context
    config = _build(GRPOConfig, "grpo", options, recipe.grpo, _SET_ELSEWHERE | _SET_ELSEWHERE_IN_GRPO)
    for key in ("max_steps", "max_completion_length"):
        if (getattr(config, key) or 0) < 1:
            raise UsageError(f"In grpo: {key} must be at least 1.")
    if budget:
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


def prompts_needed(config: Any) -> int:
    """How many of the dataset's rows GRPO will use, over all its steps and processes."""
    batches = config.max_steps * config.gradient_accumulation_steps
    rounds = math.ceil(batches / (config.steps_per_generation * config.num_iterations))
    return int(rounds * config.generation_batch_size // config.num_generations)


def _shared(recipe: Recipe, folder: Path) -> dict[str, Any]:
    gpu = torch.cuda.is_available()
    bf16 = gpu and torch.cuda.is_bf16_supported(including_emulation=False)
    options = {
        "output_dir": str(folder),
        "seed": recipe.seed,
        "use_cpu": not gpu,
        "bf16": bf16,
        "fp16": gpu and not bf16,
        "disable_tqdm": True,
        "report_to": "none",
        "save_steps": 50,
        "save_total_limit": 2,
        # These are TRL's defaults. Unsloth replaces them, and a recipe must mean the same under both.
        "per_device_train_batch_size": 8,
        "gradient_accumulation_steps": 1,
        "warmup_steps": 0,
        "weight_decay": 0.0,
    }
    # Recomputing activations saves a GPU's memory, and only costs a CPU time. The option has had two names.
    renamed = hasattr(SFTConfig, "activation_checkpointing")
    return options | {"activation_checkpointing" if renamed else "gradient_checkpointing": gpu}


def _build(
    kind: Any, section: str, options: dict[str, Any], given: Mapping[str, Any], fixed: Mapping[str, str]
) -> Any:
    fields = {field.name: field for field in dataclasses.fields(kind) if field.init}
    try:
        for key in given.keys() & fixed.keys():
            raise ValueError(f"{key} cannot be set. {fixed[key]}.")
        check_keys(given, fields)
        given = {key: _convert(key, value, fields[key].type) for key, value in given.items()}
        for key, value in given.items():
            _check_choice(fields[key], value)
        if "gradient_checkpointing" in given:
            options.pop("activation_checkpointing", None)
        if given.get("fp16"):
            options["bf16"] = False
        return kind(**options | given)
    except (ValueError, TypeError, ZeroDivisionError) as error:
        advice = ""
        if "divisible by num_generations" in str(error):
            advice = " That batch is per_device_train_batch_size x gradient_accumulation_steps x processes."
        raise UsageError(f"In {section}: {error}{advice}") from None


def _convert(key: str, value: Any, annotation: Any) -> Any:
    """The libraries' configs check no types, so a quoted number would fail only in mid-run."""
    try:
        adapter = TypeAdapter(annotation)
        # They tell a count of steps from a share of them by its size, so a whole number stays whole.
        return value if annotation is float and type(value) is int else adapter.validate_python(value)
    except PydanticUserError:
        return value
    except ValidationError as error:
        raise ValueError(f"{key} is {value!a:.80}. {error.errors()[0]['msg']}.") from None


def _check_choice(field: dataclasses.Field[Any], value: Any) -> None:
    """A trainer would find a misspelt choice only when its turn came."""
    choices = list(field.metadata.get("choices", ()))
    if not choices and field.name in _CHOICES_IN_HELP:
        choices = re.findall(r"['`]([a-z_]+)'", field.metadata.get("help", ""))
    if choices and isinstance(value, str) and value not in choices:
        raise ValueError(f"{field.name} cannot be {echo(value)}. {suggest(value, dict.fromkeys(choices))}")
