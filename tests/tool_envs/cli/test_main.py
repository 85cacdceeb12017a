import doctest
import json
import subprocess
import sys
from importlib import metadata

import pytest

from orgos_env.domains import list_domains
from tool_envs import FACTORIES, tool_schemas
from tool_envs.cli import main, shorthand, terminal

LOCKERS = "tests.support.lockers:LockerTools"


@pytest.mark.parametrize("module", [shorthand, terminal])
def test_the_docstring_examples_hold(module):
    assert doctest.testmod(module) == (0, 1)


def test_no_arguments_show_the_commands(capsys):
    assert main([]) == 0
    assert {"list", "play", "eval", "compare", "audit", "train", "report"} <= set(
        capsys.readouterr().out.split()
    )


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate", "No such command"),
        ("eval", "Missing option '--policy'"),
        ("eval --policy best", "Choose from: reference, idle, random, hf:"),
        ("eval --policy idle --episodes 0", "--episodes"),
        ("eval --policy idle --episodes many", "--episodes"),
        ("eval --policy idle --env chess", "Choose from: "),
        ("eval --policy idle --env no.such:Class", "Is it installed"),
        ("eval --policy idle --env json:Missing", "has no attribute 'Missing'."),
        ("eval --policy idle --task schedule", "It is a task of the simulator workload."),
        ("eval --policy idle --task \x1b[2J", "Unknown task"),
        ("eval --policy idle --difficulty cruel", "Choose from: easy"),
        ("eval --policy idle --seed 99999999999999999999", "The seed must"),
        ("eval --policy idle --protocol xml", "--protocol"),
        ("eval --policy openai:model --base-url http://127.0.0.1:0 --temperature nan", "temperature"),
        ("eval --policy idle --resume", "--resume needs --out"),
        ("eval --policy idle --base-url http://127.0.0.1", "goes with"),
        ("eval --policy openai:model --base-url 127.0.0.1", "must start with http"),
        ("play --task nothing", "Unknown task"),
        ("play --split dev", "Choose from: train"),
        ("compare nothing nothing", "does not exist"),
        ("list --env json:loads", "not a factory"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(command, message, capsys):
    assert main(command.split()) == 2
    out, err = capsys.readouterr()
    (line,) = err.splitlines()
    assert message in line
    assert line.isprintable()
    assert not out


def test_the_version_is_the_distributions(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"{metadata.version('orgos-env')}\n"


def test_list_gives_each_simulators_tasks_and_tools(capsys):
    assert main(["list", "--json"]) == 0
    listing = json.loads(capsys.readouterr().out)
    assert set(listing) == {*FACTORIES, *list_domains()}
    assert {name: listing[name] for name in FACTORIES} == {
        name: {
            "tasks": list(factory.env_class.simulator.tasks),
            "tools": [schema["function"]["name"] for schema in tool_schemas(factory)],
        }
        for name, factory in FACTORIES.items()
    }
    assert main(["list", "--env", LOCKERS]) == 0
    assert "collect_and_leave  Open the right locker, and leave." in capsys.readouterr().out


def test_markup_and_escapes_stay_text(capsys):
    terminal.table(["[red]a[/red]"], [["\x1b]0;title\x07\x9b2J\u202e\ud800 \r é"]])
    assert capsys.readouterr().out.splitlines()[::2] == [
        "[red]a[/red]",
        r"\x1b]0;title\x07\x9b2J\u202e\ud800 é",
    ]


def test_the_base_install_evaluates_and_names_a_missing_extra():
    program = """
import sys
sys.modules.update(dict.fromkeys("torch transformers trl datasets openai matplotlib yaml scipy".split()))
from tool_envs.cli import main
policies = ["reference", "hf:model", "openai:model"]
print([main(["eval", "--policy", policy, "--episodes", "1"]) for policy in policies])
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert run.stdout.endswith("[0, 2, 2]\n")
    assert [line.partition("run: ")[2] for line in run.stderr.splitlines()] == [
        'pip install ".[train]"',
        'pip install ".[openai]"',
    ]
