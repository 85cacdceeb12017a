"""What makes a run faster changes nothing that it learns."""

from itertools import pairwise
from random import Random

import pytest
import torch
from safetensors.torch import load_file
from trl.trainer import utils

from tests.support.training import BRIEF, lines, recipe
from tool_envs.speed import only_where_there_is_a_loss, prefixes
from tool_envs.training import pipeline, train, warm_start
from tool_envs.training.folder import RunFolder
from tool_envs.training.lesson import by_like_length

pytestmark = pytest.mark.usefixtures("without_report", "small_samples")


def test_only_the_tokens_with_a_loss_get_logits_and_the_gradient_is_the_same(tmp_path, monkeypatch):
    chosen, folder = recipe(warm_start={"episodes": 4}), RunFolder(tmp_path, None, print)
    run, source = pipeline.prepare(chosen, folder, pipeline.check(chosen, folder))
    trainer = warm_start.build_trainer(run, chosen.warm_start, source)
    batch, rows, project = next(iter(trainer.get_train_dataloader())), [], utils._ChunkedLogProbFunction.apply
    monkeypatch.setattr(
        utils._ChunkedLogProbFunction,
        "apply",
        lambda hidden, *rest: rows.append(len(hidden)) or project(hidden, *rest),
    )

    def gradient():
        return torch.autograd.grad(
            trainer.compute_loss(trainer.model, dict(batch)), trainer.model.lm_head.weight
        )

    with only_where_there_is_a_loss():
        ours = gradient()
    torch.testing.assert_close(ours, gradient())
    assert rows[0] == (batch["labels"] != -100).sum() < rows[1]


def test_grpo_and_its_evaluations_play_the_same_with_shared_prefixes_as_the_weights_change(
    tmp_path, monkeypatch
):
    # Weight decay moves the weights far, even where no group has a signal.
    grpo = BRIEF["grpo"] | {"max_steps": 3, "learning_rate": 0.3, "weight_decay": 1, "top_k": 1}
    chosen, read = recipe(grpo=grpo, eval={"episodes": 2, "every": 1}), []
    train(chosen, tmp_path / "plain")
    monkeypatch.setattr(prefixes, "SMALL_MODEL", 0)
    original = prefixes.PrefixCache._read
    monkeypatch.setattr(
        prefixes.PrefixCache,
        "_read",
        lambda self, rows: read.append(len(self._trees)) or original(self, rows),
    )
    train(chosen, tmp_path / "shared")
    for name in ("rollouts.jsonl", "eval/step_2/episodes.jsonl"):
        assert lines(tmp_path / "shared" / name) == lines(tmp_path / "plain" / name)
    # Each of the three steps and four evaluations starts with nothing remembered.
    assert read.count(0) == 3 + 4


def test_a_warm_start_in_batches_of_like_length_resumes_exactly(tmp_path):
    train(recipe(), tmp_path / "first")
    sft = {"per_device_train_batch_size": 2, "num_train_epochs": 2, "save_steps": 12}
    chosen = recipe(model=str(tmp_path / "first" / "model"), warm_start={"episodes": 16, "sft": sft})

    def interrupt(line):
        if line.startswith("[CHECKPOINT]"):
            raise KeyboardInterrupt

    train(chosen, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        train(chosen, tmp_path / "broken", echo=interrupt)
    train(chosen, tmp_path / "broken", resume=True)
    whole, broken = (
        load_file(tmp_path / name / "model" / "model.safetensors") for name in ("whole", "broken")
    )
    torch.testing.assert_close(broken, whole, rtol=0, atol=0)


def test_batches_of_like_length_hold_every_row_once_and_come_in_no_order():
    lengths = Random(0).choices(range(200, 2000), k=403)
    order = by_like_length(lengths, 4, seed=0)
    widths = [max(lengths[row] for row in order[at : at + 4]) for at in range(0, 400, 4)]
    assert sorted(order) == list(range(403))
    assert 4 * sum(widths) < 1.02 * sum(lengths)
    assert 30 < sum(a < b for a, b in pairwise(widths)) < 70
