"""What is refused before any long work starts."""

import json
import subprocess
import sys

import pytest
import torch

from tests.support.lockers import Collect, OpenLocker
from tests.support.training import BRIEF, ROOT, child_environment, contents, recipe, write_recipe
from tool_envs.cli import main
from tool_envs.data.demos import demonstrations
from tool_envs.errors import UsageError
from tool_envs.records.scratch import locked
from tool_envs.training import tiny, train

pytestmark = pytest.mark.usefixtures("small_samples")
without_gpu = pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")


@pytest.fixture
def refusal(tmp_path, capsys):
    def refusal(*flags, out="run"):
        assert main(["train", str(write_recipe(tmp_path)), "--out", str(tmp_path / out), *flags]) == 2
        (line,) = (line for line in capsys.readouterr().err.splitlines() if not line.startswith("["))
        return line

    return refusal


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--set grpo.learnig_rate=1", "In grpo: unknown key 'learnig_rate'. Did you mean learning_rate?"),
        (
            "--set warm_start.sft.max_step=1",
            "In warm_start.sft: unknown key 'max_step'. Did you mean max_steps?",
        ),
        ("--set warm_start.strength=0.5", "strength scales an adapter"),
        ("--set lora.lora_alfa=1", "In lora: unknown key 'lora_alfa'. Did you mean lora_alpha?"),
        ("--set grpo.max_prompt_length=512", "In grpo: unknown key 'max_prompt_length'. TRL removed it."),
        ("--set grpo.chat_template_kwargs={}", "Put it at the top of the recipe"),
        ("--set lora=", "--set lora has no value, which is ambiguous. Write `lora={}`"),
        ("--set grpo.beta=high", "beta is 'high'"),
        ("--set grpo.loss_type=dapoo", "In grpo: loss_type cannot be 'dapoo'. Did you mean dapo?"),
        (
            "--set warm_start.sft.packing_strategy=tight",
            "packing_strategy cannot be 'tight'. Use one of: bfd",
        ),
        ("--set grpo.max_steps=-1", "max_steps must be at least 1"),
        ("--set grpo.max_steps=0 --set warm_start=null", "nothing to train"),
        ("--set adaptive=true", "two difficulties or more"),
        ("--set warm_start.tools=2 --set warm_start.careless=1", "careless cannot be combined"),
        ("--set warm_start.file=a.jsonl --set warm_start.tools=2", "a file is taken as it is"),
        ("--set warm_start=missing.jsonl", "missing.jsonl"),
        ("--set dataset=a.jsonl --dataset-size 4", "dataset fixes GRPO's episodes"),
        ("--set grpo.shuffle_dataset=true", "shuffle_dataset cannot be set"),
        ("--set warm_start.sft.assistant_only_loss=false", "would learn to write tool results"),
        ("--set lora.target_modules=[nothing]", "In lora: Target modules"),
        ("--set grpo.report_to=nowhere", "nowhere is not supported"),
        ("--set grpo.beta", "--set takes KEY=VALUE"),
        ("--set grpo.beta=[", "--set grpo.beta, line 1: not valid YAML"),
        (
            "--num-generations 3",
            "divisible by `num_generations` (3). That batch is per_device_train_batch_size",
        ),
        ("--max-completion-length 5", "grpo.max_completion_length is 5, but a reference episode takes"),
        ("--set max_turn_tokens=2", "A reply is capped at 2 tokens, but a reference call takes"),
        ("--set grpo.max_tool_calling_iterations=1", "but a reference episode makes 2 calls"),
        ("--set tools=[find_parcel]", "cannot solve collect at medium. Add: open_locker."),
        ("--set tools=[find_parcle]", "Did you mean find_parcel?"),
        ("--task colect", "Unknown task 'colect'"),
        ("--env nowhere", "Unknown simulator 'nowhere'"),
        ("--difficulty brutal", "Unknown difficulty 'brutal'"),
        ("--set eval.difficulty=brutal", "Unknown difficulty 'brutal'"),
        ("--model ./no/such/folder", "Cannot load the model"),
        pytest.param("--use-vllm", "grpo.use_vllm needs a CUDA GPU", marks=without_gpu),
        pytest.param("--set grpo.use_vllm=y", "grpo.use_vllm needs a CUDA GPU", marks=without_gpu),
        pytest.param("--unsloth --model a/b --set lora.r=4", "unsloth needs a CUDA GPU", marks=without_gpu),
        pytest.param(
            "--set load_in_4bit=true --set lora.r=4", "load_in_4bit needs a CUDA GPU", marks=without_gpu
        ),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_the_folder_free(refusal, tmp_path, flags, message):
    assert message in refusal(*flags.split())
    assert list(tmp_path.glob("run/[!.]*")) == []


