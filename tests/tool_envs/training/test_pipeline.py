"""One real run, looked at from every side, and the same run killed and resumed."""

import json
import re
import signal
import subprocess
import sys
from itertools import groupby
from statistics import fmean

import pytest
import torch
from safetensors.torch import load_file

from tests.support.training import (
    LEARNING,
    LOCKERS,
    child_environment,
    contents,
    lines,
    logged,
    recipe,
    write_recipe,
)
from tool_envs.chat import answer_calls
from tool_envs.cli import main
from tool_envs.errors import UsageError
from tool_envs.records import RunSummary, layout, read_json
from tool_envs.speed import NO_LOSS
from tool_envs.tools import resolve
from tool_envs.training import grpo, load_recipe, pipeline, train, warm_start
from tool_envs.training.folder import RunFolder
from tool_envs.training.lesson import length_of


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("whole") / "run"
    threads = torch.get_num_threads()
    # As in the killed processes, whose sums must round alike.
    torch.set_num_threads(1)
    assert main(["train", str(write_recipe(out.parent, LEARNING)), "--out", str(out)]) == 0
    yield out
    torch.set_num_threads(threads)


def test_the_run_folder_holds_what_is_promised(run):
    assert {path.name for path in run.glob("[!.]*")} == {
        *("recipe.yaml", "train.log", "metrics.jsonl", "rollouts.jsonl", "summary.json", "report.html"),
        *("checkpoints", "model", "eval", "plots"),
    }
    assert {path.name for path in (run / "eval").iterdir()} == {"baseline", "warm_start", "step_3", "trained"}
    assert load_recipe(run / "recipe.yaml") == recipe(LEARNING)
    assert re.match(r"\[TRAIN_STEP\] step=1 reward=[\d.]+ loss=\S+ kl=NA ", logged(run, "TRAIN_STEP")[0])
    counts = [len(logged(run, tag)) for tag in ("TRAIN_CONFIG", "EVAL", "TRAIN_STEP", "TRAIN_SUMMARY")]
    assert counts == [1, 4, 6, 1]
    assert logged(run, "CHECKPOINT")


def test_every_stage_plays_the_same_test_episodes_and_the_gain_is_their_difference(run):
    played = {stage: lines(run / "eval" / stage / "episodes.jsonl") for stage in layout.STAGES}
    keys = [sorted((line["split"], line["seed"]) for line in episodes) for episodes in played.values()]
    assert keys[0] == keys[1] == keys[2]
    assert [split for split, _ in keys[0]] == ["test"] * 24
    means = {stage: fmean(line["score"] for line in episodes) for stage, episodes in played.items()}
    summary = read_json(run / "summary.json", RunSummary)
    assert {stage: scores.mean_score for stage, scores in summary.stages.items()} == pytest.approx(means)
    assert summary.gain.mean_score == pytest.approx(means["trained"] - means["warm_start"])
    assert means["baseline"] == 0 < means["warm_start"]
    assert "careless on purpose in 60%" in summary.notes[0]


def test_the_metrics_agree_with_trls_own(run):
    state = (run / "checkpoints" / "checkpoint-6" / "trainer_state.json").read_text()
    history = json.loads(state)["log_history"]
    metrics = lines(run / "metrics.jsonl")
    assert [line["iteration"] for line in metrics] == [1, 2, 3, 4, 5, 6]
    assert any(line["min_reward"] < line["max_reward"] for line in metrics)
    for line, theirs in zip(metrics, history, strict=True):
        assert line["mean_reward"] == pytest.approx(theirs["reward"])
        assert line["task_rewards"] == {"lockers/collect": line["mean_reward"]}
        assert line["success_rate"] == pytest.approx(theirs["episodes/success_rate"])
        assert line["equal_groups_share"] == theirs["frac_reward_zero_std"]
        assert line["cut_short_share"] >= theirs["completions/clipped_ratio"]
        assert line["n_total"] == 16
        assert line["n_valid"] == 16 * theirs["episodes/well_formed_rate"]
        assert line["loss"] == theirs["loss"]
        assert "kl" not in line


@pytest.mark.parametrize("name", ["rollouts.jsonl", "eval/trained/episodes.jsonl"])
def test_replaying_the_stored_calls_gives_the_stored_scores(run, name):
    episodes, tools = lines(run / name), resolve(LOCKERS)()
    assert any(episode["score"] for episode in episodes)
    for episode in episodes:
        assert tools.reset(**episode) == episode["messages"][1]["content"]
        for message in episode["messages"]:
            answer_calls(tools, message)
        assert tools.grade.score == episode["score"]


def test_grpo_changes_the_weights(run):
    before, after = (
        load_file(run / name / "model.safetensors") for name in ("checkpoints/warm_start/model", "model")
    )
    assert not all(torch.equal(before[name], after[name]) for name in before)


