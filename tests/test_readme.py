"""The README's first block is the one that people copy."""

import re

import pytest

from tests.support.families import save
from tests.test_docs import ROOT, blocks


def changed(code, pattern, replacement):
    code, count = re.subn(pattern, replacement, code)
    assert count == 1
    return code


@pytest.mark.filterwarnings("ignore:You are using 'environment_factory'")
def test_the_trainer_block_takes_a_step_with_only_the_model_and_the_steps_changed(tmp_path, monkeypatch):
    code = next(code for _, code in blocks(ROOT / "README.md") if "GRPOTrainer(" in code)
    code = changed(code, r"Qwen/[\w.-]+", str(save("Granite 4.0", tmp_path / "model")))
    code = changed(code, r"max_steps=\d+", "max_steps=1")
    monkeypatch.chdir(tmp_path)
    exec(code, names := {})

    trainer = names["trainer"]
    assert trainer.state.global_step == 1
    assert -0.04 <= trainer.state.log_history[0]["reward"] <= 1
    weights = dict(trainer.model.named_parameters())
    trained = {name for name, weight in weights.items() if weight.requires_grad}
    assert trained == {name for name in weights if "lora_" in name} != set()
    assert len(trainer.optimizer.state) == len(trained)