def test_a_reference_solution_that_fails_is_not_imitated(refusal, monkeypatch):
    monkeypatch.setattr(Collect, "solve", lambda self, given: (action for action in [OpenLocker(number=1)]))
    assert "The reference solution of collect fails at medium" in refusal("--set", "warm_start.episodes=4")


def test_a_missing_extra_names_its_install_command(refusal, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setitem(sys.modules, "vllm", None)
    assert 'pip install ".[vllm]"' in refusal("--use-vllm")


@pytest.mark.parametrize("missing", ["ruamel.yaml", "torch"])
def test_without_the_train_extra_the_command_says_how_to_install_it(tmp_path, missing):
    code = f"import sys; sys.modules['{missing}'] = None; from tool_envs.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "train", "--out", tmp_path / "run"]
    done = subprocess.run(command, capture_output=True, text=True, env=child_environment())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert 'pip install ".[train]"' in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="reads the settings of GNU's OpenMP")
def test_pytorchs_threads_do_not_spin_while_they_wait(tmp_path):
    environment = child_environment() | {"OMP_DISPLAY_ENV": "verbose"}
    environment.pop("OMP_WAIT_POLICY", None)
    command = [sys.executable, ROOT / "train" / "launch.py", "--use-vllm", "--out", tmp_path / "run"]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert "GOMP_SPINCOUNT = '0'" in done.stderr


def test_sharded_weights_are_refused(refusal, monkeypatch):
    monkeypatch.setenv("ACCELERATE_DEEPSPEED_ZERO_STAGE", "3")
    assert "Use DeepSpeed's stage 2" in refusal()


def test_a_model_whose_context_is_too_short_is_refused(refusal, tmp_path):
    for part in tiny.build([demo["messages"] for demo in demonstrations(BRIEF["env"], 8)]):
        part.save_pretrained(tmp_path / "model")
    config = tmp_path / "model" / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"max_position_embeddings": 20}))
    with pytest.raises(UsageError, match="reads 20 tokens at most"):
        train(recipe(model=str(tmp_path / "model")), tmp_path / "run")


@pytest.mark.parametrize("flags", [[], ["--resume"]])
def test_a_folder_with_other_files_is_left_alone(refusal, tmp_path, flags):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "thesis.txt").write_text("mine")
    assert "is not empty" in refusal(*flags)
    assert contents(tmp_path / "run") == {tmp_path / "run" / "thesis.txt": b"mine"}


@pytest.mark.parametrize("out", ["given.yaml", "given.yaml/run"])
def test_a_folder_that_cannot_be_made_is_named(refusal, tmp_path, out):
    assert f"{tmp_path / out}: Not a directory" in refusal(out=out)


def test_a_tilde_in_the_folders_name_is_the_home_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    write_recipe(tmp_path)
    assert main(["train", "~/given.yaml", "--out=~"]) == 2
    assert f"{tmp_path} is not empty" in capsys.readouterr().err
    with pytest.raises(UsageError, match=f"{tmp_path} is not empty"):
        train(recipe(), "~")


def test_two_runs_cannot_share_a_folder(refusal, tmp_path):
    (tmp_path / "run").mkdir()
    with locked(tmp_path / "run", "run"):
        assert "Another run is writing" in refusal("--resume")