def test_the_saved_model_scores_in_orgos_eval_what_the_run_recorded(run, tmp_path):
    flags = ["--env", LOCKERS, "--task", "collect", "--episodes", "24", "--out", str(tmp_path)]
    assert main(["eval", "--policy", f"hf:{run / 'model'}", *flags]) == 0
    theirs, ours = (
        {line["seed"]: line["score"] for line in lines(folder / "episodes.jsonl")}
        for folder in (tmp_path, run / "eval" / "trained")
    )
    assert theirs == ours


@pytest.fixture
def prepared(run, tmp_path, small_samples):
    """A run that has passed its checks, from the warmed-up model."""
    chosen = recipe(
        LEARNING, model=str(run / "checkpoints" / "warm_start" / "model"), warm_start={"episodes": 4}
    )
    folder = RunFolder(tmp_path, None, print)
    return pipeline.prepare(chosen, folder, pipeline.check(chosen, folder))


def test_the_warm_start_learns_the_assistants_turns_and_nothing_else(prepared):
    run, source = prepared
    trainer = warm_start.build_trainer(run, run.recipe.warm_start, source)
    decode = trainer.processing_class.decode
    batch = next(iter(trainer.get_train_dataloader()))
    for ids, labels in zip(batch["input_ids"], batch["labels"], strict=True):
        turns = re.findall(r"<\|im_start\|>assistant\n(.*?<\|im_end\|>)", decode(ids))
        assert len(turns) == 3
        assert '{"locker":' in decode(ids)
        assert decode(labels[labels != -100]) == "".join(turns)


def test_a_template_that_would_teach_tool_results_is_refused(prepared, monkeypatch):
    run, source = prepared
    model, tokenizer = run.load(source, trainable=True)
    other_turns = "{{- message.content + '<|im_end|>' }}"
    tokenizer.chat_template = tokenizer.chat_template.replace(
        other_turns, "{%- generation %}" + other_turns + "{%- endgeneration %}"
    )
    monkeypatch.setattr(type(run), "load", lambda *_, **__: (model, tokenizer))
    with pytest.raises(UsageError, match="Tool results are not masked"):
        warm_start.build_trainer(run, run.recipe.warm_start, source)


def test_grpos_loss_has_no_gradient_at_tool_results(prepared):
    trainer = grpo.build_trainer(*prepared)
    trainer.current_gradient_accumulation_steps = 1
    trainer.model.train()
    batch = trainer._prepare_inputs(next(iter(trainer.get_train_dataloader())))
    batch["advantages"] = torch.ones_like(batch["advantages"])
    log_probs, compute = [], trainer._get_per_token_logps_and_entropies

    def spy(*arguments, **options):
        outputs = compute(*arguments, **options)
        outputs[0].retain_grad()
        log_probs.append(outputs[0])
        return outputs

    trainer._get_per_token_logps_and_entropies = spy
    trainer.compute_loss(trainer.model, batch).backward()
    decode, results = trainer.processing_class.decode, 0
    for ids, real, gradient in zip(
        batch["completion_ids"], batch["completion_mask"], log_probs[0].grad, strict=True
    ):
        own, count = re.subn(r"<\|im_start\|>tool\n.*?<\|im_start\|>assistant\n", "", decode(ids[real == 1]))
        results += count
        assert decode(ids[gradient != 0]) == own
    assert results >= 16


def test_a_trainer_that_loses_the_mask_is_stopped(prepared, monkeypatch):
    trainer = grpo.build_trainer(*prepared)
    score = trainer._generate_and_score_completions

    def without_mask(inputs):
        return {key: value for key, value in score(inputs).items() if key != "tool_mask"}

    monkeypatch.setattr(trainer, "_generate_and_score_completions", without_mask)
    with pytest.raises(UsageError, match="not masked out of GRPO's loss"):
        trainer.train()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "already holds a run. Continue it with --resume"),
        (["--resume", "--lr", "0.5"], "changed recipe: grpo.learning_rate was 0.0002 and is now 0.5."),
    ],
)
def test_a_finished_run_is_never_overwritten(run, capsys, flags, message):
    before = contents(run)
    assert main(["train", "--out", str(run), *flags]) == 2
    assert message in capsys.readouterr().err
    assert contents(run) == before


def test_resuming_a_finished_run_shows_its_results_and_trains_nothing(run, capsys, without_report):
    before = contents(run)
    assert main(["train", "--out", str(run), "--resume"]) == 0
    shown = capsys.readouterr().out
    for stage, scores in read_json(run / "summary.json", RunSummary).stages.items():
        assert re.search(rf"{stage.replace('_', ' ')} +24 +{scores.mean_score:.2f} \(", shown)
    assert "Held-out gain from GRPO" in shown
    assert "Mean reward, steps 1 to" in shown
    assert contents(run) == before


