"""The files under train/, and the default recipe."""

import html
import json
import socket
import subprocess
import sys

import nbformat
import pytest
from accelerate.commands.config.config_args import load_config_from_file

from tests.support.slope import SLOPE
from tests.support.training import BRIEF, ROOT, child_environment, lines, logged, write_recipe
from tool_envs.training import load_recipe, pipeline
from tool_envs.training.folder import RunFolder
from tool_envs.training.recipe import DEFAULT_RECIPE

TRAIN = ROOT / "train"


@pytest.mark.parametrize(
    "path", [DEFAULT_RECIPE, *sorted(TRAIN.glob("recipes/*"))], ids=lambda path: path.name
)
def test_a_shipped_recipe_builds_its_configs_and_its_episodes(path, tmp_path):
    recipe = load_recipe(path)
    if "suite" in recipe.env:  # Finding out what a hundred domains offer would take a minute.
        env = [name.replace("suite", "hotel") for name in recipe.env]
        recipe = load_recipe(path, {"env": env, "eval.env": env})
    episodes = pipeline.check(recipe, RunFolder(tmp_path, None, print))
    simulators = {name.partition(".")[0] for name in episodes.prompts(40)["environment"]}
    assert simulators == {name.partition(".")[0] for name in recipe.env}


def test_trial_audits_recipe_has_the_published_mix():
    (stage,) = load_recipe(TRAIN / "recipes" / "trial_audit.yaml").curriculum
    assert stage.difficulty == {"easy": 0.4, "medium": 0.35, "hard": 0.25}


@pytest.mark.parametrize("path", sorted(TRAIN.glob("accelerate/*")), ids=lambda path: path.name)
def test_accelerate_reads_a_shipped_config(path):
    config = load_config_from_file(str(path))
    assert config.num_processes > 1
    assert config.num_processes % config.num_machines == 0


def test_the_notebook_runs_and_shows_the_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook = nbformat.read(TRAIN / "notebook.ipynb", as_version=4)
    nbformat.validate(notebook)
    names = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
        if "parameters" in cell.metadata.get("tags", ()):
            names["overrides"] = {"warm_start.episodes": 16, "grpo.max_steps": 1, "eval.episodes": 2}
    shown = eval(notebook.cells[-1].source.splitlines()[-1], names)._repr_html_()
    assert list(names["summary"].stages) == ["baseline", "warm_start", "trained"]
    assert (tmp_path / names["out"] / "report.html").read_text(encoding="utf-8") in html.unescape(shown)


def test_two_processes_write_one_consistent_folder(tmp_path):
    given = write_recipe(
        tmp_path,
        env=SLOPE,
        curriculum=[{"difficulty": ["easy", "medium", "hard"]}],
        adaptive=True,
        warm_start={"episodes": 32, "stop_at_loss": 0.01, "sft": {"eval_steps": 1}},
        # A group is larger than one process's batch, so it spans both.
        grpo=BRIEF["grpo"] | {"max_steps": 6, "num_generations": 8, "save_steps": 4},
        eval={"episodes": 5, "every": 4},
    )
    out = tmp_path / "run"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        *(
            sys.executable,
            "-m",
            "accelerate.commands.launch",
            "--config_file",
            TRAIN / "accelerate/data_parallel.yaml",
        ),
        *("--main_process_ip", "127.0.0.1", "--main_process_port", str(port)),
        *(TRAIN / "launch.py", given, "--out", out),
    ]
    done = subprocess.run(command, capture_output=True, text=True, env=child_environment(), timeout=600)
    assert done.returncode == 0, done.stderr

    metrics, rollouts = lines(out / "metrics.jsonl"), lines(out / "rollouts.jsonl")
    assert [(line["iteration"], line["n_total"]) for line in metrics] == [(step, 8) for step in range(1, 7)]
    assert [line["iteration"] for line in rollouts] == sorted([*range(1, 7)] * 2)
    # At medium only the first process succeeds. Alone it would move up, and the second would move down.
    level = 0
    for line, best, worst in zip(metrics, rollouts[::2], rollouts[1::2], strict=True):
        assert (best["seed"], best["difficulty"]) == (worst["seed"], worst["difficulty"])
        level += (1 - level) * {"easy": 0.25, "medium": 0.5}[best["difficulty"]]
        assert line["levels"] == {"slope/collect": pytest.approx(level, abs=1e-4)}
    assert [line["difficulty"] for line in rollouts].count("medium") >= 4
    for stage in ("baseline", "warm_start", "step_4", "trained"):
        seeds = [line["seed"] for line in lines(out / "eval" / stage / "episodes.jsonl")]
        assert len(seeds) == len(set(seeds)) == 5
    assert [len(logged(out, tag)) for tag in ("TRAIN_CONFIG", "EVAL", "TRAIN_SUMMARY")] == [1, 4, 1]
    assert json.loads((out / "summary.json").read_text())["hardware"].startswith("2 x ")
    assert done.stdout.count("Report:") == 1
    assert (out / "report.html").exists()
