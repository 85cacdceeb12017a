"""`SharingGRPOTrainer` takes the steps that the stock trainer takes, and reads fewer tokens."""

import json

import pytest
import torch
from peft import LoraConfig, get_peft_model
from trl import GRPOConfig, GRPOTrainer

from tests.support.families import model_of, speak, tokenizer_of
from tests.support.lockers import LockerTools, Room
from tool_envs import make_dataset
from tool_envs.models import prepare_tokenizer
from tool_envs.sampling import episode_keys
from tool_envs.speed.branches import branches_of
from tool_envs.speed.grpo import SharingGRPOTrainer

pytestmark = pytest.mark.filterwarnings("ignore:You are using 'environment_factory'")

FAMILY, END = "Granite 4.0", "<|end_of_text|>"
LOCKER = Room(next(iter(episode_keys(LockerTools, 2, tasks=["collect"])))).locker


def opening(number):
    call = json.dumps({"name": "open_locker", "arguments": {"number": number}})
    return [f"<tool_call>\n{call}\n</tool_call>{END}", f"Done.{END}"]


@pytest.fixture(scope="module")
def tokenizer():
    return prepare_tokenizer(tokenizer_of(FAMILY))


def step(kind, tokenizer, out, **config):
    """How far a step moves the weights, and how many tokens it reads with a gradient.

    The second group gives one reply four times, so it has no signal.
    """
    lora = LoraConfig(target_modules="all-linear", init_lora_weights=False)
    model, read = get_peft_model(model_of(FAMILY, tokenizer), lora), []
    right, wrong, silent = opening(LOCKER), opening(99), [f"No.{END}"]
    speak(model, tokenizer, right, wrong, right, silent, *[silent] * 4)
    model.get_input_embeddings().register_forward_pre_hook(
        lambda _, given: read.append(given[0].numel() * torch.is_grad_enabled())
    )
    settings = {
        "max_steps": 1,
        "num_generations": 4,
        "per_device_train_batch_size": 4,
        "gradient_accumulation_steps": 2,
        "optim": "sgd",
        "learning_rate": 100,
        "shuffle_dataset": False,
        "save_strategy": "no",
    }
    trainer = kind(
        model,
        processing_class=tokenizer,
        train_dataset=make_dataset(LockerTools, 2, tasks=["collect"]),
        environment_factory=LockerTools,
        args=GRPOConfig(
            str(out), use_cpu=True, bf16=False, gradient_checkpointing=False, **settings | config
        ),
    )

    def weights():
        return torch.cat([each.detach().flatten() for each in model.parameters()])

    before = weights()
    trainer.train()
    return weights() - before, sum(read)


@pytest.mark.parametrize(
    ("config", "saving"),
    [
        ({}, 5),
        ({"beta": 0.5, "temperature": 0.7}, 2.5),
        ({"num_iterations": 2, "max_steps": 2, "loss_type": "grpo", "learning_rate": 10}, 5),
    ],
)
def test_the_weights_move_as_under_the_stock_trainer(tokenizer, tmp_path, config, saving):
    (expected, stock_read), (moved, read) = (
        step(kind, tokenizer, tmp_path, **config) for kind in (GRPOTrainer, SharingGRPOTrainer)
    )
    assert expected.norm() > 0.001
    assert (moved - expected).norm() < 0.001 * expected.norm()
    assert read * saving < stock_read


def test_rows_share_what_they_start_with_and_a_repeated_one_adds_nothing():
    branches = branches_of([[1, 2, 3, 4], [1, 2, 5], [1, 2, 3, 4], [1, 2, 3], [7, 8]])
    assert branches.input_ids == [1, 2, 3, 2, 7]
    assert branches.position_ids == [0, 1, 2, 1, 0]
    assert branches.places == [[0, 1, 2], [0, 3], [0, 1, 2], [0, 1], [4]]
