"""`PrefixCache` gives what `generate` gives, and reads less."""

import pytest
import torch
from peft import LoraConfig, get_peft_model

from tests.support.families import model_of, tokenizer_of
from tool_envs.speed import prefixes, trees

PROMPT = list(range(20, 60))
OPTIONS = {"max_new_tokens": 4, "min_new_tokens": 4, "do_sample": False, "pad_token_id": 0}


@pytest.fixture(autouse=True)
def _no_model_is_too_small(monkeypatch):
    monkeypatch.setattr(prefixes, "SMALL_MODEL", 0)
    monkeypatch.setattr(trees, "_SPARE", 2)  # So that the cache must grow.


def build(family):
    return model_of(family, tokenizer_of(family)).eval()


def play(model, generate, prompts, options=OPTIONS):
    """The replies, the logits behind them, and how many tokens the model read."""
    width, logits, read = max(map(len, prompts)), [], []
    ids = torch.tensor([[0] * (width - len(prompt)) + prompt for prompt in prompts])
    mask = torch.tensor([[0] * (width - len(prompt)) + [1] * len(prompt) for prompt in prompts])
    with model.get_input_embeddings().register_forward_pre_hook(
        lambda _, given: read.append(given[0].numel())
    ):
        keep = [lambda _, scores: logits.append(scores.clone()) or scores]
        sequences = generate(input_ids=ids, attention_mask=mask, logits_processor=keep, **options)
    return sequences[:, width:].tolist(), torch.stack(logits), sum(read)


@pytest.mark.parametrize(
    ("family", "lora"), [("Qwen3", False), ("Llama 3.2", True), ("SmolLM3", False), ("Granite 4.0", True)]
)
def test_a_group_reads_its_prompt_once_and_a_later_turn_only_what_is_new(family, lora):
    model = build(family)
    if lora:
        model = get_peft_model(
            model, LoraConfig(task_type="CAUSAL_LM", target_modules="all-linear", init_lora_weights=False)
        )
    cache, prompts = prefixes.PrefixCache(model), [PROMPT, PROMPT, [*PROMPT[:30], 7, 8], [9, 10, 11]]
    replies, logits, read = play(model, cache.generate, prompts)
    expected = play(model, model.generate, prompts)
    assert replies == expected[0]
    torch.testing.assert_close(logits, expected[1])
    assert read == 39 + 0 + 1 + 2 + 3 * 4

    later = [prompts[3] + replies[3] + [5] * 9, prompts[2] + replies[2] + [6]]
    _, logits, read = play(model, cache.generate, later)
    torch.testing.assert_close(logits, play(model, model.generate, later)[1])
    assert read == 9 + 1 + 2 * 4


def test_it_samples_what_the_settings_allow_as_often_as_the_model_says():
    model, rows = build("Qwen3"), 2000
    model.lm_head.weight.data *= 40
    options = {"do_sample": True, "temperature": 2.0, "top_k": 3, "max_new_tokens": 1, "pad_token_id": 0}
    torch.manual_seed(0)
    replies, logits, _ = play(model, prefixes.PrefixCache(model).generate, [PROMPT[:4]] * rows, options)
    likeliest = logits[0, 0].topk(3)
    shares = torch.tensor([replies.count([token]) / rows for token in likeliest.indices.tolist()])
    assert shares.sum() == pytest.approx(1)
    torch.testing.assert_close(shares, (likeliest.values / 2).softmax(0), atol=0.035, rtol=0)


def test_nothing_is_left_of_the_old_weights_once_it_is_cleared():
    model = build("Qwen3")
    cache = prefixes.PrefixCache(model)
    play(model, cache.generate, [PROMPT])
    model.model.layers[0].self_attn.v_proj.weight.data *= 5
    cache.clear()
    torch.testing.assert_close(
        play(model, cache.generate, [PROMPT])[1], play(model, model.generate, [PROMPT])[1]
    )


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("Qwen3.5", OPTIONS),
        ("Gemma 3", OPTIONS),
        ("gpt-oss", OPTIONS),
        ("Qwen3", OPTIONS | {"num_beams": 2}),
    ],
)
def test_other_kinds_of_cache_are_left_to_generate(family, options):
    model = build(family)
    ours = play(model, prefixes.PrefixCache(model).generate, [PROMPT, PROMPT], options)
    assert ours[::2] == play(model, model.generate, [PROMPT, PROMPT], options)[::2]
