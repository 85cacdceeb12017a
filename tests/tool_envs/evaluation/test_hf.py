import copy
import os
import socket
import subprocess
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

import peft
import pytest
import torch
from scipy import stats

from tests.support.lockers import LockerTools
from tests.support.replay import lines, replayed_lines
from tests.support.scripted import run_grpo, scripted_model
from tool_envs import make_dataset, tool_schemas
from tool_envs.data.demos import demonstrations
from tool_envs.errors import UsageError
from tool_envs.evaluation import HFPolicy, OpenAIPolicy, evaluate
from tool_envs.training import tiny

EPISODES = {"episodes": 4, "tasks": ["collect"]}


def solved():
    return [row["messages"] for row in demonstrations(LockerTools, 4, tasks=["collect"], split="test")]


@pytest.fixture(scope="module")
def trained():
    """A real model that knows the four episodes by heart, but not so well that sampling never errs."""
    model, tokenizer = tiny.build(solved())
    batch = tokenizer.apply_chat_template(solved(), padding=True, return_tensors="pt", return_dict=True)
    labels = batch["input_ids"].masked_fill(batch["attention_mask"] == 0, -100)
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)
    for _ in range(60):
        model(**batch, labels=labels).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    return model, tokenizer


def transcripts(folder):
    return {(line["seed"], line["trial"]): line["messages"] for line in lines(folder)}


def test_a_model_plays_and_its_episodes_replay(trained, tmp_path):
    evaluate(HFPolicy(*trained, temperature=0), LockerTools, **EPISODES, out=tmp_path)
    records = replayed_lines(tmp_path, LockerTools)
    assert [transcripts(tmp_path)[seed, 0] for seed in range(4)] == solved()
    assert all(record["prompt_tokens"] > record["completion_tokens"] > 0 for record in records)


def test_samples_differ_by_trial_and_not_by_batch_or_global_seed(trained, tmp_path):
    for size in (3, 64):
        torch.manual_seed(size)
        policy = HFPolicy(*trained, batch_size=size)
        summary = evaluate(policy, LockerTools, **EPISODES, trials=8, out=tmp_path / str(size))
    assert transcripts(tmp_path / "3") == transcripts(tmp_path / "64")
    assert summary.mixed_groups_share > 0
    replayed_lines(tmp_path / "3", LockerTools)


def test_going_on_without_the_replies_that_are_over_changes_no_sample(trained, tmp_path, monkeypatch):
    shapes = []
    evaluate(HFPolicy(*trained), LockerTools, **EPISODES, trials=4, out=tmp_path / "plain")
    monkeypatch.setattr("tool_envs.speed.prefixes.SMALL_MODEL", 0)
    embeddings = trained[0].get_input_embeddings()
    with embeddings.register_forward_pre_hook(lambda _, given: shapes.append(given[0].shape)):
        evaluate(HFPolicy(*trained), LockerTools, **EPISODES, trials=4, out=tmp_path / "cached")
    assert transcripts(tmp_path / "cached") == transcripts(tmp_path / "plain")
    read = sum(rows * width for rows, width in shapes)
    assert read < sum(record["prompt_tokens"] for record in lines(tmp_path / "cached"))


def test_a_long_reply_does_not_keep_those_that_are_over_in_the_batch(tmp_path, monkeypatch):
    monkeypatch.setattr("tool_envs.speed.prefixes.SMALL_MODEL", 0)
    model, tokenizer = tiny.build(solved())
    # A quarter of the tokens end a reply, so a random model's replies differ greatly in length.
    model.generation_config.eos_token_id = list(range(0, len(tokenizer), 4))
    shapes = []
    model.get_input_embeddings().register_forward_pre_hook(lambda _, given: shapes.append(given[0].shape))
    evaluate(HFPolicy(model, tokenizer), LockerTools, episodes=1, tasks=["collect"], trials=32, out=tmp_path)
    lengths = [record["completion_tokens"] for record in lines(tmp_path)]
    decoded = sum(width for _, width in shapes if width <= 32)
    assert decoded <= sum(lengths) < 16 * max(lengths)


