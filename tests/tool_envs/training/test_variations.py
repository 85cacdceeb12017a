"""Brief real runs of the recipe's other paths, and of the ways a run can be stopped."""

import errno
import importlib
import os
import resource
import signal
from functools import partial

import pytest
import torch
import transformers
from peft.tuners.lora import LoraLayer

from tests.support.training import BRIEF, LOCKERS, lines, logged, recipe, write_recipe
from tool_envs.cli import main
from tool_envs.models import load_model
from tool_envs.training import train

pytestmark = pytest.mark.usefixtures("without_report", "small_samples")
train_command = importlib.import_module("tool_envs.cli.train")


def with_grpo(**options):
    return BRIEF["grpo"] | options


def iterations(run):
    return [line["iteration"] for line in lines(run / "metrics.jsonl")]


def test_lora_with_a_kl_penalty_saves_an_adapter_that_evaluates_and_trains_on(tmp_path):
    out = tmp_path / "run"
    train(recipe(lora={"r": 2}, warm_start={"episodes": 8}, grpo=with_grpo(beta=0.1)), out)
    assert (out / "model" / "adapter_model.safetensors").exists()
    assert not (out / "model" / "model.safetensors").exists()
    assert all("kl" in line for line in lines(out / "metrics.jsonl"))
    assert main(["eval", "--policy", f"hf:{out / 'model'}", "--env", LOCKERS, "--episodes", "1"]) == 0
    train(recipe(model=str(out / "model")), tmp_path / "further")
    assert (tmp_path / "further" / "model" / "adapter_model.safetensors").exists()


def test_strength_scales_what_the_warm_start_changes_in_every_layer(tmp_path):
    def changes(strength):
        lora, lesson = {"r": 2, "alpha_pattern": {"q_proj": 3}}, {"episodes": 8, "strength": strength}
        train(recipe(lora=lora, warm_start=lesson, grpo={"max_steps": 0}), out := tmp_path / str(strength))
        layers = (each for each in load_model(out / "model")[0].modules() if isinstance(each, LoraLayer))
        return torch.cat([each.get_delta_weight("default").flatten() for each in layers])

    whole = changes(1)
    assert whole.any()
    assert torch.allclose(changes(0.6), 0.6 * whole, rtol=1e-3, atol=1e-12)


def test_without_a_warm_start_there_are_two_stages_and_warnings_say_why_nothing_is_learned(tmp_path):
    with pytest.warns(UserWarning, match="recent") as caught:
        summary = train(recipe(grpo=with_grpo(max_steps=7)), tmp_path)
    assert list(summary.stages) == ["baseline", "trained"]
    equal, cut = (str(warning.message) for warning in caught if "recent" in str(warning.message))
    assert "same reward" in equal
    assert "Try a longer warm start" in equal
    assert "cut short" in cut
    assert len(logged(tmp_path, "WARNING")) == 2


def test_the_warm_start_stops_on_its_validation_loss(tmp_path):
    warm_start = {"episodes": 400, "stop_at_loss": 2, "sft": {"learning_rate": 3e-3, "eval_steps": 3}}
    train(recipe(warm_start=warm_start), tmp_path)
    found = (line.partition("validation_loss=")[2] for line in logged(tmp_path, "WARM_START"))
    *earlier, last = (float(text.split()[0]) for text in found if text)
    assert last <= 2 < min(earlier)


@pytest.mark.parametrize(("chosen", "threads"), [(None, 1), ("2", 2)])
def test_the_tiny_model_trains_on_one_thread_unless_the_user_has_chosen(
    tmp_path, monkeypatch, request, chosen, threads
):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    monkeypatch.setenv("OMP_NUM_THREADS", chosen) if chosen else monkeypatch.delenv("OMP_NUM_THREADS", False)
    torch.set_num_threads(2)

    def stop(line):
        if line.startswith("[EVAL]"):
            raise KeyboardInterrupt(torch.get_num_threads())

    with pytest.raises(KeyboardInterrupt) as stopped:
        train(recipe(), tmp_path, echo=stop)
    assert (*stopped.value.args, torch.get_num_threads()) == (threads, 2)


def test_a_mix_of_all_the_simulators_trains_through_its_curriculum(tmp_path):
    mix = recipe(
        env={"orgos": 1, "trial_audit": 1, "workload": 1},
        tasks=["ticket_triage"],
        curriculum=[{"difficulty": "medium"}, {"difficulty": "easy"}],
        grpo=with_grpo(max_steps=4, per_device_train_batch_size=8),
        eval={"episodes": 1},
    )
    summary = train(mix, tmp_path)
    sampled = {task for line in lines(tmp_path / "metrics.jsonl") for task in line["task_rewards"]}
    assert sampled == {"orgos/ticket_triage", "trial_audit/oversight", "workload/schedule"}
    assert [line["difficulty"] for line in lines(tmp_path / "rollouts.jsonl")] == ["medium"] * 4 + [
        "easy"
    ] * 4
    assert summary.stages["trained"].episodes == 3


def test_report_to_still_reaches_trls_integrations(tmp_path, monkeypatch):
    seen = []

    class Tracker(transformers.TrainerCallback):
        def on_log(self, args, state, control, logs, **_):
            seen.append(logs)

    monkeypatch.setitem(transformers.integrations.INTEGRATION_TO_CALLBACK, "tracker", Tracker)
    train(recipe(grpo=with_grpo(report_to="tracker")), tmp_path)
    assert {"reward", "episodes/success_rate"} <= seen[0].keys()


@pytest.mark.parametrize("last_line", ["[EVAL] stage=baseline", "[CHECKPOINT] step=2", "[CHECKPOINT] step=3"])
def test_ctrl_c_ends_with_one_line_and_the_run_resumes(tmp_path, capsys, monkeypatch, last_line):
    given = write_recipe(tmp_path, grpo=with_grpo(max_steps=3, save_steps=1, num_iterations=2))
    command = ["train", str(given), "--out", str(tmp_path / "run")]

    def interrupt(line):
        if line.startswith(last_line):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(train_command, "_echo", lambda: interrupt)
        assert main(command) == 130
    assert capsys.readouterr().err.startswith("Interrupted.")
    assert main([*command, "--resume"]) == 0
    assert iterations(tmp_path / "run") == [1, 2, 3]


@pytest.mark.parametrize("room", [500_000, 2_000_000], ids=["for the weights", "for the optimizer"])
def test_a_disk_with_no_room_ends_with_one_line_and_the_run_resumes(tmp_path, capsys, monkeypatch, room):
    out = tmp_path / "run"
    command = ["train", str(write_recipe(tmp_path, grpo=with_grpo(save_steps=1))), "--out", str(out)]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN

    def fill_the_disk(line):
        if line.startswith("[TRAIN_STEP] step=2"):
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))

    with monkeypatch.context() as patch:
        patch.setattr(train_command, "_echo", lambda: fill_the_disk)
        try:
            assert main(command) == 2
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"error: {out}: ")
    assert os.strerror(errno.EFBIG) in line or "Is the disk full?" in line
    assert main([*command, "--resume"]) == 0
    assert "checkpoint-1" in logged(out, "RESUME")[0]
    assert iterations(out) == [1, 2]


def test_a_task_whose_results_echo_their_calls_and_that_has_no_mistake_trains_without_a_note(tmp_path):
    warm_start = {"episodes": 2, "careless": 0.7}
    sweep = recipe(env="orgos", tasks=["sla_sweep"], warm_start=warm_start, grpo=with_grpo(max_steps=1))
    summary = train(sweep, tmp_path)
    assert ("warm_start" in summary.stages, summary.notes) == (True, [])
