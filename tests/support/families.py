"""Tiny random models of real families, each with the family's chat template and special tokens."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch
import transformers
import trl
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from tests.support.lockers import LockerTools
from tool_envs import tool_schemas

TEMPLATES = Path(trl.__file__).parent / "chat_templates"
GRANITE = "ibm-granite/granite-4.0-350m"
_SPECIAL = re.compile(r"<\|[\w\"]+\|>|<\|\w+>|<\w+\|>|<｜[\w▁]+｜>|<\w+_of_turn>|\[/?[A-Z_]{4,}\]")  # noqa: RUF001

_TEXT = {
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "head_dim": 8,
    "max_position_embeddings": 8192,
}
_SIGHT = {"hidden_size": 16, "intermediate_size": 16}
_PATCHES = _SIGHT | {"num_hidden_layers": 1, "num_attention_heads": 2, "image_size": 28, "patch_size": 14}


class Family(NamedTuple):
    model_type: str
    template: str
    eos: str
    bos: str | None = None
    swapped: bool = False
    config: dict = {}
    vision: dict | None = None
    unprinted: tuple = ()
    """Special tokens that the model has and the template does not print."""


FAMILIES = {
    "Qwen3": Family("qwen3", "qwen3", "<|im_end|>"),
    "Qwen3.5": Family(
        "qwen3_5",
        "qwen3_5_think",
        "<|im_end|>",
        config={
            "layer_types": ["linear_attention", "full_attention"],
            "linear_key_head_dim": 8,
            "linear_value_head_dim": 8,
            "linear_num_key_heads": 1,
            "linear_num_value_heads": 1,
        },
        vision=_SIGHT | {"depth": 1, "num_heads": 2, "out_hidden_size": 16, "num_position_embeddings": 4},
        unprinted=("<|endoftext|>",),
    ),
    "Llama 3.0": Family("llama", "llama3", "<|end_of_text|>", "<|begin_of_text|>", swapped=True),
    "Llama 3.1": Family("llama", "llama3_1", "<|eot_id|>", "<|begin_of_text|>"),
    "Llama 3.2": Family(
        "llama", "llama3_2", "<|eot_id|>", "<|begin_of_text|>", unprinted=("<|python_tag|>", "<|eom_id|>")
    ),
    "Gemma 3": Family("gemma3", "gemma3", "<eos>", "<bos>", swapped=True, vision=_PATCHES),
    "Mistral 7B": Family("mistral", "mistral", "</s>", "<s>", swapped=True),
    "Mistral Nemo": Family("mistral", "mistral_nemo", "</s>", "<s>"),
    "Mistral Medium 3.5": Family("mistral3", "mistral_medium_3_5", "</s>", "<s>", vision=_PATCHES),
    "Phi-4-mini": Family("phi3", "phi4_mini", "<|endoftext|>", swapped=True),
    "SmolLM3": Family("smollm3", "smollm3", "<|im_end|>"),
    "Granite 4.0": Family(
        "granitemoehybrid",
        GRANITE,
        "<|end_of_text|>",
        config={
            "layer_types": ["attention"] * 2,
            "num_local_experts": 0,
            "num_experts_per_tok": 0,
            "shared_intermediate_size": 16,
            "position_embedding_type": "rope",
            "mamba_n_heads": 2,
            "logits_scaling": 4,
        },
    ),
    "gpt-oss": Family(
        "gpt_oss",
        "gptoss",
        "<|return|>",
        config={"num_local_experts": 2, "num_experts_per_tok": 1},
        unprinted=("<|constrain|>",),
    ),
}


@cache
def template_of(name):
    """One that TRL ships, or that of a model on the hub."""
    path = hf_hub_download(name, "chat_template.jinja") if "/" in name else TEMPLATES / f"{name}.jinja"
    return Path(path).read_text(encoding="utf-8")


def tokenizer_of(family):
    """A byte-level tokenizer with the family's own template. Merges from the prompt keep that short."""
    if isinstance(family, str):
        family = FAMILIES[family]
    template = template_of(family.template)
    bpe = Tokenizer(models.BPE())
    bpe.pre_tokenizer, bpe.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=900, initial_alphabet=alphabet, show_progress=False)
    bpe.train_from_iterator([str(tool_schemas(LockerTools)).replace("'", '"')] * 9 + [template], trainer)
    bpe.add_special_tokens(sorted({*_SPECIAL.findall(template), *family.unprinted}))
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=bpe, eos_token=family.eos, bos_token=family.bos, chat_template=template
    )


def model_of(family, tokenizer):
    family = FAMILIES[family]
    ids = {name: getattr(tokenizer, name) for name in ("bos_token_id", "eos_token_id", "pad_token_id")}
    options, kind = _TEXT | family.config | ids | {"vocab_size": len(tokenizer)}, "AutoModelForCausalLM"
    if family.vision:
        options, kind = (
            {"text_config": options, "vision_config": family.vision},
            "AutoModelForImageTextToText",
        )
    torch.manual_seed(0)
    return getattr(transformers, kind).from_config(
        transformers.AutoConfig.for_model(family.model_type, **options)
    )


def save(family, folder):
    """Write the family's model as the hub has it, with nothing prepared."""
    tokenizer = tokenizer_of(family)
    for part in (tokenizer, model_of(family, tokenizer)):
        part.save_pretrained(folder)
    return folder


def speak(model, tokenizer, *scripts):
    """Make `generate` give each script's texts, turn by turn. The rows of a batch take the scripts in turn.

    A text ends at the first token that the caller stops at. `model.prompts` keeps each prompt as text.
    """
    ahead = {}

    def generate(input_ids, attention_mask, generation_config=None, eos_token_id=None, **options):
        stops, rows = eos_token_id or generation_config.eos_token_id, []
        for row, (ids, mask) in enumerate(zip(input_ids, attention_mask, strict=True)):
            model.prompts.append(prompt := tokenizer.decode(ids[mask.bool()]))
            begun = [start for start in ahead if prompt.startswith(start)]
            text, *rest = ahead[max(begun, key=len)] if begun else scripts[row % len(scripts)]
            reply = tokenizer.encode(text, add_special_tokens=False)
            rows.append(reply[: next((at + 1 for at, token in enumerate(reply) if token in stops), None)])
            ahead[prompt + tokenizer.decode(rows[-1])] = rest
        width = max(map(len, rows))
        # A reply with no end runs into the cap, so it must be the longest.
        padded = [row + [stops[0]] * (width - len(row)) for row in rows]
        return torch.cat([input_ids, torch.tensor(padded)], dim=1)

    model.prompts, model.generate = [], generate