def test_resuming_is_refused_once_the_model_in_memory_has_changed(tmp_path):
    model, tokenizer = tiny.build(solved())
    policy = HFPolicy(model, tokenizer, max_new_tokens=2)
    for _ in range(2):
        evaluate(policy, LockerTools, episodes=1, out=tmp_path, resume=True)
    model.model.norm.weight.data += 1e-4
    with pytest.raises(UsageError, match="weights"):
        evaluate(policy, LockerTools, episodes=1, out=tmp_path, resume=True)


def test_it_samples_the_whole_distribution_whatever_the_models_own_config_says(tmp_path):
    model, tokenizer = tiny.build(solved())
    model.generation_config.update(top_k=5, top_p=0.5, temperature=0.1, repetition_penalty=3.0)
    prompt = tokenizer.apply_chat_template(solved()[0][:2], add_generation_prompt=True, return_tensors="pt")
    with torch.no_grad():
        expected = model(**prompt).logits[0, -1].double().softmax(-1)
    drawn, generate = Counter(), model.generate

    def noting(**options):
        sequences = generate(**options)
        drawn.update(sequences[:, -1].tolist())
        return sequences

    model.generate = noting
    evaluate(
        HFPolicy(model, tokenizer, max_new_tokens=1), LockerTools, episodes=1, tasks=["collect"], trials=1000
    )
    observed = torch.tensor([drawn[token] for token in range(len(expected))])
    bins = expected.argsort().tensor_split(8)
    test = stats.chisquare([observed[b].sum() for b in bins], [1000 * expected[b].sum() for b in bins])
    assert test.pvalue > 0.01
    assert len(drawn) > 200


def test_training_finds_the_model_and_the_generator_as_it_left_them(trained):
    model, tokenizer = trained
    model.train()
    state = torch.get_rng_state()
    evaluate(HFPolicy(model, tokenizer), LockerTools, **EPISODES)
    assert model.training
    assert torch.equal(torch.get_rng_state(), state)


def test_the_prompts_are_trls_token_for_token(tmp_path):
    model, tokenizer = scripted_model(solved(), tool_schemas(LockerTools))
    model.generation_config.max_new_tokens = 200
    assert evaluate(HFPolicy(model, tokenizer), LockerTools, **EPISODES).mean_score == 1
    evaluated, model.prompts = model.prompts, []
    dataset = make_dataset(LockerTools, 4, tasks=["collect"], split="test")
    run_grpo(model, tokenizer, dataset, LockerTools, tmp_path)
    assert set(map(tuple, evaluated)) == set(map(tuple, model.prompts))


def test_a_tokenizer_that_parses_no_calls_does_not_pass_for_a_model_that_makes_none():
    model, tokenizer = scripted_model(solved(), tool_schemas(LockerTools))
    tokenizer.response_template = None
    assert evaluate(HFPolicy(model, tokenizer, max_new_tokens=200), LockerTools, **EPISODES).mean_score == 1
    assert tokenizer.response_template is None


@pytest.mark.parametrize("limit", [{"max_new_tokens": 2}, {"max_completion_length": 12}])
def test_running_out_of_tokens_is_named_and_graded(trained, limit, tmp_path):
    summary = evaluate(HFPolicy(*trained, temperature=0, **limit), LockerTools, **EPISODES, out=tmp_path)
    assert (summary.stop_reasons, summary.mean_score) == ({"token_limit": 4}, 0)
    replayed_lines(tmp_path, LockerTools)


def test_a_first_prompt_longer_than_the_context_stops_the_evaluation_and_gets_no_score(trained, tmp_path):
    model = copy.deepcopy(trained[0])
    model.config.max_position_embeddings = 4
    with pytest.raises(UsageError, match=r"reads 4 tokens at most.*--tools tasks"):
        evaluate(HFPolicy(model, trained[1]), LockerTools, **EPISODES, out=tmp_path)
    assert (lines(tmp_path), (tmp_path / "summary.json").exists()) == ([], False)


