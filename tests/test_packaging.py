"""The built wheel, away from the checkout and without any extra."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = {"orgos_env", "orgos_taskset", "tool_envs"}
EXTRAS = [
    "torch",
    "transformers",
    "trl",
    "peft",
    "datasets",
    "accelerate",
    "matplotlib",
    "openai",
    "yaml",
    "faker",
    "scipy",
    "mcp",
    "inspect_ai",
]
COMMAND = f"""
import sys
sys.modules.update(dict.fromkeys({EXTRAS}))
import tool_envs.cli
assert tool_envs.__file__.startswith(sys.path[1]), tool_envs.__file__
sys.exit(tool_envs.cli.main())
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    return folder / "site"


def orgos(site, *arguments):
    env = os.environ | {"PYTHONPATH": str(site)}
    command = [sys.executable, "-c", COMMAND, *arguments]
    return subprocess.run(command, cwd=site.parent, env=env, capture_output=True, text=True)


def test_the_wheel_holds_its_packages_whole_and_nothing_else(site):
    def files(root):
        paths = (path for package in PACKAGES for path in (root / package).rglob("*"))
        return {path.relative_to(root) for path in paths if path.is_file() and path.suffix != ".pyc"}

    assert files(site) == files(ROOT)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == PACKAGES


def test_evaluation_and_its_report_need_no_extra(site):
    ran = orgos(site, "eval", "--policy", "reference", "--episodes", "1", "--out", "evaluation")
    assert ran.returncode == 0, ran.stderr
    assert json.loads((site.parent / "evaluation" / "summary.json").read_text())["mean_score"] == 1
    assert orgos(site, "report", "evaluation").returncode == 0


def test_training_without_its_extra_names_the_install_command(site):
    ran = orgos(site, "train", "--out", "run")
    [line] = ran.stderr.splitlines()
    assert ran.returncode == 2
    assert "[train]" in line


def test_serving_mcp_without_its_extra_names_the_install_command(site):
    ran = orgos(site, "mcp", "--out", "served")
    assert (ran.returncode, ran.stdout) == (2, "")
    assert "[mcp]" in ran.stderr
