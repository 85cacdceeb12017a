"""TRL's own trainers on the files that `orgos data` writes, loaded with `datasets` alone."""

import copy
import json

import pytest
from datasets import load_dataset
from trl import DPOConfig, DPOTrainer, SFTConfig, SFTTrainer

from tests.support.cafe import CAFE, CafeEnv
from tests.support.replay import calls_in, names_shown, replayed
from tests.support.scripted import run_grpo, scripted_model
from tool_envs import (
    evaluate,
    factory,
    log_episodes,
    make_dataset,
    read_episodes,
    rollout_limits,
    tool_schemas,
)
from tool_envs.cli import main
from tool_envs.data import dpo_rows, read_rows, to_dataset
from tool_envs.data.demos import demonstrations
from tool_envs.data.fitting import DPO_MAX_LENGTH
from tool_envs.models import load_tokenizer

pytestmark = pytest.mark.filterwarnings("ignore:You are using 'environment_factory'")

STEP = {"max_steps": 1, "max_length": None, "use_cpu": True, "bf16": False, "report_to": "none"}
STEP |= {
    "per_device_train_batch_size": 1,
    "save_strategy": "no",
    "disable_tqdm": True,
}


@pytest.fixture(params=["json", "parquet"])
def written(request, tmp_path):
    def write(*arguments):
        out = tmp_path / f"rows.{request.param.replace('json', 'jsonl')}"
        assert main(["data", *map(str, arguments), "--env", CAFE, "--out", str(out)]) == 0
        dataset = load_dataset(request.param, data_files=str(out), split="train", cache_dir=tmp_path)
        # From JSON Lines, `datasets` reads some decimals with a rounding error.
        number = float if request.param == "parquet" else lambda text: round(float(text), 9)
        read = (json.loads(json.dumps(list(rows)), parse_float=number) for rows in (dataset, read_rows(out)))
        assert len(set(map(json.dumps, read))) == 1
        return dataset

    return write


@pytest.fixture(scope="module")
def tiny():
    return scripted_model([demo["messages"] for demo in demonstrations(CafeEnv, 4)], tool_schemas(CafeEnv))


def learns(trainer):
    before = trainer.model.lm_head.weight.detach().clone()
    trainer.train()
    return not trainer.model.lm_head.weight.equal(before)


def test_sft_takes_a_step_on_demonstrations(written, tiny, tmp_path):
    dataset = written("demos", "--count", 24, "--tools", 1, "--no-tool-share", 0.2)
    assert len(dataset) == 24
    assert {replayed(row, CafeEnv).grade.score for row in dataset if calls_in(row)} == {1}
    config = SFTConfig(tmp_path, assistant_only_loss=True, **STEP)
    trainer = SFTTrainer(tiny[0], config, train_dataset=dataset, processing_class=tiny[1])
    for row, tokens in zip(dataset, trainer.train_dataset["input_ids"], strict=True):
        assert all(json.dumps(call["arguments"]) in tiny[1].decode(tokens) for call in calls_in(row))
    assert learns(trainer)


def test_sft_takes_a_step_on_good_episodes(written, tried, tiny, tmp_path):
    dataset = written("export", tried, "--as", "sft")
    config = SFTConfig(tmp_path, assistant_only_loss=True, **STEP)
    assert learns(SFTTrainer(tiny[0], config, train_dataset=dataset, processing_class=tiny[1]))


def test_dpo_takes_a_step_on_pairs(written, tried, tiny, tmp_path):
    model, tokenizer = tiny
    dataset = written("export", tried, "--as", "dpo")
    trainer = DPOTrainer(
        model,
        copy.deepcopy(model),
        DPOConfig(tmp_path, **STEP),
        train_dataset=dataset,
        processing_class=tokenizer,
    )
    pair = trainer.train_dataset[0]
    assert '"name": "cancel"' in tokenizer.decode(pair["chosen_ids"])
    assert "I give up." in tokenizer.decode(pair["rejected_ids"])
    assert learns(trainer)


def test_a_domains_pairs_fit_the_default_length_of_dpo_and_a_warning_counts_those_that_cannot(tiny, tmp_path):
    folders = [tmp_path / policy for policy in ("reference", "random")]
    for folder in folders:
        evaluate(folder.name, "hotel", episodes=1, difficulty="direct", split="train", out=folder)
    whole, pairs = list(dpo_rows(folders, max_length=None)), list(dpo_rows(folders))
    assert all(pair["tools"] == tool_schemas("hotel") for pair in whole)
    for pair in pairs:
        assert {call["name"] for call in calls_in({"messages": pair["chosen"]})} <= set(names_shown(pair))
    config = DPOConfig(tmp_path, use_cpu=True, bf16=False, report_to="none")
    assert config.max_length == DPO_MAX_LENGTH
    tokenizer = load_tokenizer("HuggingFaceTB/SmolLM2-135M-Instruct")
    models = tiny[0], copy.deepcopy(tiny[0])
    trainer = DPOTrainer(*models, config, train_dataset=to_dataset(pairs), processing_class=tokenizer)
    assert len(trainer.train_dataset) == len(whole) > 1
    with pytest.warns(UserWarning, match=f"About {len(whole)} of the {len(whole)} prompts"):
        list(dpo_rows(folders, max_length=200))


def test_grpo_takes_a_step_on_rows(written, tried, tmp_path):
    dataset = written("export", tried, "--as", "rows", "--pass-rate", "0.7:0.8")
    scripts = [record.messages for record in read_episodes(tried) if record.seed == 3][-2:]
    limits = rollout_limits(dataset)
    logged, rollouts = run_grpo(*scripted_model(scripts), dataset, factory(CafeEnv), tmp_path, **limits)
    assert [rollout["episode"].key.seed for rollout in rollouts] == [3, 3]
    assert logged["reward"] == 0.5
    assert logged["grad_norm"] > 0


def test_grpo_goes_on_from_a_head_start(tmp_path, capsys):
    dataset = make_dataset(CafeEnv, 1, tasks=["tips"], head_start=1)
    (solved,) = (demo["messages"] for demo in demonstrations(CafeEnv, 1, tasks=["tips"]))
    scripts = [solved, [*solved[:4], {"role": "assistant", "content": "Enough."}]]
    limits = rollout_limits(dataset)
    _, rollouts = run_grpo(*scripted_model(scripts), dataset, factory(CafeEnv), tmp_path, **limits)
    assert [rollout["prompt"][:4] + rollout["completion"] for rollout in rollouts] == scripts
    assert [rollout["episode"].grade().success for rollout in rollouts] == [True, False]
    log_episodes([solved[4:]], **dataset[:])
    assert "'episodes/score': 1.0" in capsys.readouterr().out