KILLER = """
import os, signal, sys
from tool_envs.tools import resolve
from tool_envs.training import load_recipe, train

def echo(line):
    if line.startswith(sys.argv[3]):
        os.kill(os.getpid(), signal.SIGKILL)

train(load_recipe(sys.argv[1]), sys.argv[2], resume=True, echo=echo)
"""


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU's sums are not the same from run to run")
def test_a_run_killed_in_each_phase_ends_exactly_as_if_it_never_was(run, tmp_path, without_report):
    out = tmp_path / "run"
    for last_line in ("[WARM_START] step=50 ", "[TRAIN_STEP] step=5 "):
        command = [sys.executable, "-c", KILLER, run / "recipe.yaml", out, last_line]
        assert subprocess.run(command, env=child_environment()).returncode == -signal.SIGKILL
    assert [line["iteration"] for line in lines(out / "metrics.jsonl")] == [1, 2, 3, 4, 5]
    # As kills in the middle of writing would have left them.
    with (out / "metrics.jsonl").open("a") as file:
        file.write('{"format": 1, "iter')
    (out / "checkpoints" / "checkpoint-6").mkdir()
    (out / "checkpoints" / "checkpoint-6" / "trainer_state.json").write_text('{"global_st')

    with pytest.warns(UserWarning, match="the last line is cut short"):
        train(recipe(LEARNING), out, resume=True)

    assert [re.search(r"checkpoint-\d+", line)[0] for line in logged(out, "RESUME")] == [
        "checkpoint-40",
        "checkpoint-4",
    ]
    for name in ("metrics.jsonl", "rollouts.jsonl", "model/model.safetensors", "eval/trained/episodes.jsonl"):
        assert (out / name).read_bytes() == (run / name).read_bytes(), name


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU's sums are not the same from run to run")
@pytest.mark.parametrize("sharing", [{"num_iterations": 2}, {"steps_per_generation": 2}], ids=str)
def test_a_run_whose_steps_share_rollouts_resumes_exactly_too(
    run, tmp_path, without_report, small_samples, sharing
):
    settings = {"max_steps": 3, "save_steps": 1, "per_device_train_batch_size": 8} | sharing
    warm = str(run / "checkpoints" / "warm_start" / "model")
    chosen = recipe(model=warm, grpo=LEARNING["grpo"] | settings)

    def interrupt(line):
        if line.startswith("[CHECKPOINT]"):
            raise KeyboardInterrupt

    train(chosen, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        train(chosen, tmp_path / "broken", echo=interrupt)
    train(chosen, tmp_path / "broken", resume=True)

    first, shared, _ = lines(tmp_path / "whole" / "metrics.jsonl")
    assert first["min_reward"] < first["max_reward"]
    assert ("loss" in shared, "mean_reward" in shared) == (True, False)
    for name in ("metrics.jsonl", "rollouts.jsonl", "model/model.safetensors"):
        assert (tmp_path / "broken" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes(), name


def test_bundles_are_trained_and_validated_and_count_their_shared_tokens_once(tmp_path):
    sft = {"per_device_train_batch_size": 2, "eval_steps": 1, "max_steps": 1}
    chosen = recipe(warm_start={"episodes": 12, "requests": 4, "stop_at_loss": 1e-9, "sft": sft})
    folder = RunFolder(tmp_path, None, print)
    run, source = pipeline.prepare(chosen, folder, pipeline.check(chosen, folder))
    trainer = warm_start.build_trainer(run, chosen.warm_start, source)
    trainer.train()

    bundles, tokenizer = run.episodes.bundles("warm_start", 12), trainer.processing_class
    tokens = sum(length_of(bundle, tokenizer) for bundle in bundles)
    assert len(trainer.train_dataset) == len(bundles) < 12
    assert tokens < sum(length_of([demo], tokenizer) for bundle in bundles for demo in bundle)
    assert f"rows=12 tokens={tokens} " in logged(tmp_path, "LESSON")[0]
    assert any("validation_loss" in line for line in logged(tmp_path, "WARM_START"))


def test_a_bundle_of_chats_learns_every_message_but_the_refused_calls(tmp_path):
    settings = {"episodes": 6, "requests": 3, "recovery_share": 1}
    chosen = recipe(
        env="hotel", chat=True, tasks=None, curriculum=[{"difficulty": "direct"}], warm_start=settings
    )
    folder = RunFolder(tmp_path, None, print)
    run, source = pipeline.prepare(chosen, folder, pipeline.check(chosen, folder))
    trainer = warm_start.build_trainer(run, chosen.warm_start, source)

    messages = [each for demo in run.episodes.demos("warm_start", 6) for each in demo["messages"]]
    weights = [each.get("weight", 1) for each in messages if each["role"] == "assistant"]
    labels = [label for bundle in trainer.train_dataset["labels"] for label in bundle]
    learned = sum(is_learned for is_learned, _ in groupby(labels, lambda label: label != NO_LOSS))
    assert len(trainer.train_dataset) < 6
    assert learned == sum(weights) < len(weights)


def test_recoveries_are_refused_for_tickets(tmp_path):
    with pytest.raises(UsageError, match="recovery_share is for chats"):
        pipeline.check(recipe(warm_start={"recovery_share": 0.2}), RunFolder(tmp_path, None, print))
