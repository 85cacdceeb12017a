"""What a recipe's sections become in TRL's configs."""

import dataclasses
import inspect
import re

import pytest
import torch
import trl

from tests.support.training import recipe
from tool_envs.errors import UsageError
from tool_envs.training.budget import Budget
from tool_envs.training.configs import compute_dtype, grpo_config, weights_dtype
from tool_envs.training.recipe.values import REMOVED
from tool_envs.training.sections import CHECKPOINTING, CHOICES_IN_HELP, choices_of


@pytest.mark.parametrize("key", CHOICES_IN_HELP)
def test_the_choices_that_the_installed_trl_acts_on_pass_and_no_others(tmp_path, key):
    source = inspect.getsource(inspect.getmodule(trl.GRPOTrainer))
    compared = " ".join(re.findall(rf"\.{key} (?:==|!=|in) (\"\w+\"|\[.*?\])", source))
    values = set(re.findall(r"\w+", compared))
    assert set(choices_of(trl.GRPOConfig.__dataclass_fields__[key])) == values
    for value in values:
        assert getattr(grpo_config(recipe(grpo={key: value}), tmp_path), key) == value
    with pytest.raises(UsageError, match=f"{key} cannot be 'other'"):
        grpo_config(recipe(grpo={key: "other"}), tmp_path)


def test_the_keys_that_are_said_to_be_removed_are_gone():
    names = {field.name for kind in (trl.GRPOConfig, trl.SFTConfig) for field in dataclasses.fields(kind)}
    assert names.isdisjoint(REMOVED)


def test_quoted_values_reach_trl_as_what_they_spell(tmp_path):
    grpo = {"max_steps": "3", "learning_rate": "5e-6", "bf16": "no", "save_steps": "2", "run_name": "7"}
    config = grpo_config(recipe(grpo=grpo), tmp_path)
    assert [getattr(config, key) for key in grpo] == [3, 5e-6, False, 2, "7"]


@pytest.mark.filterwarnings("error::FutureWarning")
@pytest.mark.parametrize("key", ["activation_checkpointing", "gradient_checkpointing"])
def test_checkpointing_goes_by_either_name(tmp_path, key):
    assert getattr(grpo_config(recipe(grpo={key: True}), tmp_path), CHECKPOINTING)
    assert not getattr(grpo_config(recipe(), tmp_path), CHECKPOINTING)


@pytest.mark.parametrize(("use_vllm", "key"), [(False, "max_new_tokens"), (True, "max_tokens")])
def test_a_turn_is_capped_in_each_generators_own_words(tmp_path, use_vllm, key):
    config = grpo_config(recipe(grpo={"use_vllm": use_vllm}), tmp_path, Budget(7, 100, 300, 5))
    assert config.generation_kwargs == {key: 7}
    assert (config.max_completion_length, config.max_tool_calling_iterations) == (100, 5)


def test_a_limit_on_calls_that_is_null_is_worked_out_like_one_left_out(tmp_path):
    config = grpo_config(recipe(grpo={"max_tool_calling_iterations": None}), tmp_path, Budget(7, 100, 300, 5))
    assert config.max_tool_calling_iterations == 5


@pytest.mark.parametrize(
    ("gpu", "bf16", "grpo", "dtype"),
    [
        (False, False, {}, torch.float32),
        (True, True, {}, torch.bfloat16),
        (True, False, {}, torch.float16),
        (True, False, {"fp16": "no"}, torch.float32),
    ],
    ids=["CPU", "A100", "T4", "T4 without fp16"],
)
def test_precision_follows_the_hardware_and_only_trained_weights_stay_fp32(
    monkeypatch, gpu, bf16, grpo, dtype
):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpu)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: bf16)
    whole, adapted = recipe(grpo=grpo), recipe(grpo=grpo, lora={})
    assert compute_dtype(whole) == weights_dtype(whole, trainable=False) == dtype
    assert weights_dtype(adapted, trainable=True) == dtype
    assert weights_dtype(whole, trainable=True) == torch.float32


@pytest.mark.parametrize(("asked", "native"), [(True, True), (True, False), (False, True)])
def test_a_cpu_uses_bf16_only_if_the_recipe_asks_and_it_has_the_instructions(monkeypatch, asked, native):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: native)
    assert compute_dtype(recipe(cpu_bf16=asked)) == (torch.bfloat16 if asked and native else torch.float32)


def test_a_small_penalty_stays_small_in_a_group_that_all_fails(tmp_path):
    assert grpo_config(recipe(grpo={}), tmp_path).scale_rewards == "none"
