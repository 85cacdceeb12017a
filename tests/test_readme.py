"""The trainings that people copy: the README's block, and the recipe for the default demonstrations."""

import json
import re
from pathlib import Path

import pytest

from tests.support.families import save
from tests.test_docs import ROOT, blocks
from tool_envs.cli import main
from tool_envs.training import load_recipe, train
from tool_envs.training.configs import grpo_config


def changed(code, pattern, replacement):
    code, count = re.subn(pattern, replacement, code)
    assert count == 1
    return code


@pytest.mark.filterwarnings("ignore:You are using 'environment_factory'")
def test_the_trainer_block_takes_a_step_with_only_the_model_and_the_steps_changed(tmp_path, monkeypatch):
    code = next(code for _, code in blocks(ROOT / "README.md") if "GRPOTrainer(" in code)
    code = changed(code, r"Qwen/[\w.-]+", str(save("Granite 4.0", tmp_path / "model")))
    measured = load_recipe(ROOT / "train/recipes/granite_cpu.yaml")
    code = changed(code, f"max_steps={measured.grpo['max_steps']},", "max_steps=1,")
    monkeypatch.chdir(tmp_path)
    exec(code, names := {})

    trainer = names["trainer"]
    assert trainer.state.global_step == 1
    assert -0.04 <= trainer.state.log_history[0]["reward"] <= 1
    weights = dict(trainer.model.named_parameters())
    trained = {name for name, weight in weights.items() if weight.requires_grad}
    assert trained == {name for name in weights if "lora_" in name} != set()
    assert len(trainer.optimizer.state) == len(trained)

    # The results that the docs give for the block are this recipe's.
    config, lora = grpo_config(measured, tmp_path), trainer.model.peft_config["default"]
    for key in (
        "learning_rate",
        "lr_scheduler_type",
        "generation_batch_size",
        "num_generations",
        "scale_rewards",
        "beta",
    ):
        assert getattr(trainer.args, key) == getattr(config, key)
    assert {"r": lora.r, "lora_alpha": lora.lora_alpha} == measured.lora
    assert set(names["dataset"]["difficulty"]) == set(measured.curriculum[0].difficulty)


@pytest.mark.parametrize("chat", [False, True])
def test_the_recipe_for_the_default_demonstrations_saves_a_weakened_adapter(chat, tmp_path, monkeypatch):
    (recipe,) = re.findall(
        r"```yaml\n(.*?)```", (ROOT / "docs/data.md").read_text(encoding="utf-8"), re.DOTALL
    )
    recipe = changed(recipe, r"ibm-granite/[\w.-]+", str(save("Granite 4.0", tmp_path / "model")))
    monkeypatch.chdir(tmp_path)
    Path("demos.yaml").write_text(recipe + "chat: true" * chat, encoding="utf-8")

    assert main(["data", "demos", "--count", "4", "--out", "demos.parquet", *["--chat"] * chat]) == 0
    brief = {"env": "hotel", "eval.env": "zoo", "eval.total": 1, "max_turn_tokens": 1024}
    train(load_recipe("demos.yaml", brief), "run")
    assert json.loads(Path("run/model/adapter_config.json").read_bytes())["lora_alpha"] == pytest.approx(9.6)