def test_a_model_that_fills_its_context_with_its_own_calls_fails(trained):
    model, tokenizer = copy.deepcopy(trained[0]), trained[1]
    opening = tokenizer.apply_chat_template(solved()[0][:2], add_generation_prompt=True, return_dict=False)
    model.config.max_position_embeddings = len(opening) + 12
    summary = evaluate(HFPolicy(model, tokenizer, temperature=0), LockerTools, **EPISODES)
    assert (summary.stop_reasons, summary.mean_score) == ({"token_limit": 4}, 0)


def test_a_lone_surrogate_in_a_call_can_be_shown_to_the_model_again(trained, tmp_path):
    model, tokenizer = copy.deepcopy(trained[0]), trained[1]
    call = tokenizer.encode(
        r'<tool_call>{"name":"find_parcel","arguments":{"name":"\ud800"}}</tool_call><|im_end|>'
    )
    model.generate = lambda input_ids, **_: torch.cat([input_ids, torch.tensor([call])], dim=1)
    evaluate(
        HFPolicy(model, tokenizer, max_new_tokens=99),
        LockerTools,
        episodes=1,
        tasks=["collect"],
        out=tmp_path,
    )
    (line,) = replayed_lines(tmp_path, LockerTools)
    assert line["stop_reason"] == "step_limit"
    assert line["messages"][2]["tool_calls"][0]["function"]["arguments"] == {"name": "\ud800"}


def test_a_folder_and_a_lora_adapter_load_by_name(trained, tmp_path):
    for part in trained:
        part.save_pretrained(tmp_path / "base")
    base = type(trained[0]).from_pretrained(tmp_path / "base")
    torch.manual_seed(0)
    # Random adapter weights wreck the model, which shows that they were applied.
    config = peft.LoraConfig(
        target_modules="all-linear", lora_alpha=200, init_lora_weights=False, task_type="CAUSAL_LM"
    )
    peft.get_peft_model(base, config).save_pretrained(tmp_path / "adapter")
    assert evaluate(f"hf:{tmp_path / 'base'}", LockerTools, **EPISODES, trials=2).mean_score > 0.3
    assert evaluate(f"hf:{tmp_path / 'adapter'}", LockerTools, **EPISODES, trials=2).mean_score == 0
    with pytest.raises(UsageError, match="Cannot load the model"):
        evaluate(f"hf:{tmp_path}", LockerTools, **EPISODES)


@pytest.mark.parametrize(("name", "message"), [("typo", "no such folder"), ("run", r"Did you mean \S+model")])
def test_a_wrong_folder_is_named(name, message, tmp_path):
    (tmp_path / "run" / "model").mkdir(parents=True)
    with pytest.raises(UsageError, match=message):
        evaluate(f"hf:{tmp_path / name}", LockerTools, **EPISODES)


def test_transformers_serve_gives_the_same_episodes(trained, tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    folder = tmp_path / "model"
    for part in trained:
        part.save_pretrained(folder)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    program = Path(sys.executable).with_name("transformers")
    command = [program, "serve", folder, "--host", "127.0.0.1", "--port", str(port), "--device", "cpu"]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    served = partial(OpenAIPolicy, str(folder), base_url=f"http://127.0.0.1:{port}/v1")
    with subprocess.Popen(command, env=offline) as server:
        try:
            while True:
                assert server.poll() is None, "The server did not start."
                try:
                    policy = served(temperature=0)
                    break
                except UsageError:
                    time.sleep(0.5)
            summary = evaluate(policy, LockerTools, **EPISODES, out=tmp_path / "served")
            broken = evaluate(
                served(temperature=0, max_new_tokens=1), LockerTools, **EPISODES, out=tmp_path / "broken"
            )
        finally:
            server.kill()
    evaluate(HFPolicy(*trained, temperature=0), LockerTools, **EPISODES, out=tmp_path / "local")
    assert summary.mean_score == 1
    assert transcripts(tmp_path / "served") == transcripts(tmp_path / "local")
    assert (broken.episodes, broken.mean_score) == (4, 0), (
        "Half a call is the model's fault, not the server's."
    )
    assert "could not parse" in lines(tmp_path / "broken")[0]["messages"][-1]["content"]
