"""`warm_start.decision_weight` reaches the token that chooses between a call and words, and no other."""

import pytest
import torch

from tests.support import families
from tests.support.stored import write_rows
from tests.support.training import recipe
from tool_envs.chat import calling
from tool_envs.errors import UsageError
from tool_envs.training import pipeline, warm_start
from tool_envs.training.folder import RunFolder

pytestmark = pytest.mark.usefixtures("without_report", "small_samples")

MESSAGES = [
    {"role": "user", "content": "Is my parcel here?"},
    calling("find_parcel", {}),
    {"role": "tool", "name": "find_parcel", "content": "locker 4"},
    {"role": "assistant", "content": "Yes, it has come."},
]


def trainer_for(tmp_path, family, **settings):
    lesson = {"file": str(write_rows(tmp_path / "demos.jsonl", [{"messages": MESSAGES}]))} | settings
    model = families.save(family, tmp_path / "model")
    chosen = recipe(model=str(model), warm_start=lesson, grpo={"max_steps": 0}, max_turn_tokens=64)
    folder = RunFolder(tmp_path / "run", None, print)
    run, source = pipeline.prepare(chosen, folder, pipeline.check(chosen, folder))
    return warm_start.build_trainer(run, chosen.warm_start, source)


@pytest.mark.parametrize("family", ["Granite 4.0", "Qwen3"])  # Qwen3 learns an empty thought first.
def test_only_the_deciding_token_of_each_reply_counts_more(tmp_path, family):
    trainer, outputs, gradients = trainer_for(tmp_path, family, decision_weight=8), [], []
    trainer.model.register_forward_hook(lambda *arguments: outputs.append(arguments[-1]))
    batch = next(iter(trainer.get_train_dataloader()))
    loss = trainer.compute_loss(trainer.model, dict(batch))
    outputs[0].log_probs.register_hook(gradients.append)
    loss.backward()
    learned = outputs[0].label_mask[0]
    weights = -gradients[0][0] * learned.sum()
    heavy = torch.isclose(weights, torch.tensor(8.0))
    assert torch.allclose(weights[learned & ~heavy], torch.tensor(1.0))
    following = batch["input_ids"][0, 1:]
    call, words = (trainer.processing_class.decode(following[at:]) for at in heavy.nonzero()[:, 0])
    assert call.startswith("<tool_call>")
    assert words.startswith("Yes, it has come.")


def test_a_loss_that_cannot_be_weighted_is_refused(tmp_path):
    trainer = trainer_for(tmp_path, "Qwen3", decision_weight=8, sft={"label_smoothing_factor": 0.1})
    with pytest.raises(UsageError, match="decision_weight needs TRL's own loss"):
        trainer.train()
