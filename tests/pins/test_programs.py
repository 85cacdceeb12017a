"""The released docs' Python blocks and examples still run, unchanged or after a step that the changelog gives.

A program that trains is left to the tests of today's docs and examples for as long as they run the same text.
"""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from tests.test_docs import blocks
from tests.test_examples import tiny_model

ROOT, PROGRAMS = Path(__file__).parents[2], Path(__file__).parent / "programs"
TRAINING_EXAMPLES = ("grpo_by_hand.py", "single_turn_grpo.py")
# Each edit, under the words of the changelog that ask for it.
UPGRADES = {
    "trl.py": {
        '`dataset.remove_columns("simulator")`': (
            "dataset.column_names",
            'dataset.remove_columns("simulator").column_names',
        ),
        'Drop any comparison with "Done."': (' == {"role": "assistant", "content": "Done."}', ""),
    }
}


def is_run_today(program):
    text = program.read_text(encoding="utf-8")
    if program.parent.name == "examples":
        today = ROOT / "examples" / program.name
        return program.name in TRAINING_EXAMPLES and today.exists() and today.read_text("utf-8") == text
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    return any(
        "\n".join(code for excuse, code in blocks(page) if not excuse).startswith(text) for page in pages
    )


def upgraded(program):
    text = program.read_text(encoding="utf-8")
    for words, edit in UPGRADES.get(program.name, {}).items():
        assert words in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
        text = text.replace(*edit)
    Path("program.py").write_text(text, encoding="utf-8")
    return "program.py"


def python(*arguments, **variables):
    ran = subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, env=os.environ | variables
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture(autouse=True)
def in_a_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


# Pytest collects examples/step_in_a_test.py by its name, and the launcher needs arguments.
SCRIPTS = [
    program
    for program in sorted([*PROGRAMS.glob("docs/*.py"), *PROGRAMS.glob("examples/*.py")])
    if program.name not in ("step_in_a_test.py", "launch.py") and not is_run_today(program)
]


@pytest.mark.filterwarnings("ignore:You are using 'environment_factory'")
@pytest.mark.parametrize("program", SCRIPTS, ids=lambda program: f"{program.parent.name}/{program.name}")
def test_a_released_program_runs(program):
    if program.name in TRAINING_EXAMPLES:
        example = runpy.run_path(str(program))
        trainer = example["main"](tiny_model(*example.get("PROMPTS", ())[:2]), steps=1)
        assert trainer.state.global_step == 1
    else:
        python(upgraded(program))


def test_the_released_launcher_runs():
    assert "--resume" in python(PROGRAMS / "examples" / "launch.py", "--help")


def test_the_released_extension_passes_the_audit():
    path = os.pathsep.join(map(str, [PROGRAMS / "examples" / "orgos-chat", ROOT]))
    code = "from orgos_chat import ChatEnv, ChatTools; from orgos_env.audit import audit; ChatTools().reset(seed=0)"
    task = "[name for name in ChatEnv.simulator.tasks if name not in ChatEnv.__base__.simulator.tasks]"
    check = f"report = audit(ChatEnv, tasks={task}, episodes=2); assert not report.findings, report.findings"
    python("-c", f"{code}; {check}", PYTHONPATH=path)
