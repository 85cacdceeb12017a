import pytest
import torch

from tests.support.families import model_of, tokenizer_of
from tests.support.training import recipe
from tool_envs.errors import UsageError
from tool_envs.speed import branches
from tool_envs.training.configs import sft_config


def row(prompt, reply):
    return {"input_ids": prompt + reply, "labels": [branches.NO_LOSS] * len(prompt) + reply}


START = list(range(20, 160))  # Longer than a block of queries.
BUNDLES = [
    [row([*START, 1, 2], [3, 4]), row([*START, 5], [6, 7, 8]), row([*START, 9, 10, 11], START)],
    [row([30, 31, 32], [33, 34]), row([30, 31, 32], [33, 35])],  # They part only inside the reply.
    [row([40], [41]), row([42], [43])],
]


def loss_and_gradient(model, batches):
    model.zero_grad()
    loss = sum(model(**batch, use_cache=False, num_items_in_batch=1).loss for batch in batches)
    loss.backward()
    return loss, torch.cat([each.grad.flatten() for each in model.parameters() if each.grad is not None])


@pytest.mark.parametrize(
    ("family", "window"),
    [("Qwen3", None), ("SmolLM3", None), ("Granite 4.0", None), ("Gemma 3", None), ("Mistral 7B", 50)],
)
def test_bundles_give_the_loss_and_the_gradient_of_their_separate_rows(family, window):
    model = model_of(family, tokenizer_of(family)).eval()
    if window:
        model.config.sliding_window = window
    rows = [each for bundle in BUNDLES for each in bundle]
    expected = loss_and_gradient(
        model, ({name: torch.tensor([ids]) for name, ids in each.items()} for each in rows)
    )

    assert branches.attend_in_branches(model)
    batch = branches.collate([branches.joined(bundle) for bundle in BUNDLES])

    torch.testing.assert_close(loss_and_gradient(model, [batch]), expected, atol=1e-4, rtol=1e-4)
    assert batch["input_ids"].numel() < sum(len(each["input_ids"]) for each in rows) - len(START)


@pytest.mark.parametrize("family", ["Qwen3.5", "gpt-oss"])
def test_a_model_that_would_learn_something_else_is_refused(family):
    model = model_of(family, tokenizer_of(family))
    before = model.config._attn_implementation
    assert not branches.attend_in_branches(model)
    assert model.config._attn_implementation == before


def test_trl_may_not_pack_or_cut_the_rows_of_bundles(tmp_path):
    chosen = recipe(warm_start={"requests": 2, "sft": {"packing": True}})
    with pytest.raises(UsageError, match="lays the rows out itself"):
        sft_config(chosen, chosen.warm_start, tmp_path)
