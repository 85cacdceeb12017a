"""Loading and saving a run's models. Each phase loads its own from disk, so a resumed run is like any other."""

import gc
import re
import shutil
from pathlib import Path
from typing import Any

import torch
from peft import PeftModel, get_peft_model
from transformers import BitsAndBytesConfig, set_seed

from tool_envs.errors import UsageError
from tool_envs.models import NOT_TEXT, load_model, prepare_tokenizer
from tool_envs.models.loading import adapter_base
from tool_envs.training.configs import compute_dtype, lora_config, weights_dtype
from tool_envs.training.folder import draft_of
from tool_envs.training.processes import on_first
from tool_envs.training.recipe import TINY, Recipe


def load(recipe: Recipe, source: str | Path, context: int, *, trainable: bool) -> tuple[Any, Any]:
    """A model and its tokenizer. To train with LoRA, it gets a new adapter unless it has one."""
    if recipe.model != TINY:
        # The last phase's trainer and its callbacks hold each other, so only a collection frees its model.
        gc.collect()
        torch.cuda.empty_cache()
    set_seed(recipe.seed)
    if recipe.backend == "unsloth":
        return _load_with_unsloth(recipe, str(source), context, trainable)
    options: dict[str, Any] = {
        "dtype": weights_dtype(recipe, trainable=trainable and not adapter_base(source))
    }
    if recipe.load_in_4bit:
        options["quantization_config"] = BitsAndBytesConfig(
            load_in_4bit=True,
            bnb_4bit_quant_type="nf4",
            bnb_4bit_compute_dtype=compute_dtype(recipe),
        )
    model, tokenizer = load_model(
        source, trainable=trainable, chat_template_kwargs=recipe.chat_template_kwargs or None, **options
    )
    if trainable and recipe.lora is not None and not isinstance(model, PeftModel):
        try:
            model = get_peft_model(model, lora_config(recipe, model.config))
        except ValueError as error:
            raise UsageError(f"In lora: {error}") from error
    if model.config.get_text_config() is not model.config:
        # Several processes would wait for the gradients of a vision part.
        for name, weight in model.named_parameters():
            weight.requires_grad &= not re.fullmatch(NOT_TEXT, name)
    return model, tokenizer


def _load_with_unsloth(recipe: Recipe, source: str, context: int, trainable: bool) -> tuple[Any, Any]:
    from unsloth import FastLanguageModel

    model, tokenizer = FastLanguageModel.from_pretrained(
        source, max_seq_length=context, load_in_4bit=recipe.load_in_4bit
    )
    # Unsloth sets it, and transformers then warns at every turn that max_new_tokens overrides it.
    model.generation_config.max_length = None
    if trainable and not isinstance(model, PeftModel):
        model = FastLanguageModel.get_peft_model(model, random_state=recipe.seed, **recipe.lora or {})
    return model, prepare_tokenizer(tokenizer, chat_template_kwargs=recipe.chat_template_kwargs or None)


def weaken(model: Any, strength: float) -> None:
    """Scale the adapter that will be saved. Its weights stay as they are, so its `lora_alpha` can be put back."""
    config = model.active_peft_config
    config.lora_alpha *= strength
    config.alpha_pattern = {name: alpha * strength for name, alpha in config.alpha_pattern.items()}


def save(trainer: Any, folder: Path, turn_tokens: int) -> None:
    """Save a trainer's model, or its adapter, with the tokenizer. The folder appears whole or not at all."""
    draft = draft_of(folder)
    on_first(lambda: shutil.rmtree(draft, ignore_errors=True))
    trainer.model.config.get_text_config().use_cache = True
    trainer.save_model(str(draft))

    def publish() -> None:
        # `orgos eval` reads the cap from here, so that it plays as the run's own evaluations did.
        trainer.model.generation_config.max_new_tokens = turn_tokens
        trainer.model.generation_config.save_pretrained(draft)
        draft.rename(folder)

    on_first(publish)
