"""The weights of a warm start reach the token that chooses between a call and words, and the words, alone."""

from itertools import groupby
from operator import itemgetter

import pytest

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


def weighed(trainer):
    """The learned text of one row, as runs of one weight."""
    outputs, gradients = [], []
    trainer.model.register_forward_hook(lambda *arguments: outputs.append(arguments[-1]))
    batch = next(iter(trainer.get_train_dataloader()))
    loss = trainer.compute_loss(trainer.model, dict(batch))
    outputs[0].log_probs.register_hook(gradients.append)
    loss.backward()
    learned = outputs[0].label_mask[0]
    weights = [round(weight, 3) for weight in (-gradients[0][0] * learned.sum())[learned].tolist()]
    tokens = zip(weights, batch["input_ids"][0, 1:][learned].tolist(), strict=True)
    decode = trainer.processing_class.decode
    return [(weight, decode([token for _, token in run])) for weight, run in groupby(tokens, itemgetter(0))]


@pytest.mark.parametrize("family", ["Granite 4.0", "Qwen3"])
@pytest.mark.parametrize("wording", [1, 0.25])
def test_decisions_calls_and_words_each_get_their_weight(tmp_path, family, wording):
    runs = weighed(trainer_for(tmp_path, family, decision_weight=8, wording_weight=wording))
    weights, texts = zip(*runs, strict=True)
    assert weights == (8, 1, 8, wording)
    assert (texts[0] + texts[1]).startswith("<tool_call>")
    assert "</tool_call>" in texts[1]
    assert (texts[2] + texts[3]).startswith("Yes, it has come.")
    assert len(texts[2]) <= len("Yes")


def test_wording_is_weighed_alone(tmp_path):
    (_, before), (weight, words) = weighed(trainer_for(tmp_path, "Granite 4.0", wording_weight=0.25))
    assert "</tool_call>" in before
    assert weight == 0.25
    assert ", it has come." in words


def test_a_loss_that_cannot_be_weighted_is_refused(tmp_path):
    trainer = trainer_for(tmp_path, "Qwen3", decision_weight=8, sft={"label_smoothing_factor": 0.1})
    with pytest.raises(UsageError, match="need TRL's own loss"):
        trainer.train()
