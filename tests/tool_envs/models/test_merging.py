import pytest
import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer

from tool_envs.cli import main
from tool_envs.training import tiny


@pytest.fixture
def run(tmp_path):
    """A run's folder with an adapter that changes the model, and the logits that the two give together."""
    model, tokenizer = tiny.build(
        [[{"role": "user", "content": "Open locker 7."}, {"role": "assistant", "content": "Done."}]]
    )
    model.save_pretrained(tmp_path / "base")
    base = AutoModelForCausalLM.from_pretrained(tmp_path / "base")
    tuned = get_peft_model(base, LoraConfig(target_modules="all-linear", init_lora_weights=False))
    for part in (tuned, tokenizer):
        part.save_pretrained(tmp_path / "run" / "model")
    return tmp_path / "run", tuned(torch.tensor([[1, 2, 3]])).logits


def test_a_merged_model_loads_without_peft_and_computes_what_the_adapter_did(run, tmp_path, capsys):
    folder, logits = run
    out = tmp_path / "merged"
    assert main(["merge", str(folder), "--out", str(out)]) == 0
    assert not (out / "adapter_config.json").exists()
    merged, base = (AutoModelForCausalLM.from_pretrained(each) for each in (out, tmp_path / "base"))
    assert merged(torch.tensor([[1, 2, 3]])).logits.allclose(logits, atol=1e-4)
    assert not base(torch.tensor([[1, 2, 3]])).logits.allclose(logits, atol=1e-2)
    assert AutoTokenizer.from_pretrained(out).response_template

    assert main(["merge", str(folder), "--out", str(out)]) == main(["merge", str(out), "--out", "x"]) == 2
    errors = capsys.readouterr().err
    assert "exists already" in errors
    assert "is a whole model already" in errors
