"""Attention in blocks gives what PyTorch's kernel gives."""

import pytest
import torch

from tests.support.families import model_of, save, tokenizer_of
from tool_envs.models import load_model
from tool_envs.speed import attention, prefixes, trees


@pytest.fixture(params=["Qwen3", "Llama 3.2", "Gemma 3"])
def models(request, monkeypatch):
    """The same weights with each kernel, in fp32, so that rounding hides no difference."""
    monkeypatch.setattr(attention, "_BLOCK", 8)
    pair = [model_of(request.param, tokenizer_of(request.param)).eval().bfloat16() for _ in range(2)]
    pair[0].load_state_dict(pair[1].state_dict())
    attention.speed_up_attention(pair[0])
    assert pair[0].config._attn_implementation != pair[1].config._attn_implementation
    return [model.float() for model in pair]


def batch(*masks):
    mask = torch.tensor(masks)
    ids = torch.randint(20, 200, mask.shape, generator=torch.Generator().manual_seed(0))
    return {"input_ids": ids, "attention_mask": mask}


@pytest.mark.parametrize(
    "second", [[1] * 25, [0] * 11 + [1] * 14, [1] * 14 + [0] * 11], ids=["whole", "left", "right"]
)
def test_the_logits_and_the_gradient_are_the_same_however_a_batch_is_padded(models, second):
    inputs, found = batch([1] * 25, second), []
    for model in models:
        logits = model(**inputs).logits[inputs["attention_mask"].bool()]
        gradient = torch.autograd.grad(logits.square().sum(), model.get_input_embeddings().weight)
        found.append((logits, *gradient))
    torch.testing.assert_close(*found, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("padding", [0, 7])
def test_generation_is_the_same_from_a_shared_cache_with_spare_room(models, monkeypatch, padding):
    monkeypatch.setattr(prefixes, "SMALL_MODEL", 0)
    monkeypatch.setattr(trees, "_SPARE", 2)
    inputs, found = batch([1] * 30, [0] * padding + [1] * (30 - padding)), []
    inputs["input_ids"][1, padding : padding + 5] = inputs["input_ids"][0, :5]
    for generate in (prefixes.PrefixCache(models[0]).generate, models[0].generate, models[1].generate):
        found.append(logits := [])
        keep = [lambda _, scores, logits=logits: logits.append(scores.clone()) or scores]
        generate(
            **inputs,
            logits_processor=keep,
            max_new_tokens=6,
            min_new_tokens=6,
            do_sample=False,
            pad_token_id=0,
        )
    torch.testing.assert_close(found[0], found[2])
    torch.testing.assert_close(found[1], found[2])


def test_a_long_row_is_trained_with_the_kernel_that_keeps_no_scores(models, monkeypatch):
    def kept():
        sizes = []
        with torch.autograd.graph.saved_tensors_hooks(lambda x: sizes.append(x.numel()) or x, lambda x: x):
            models[0](**batch([1] * 200))
        return sum(sizes)

    in_blocks = kept()
    monkeypatch.setattr(attention, "_MOST_KEPT", 100)
    assert kept() < in_blocks


@pytest.mark.skipif(torch.cuda.is_available(), reason="It is for a CPU")
def test_a_model_gets_it_only_in_bf16_and_only_if_no_other_is_asked_for(tmp_path):
    folder = save("Qwen3", tmp_path / "model")
    asked = [{"dtype": torch.bfloat16}, {}, {"dtype": torch.bfloat16, "attn_implementation": "sdpa"}]
    kernels = [load_model(folder, **options)[0].config._attn_implementation for options in asked]
    assert kernels == ["sdpa_in_blocks", "sdpa", "sdpa"]
