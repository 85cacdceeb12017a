"""`orgos audit` prints a table, and its exit status says whether it found anything."""

import json

import pytest

from orgos_env.audit import ProbeName
from tests.support.depot import ForgivingEnv
from tool_envs import FACTORIES
from tool_envs.cli import main

DEPOT = ["audit", "--env", "tests.support.depot:DepotEnv"]


def test_a_sound_class_gets_a_pass_in_each_row(capsys):
    assert main([*DEPOT, "--episodes", "2", "--seed", "5", "--verbose"]) == 0
    out = capsys.readouterr().out
    statuses = [line.split()[-1] for line in out.splitlines()[2 : 2 + len(ProbeName)]]
    assert statuses == [
        "n/a" if row in (ProbeName.CLAIM, ProbeName.TRUTH, ProbeName.TOOLS) else "pass" for row in ProbeName
    ]
    assert "random calls: mean score" in out
    assert "No findings on seeds 5 to 6 of the train split." in out


def test_a_finding_exits_1_and_prints_calls_that_reproduce_it(capsys):
    arguments = ["--env", "tests.support.depot:ForgivingEnv", "--difficulty", "medium", "--episodes", "2"]
    assert main(["audit", *arguments]) == 1
    out = capsys.readouterr().out
    assert "FAIL in 1 of 1" in out
    heading, *calls, others = next(
        part for part in out.split("\n\n") if part.startswith(ProbeName.DAMAGE)
    ).splitlines()
    assert "seed 0" in heading
    assert others == "Also on seeds: 1"
    env = ForgivingEnv()
    env.reset(seed=0)
    for call in calls:
        env.step(json.loads(call))
    assert env.grade.success
    assert len(env.episode.state.shipped) == 3


def test_the_last_lines_agree_with_the_exit_status_when_a_probe_was_not_tried(capsys):
    arguments = [
        "audit",
        "--env",
        "tests.support.lockers:LockerEnv",
        "--difficulty",
        "easy",
        "--episodes",
        "2",
    ]
    assert main(arguments) == 0
    out = capsys.readouterr().out
    assert ["break", "a", "rule", "not", "tried"] in [line.split() for line in out.splitlines()]
    assert "No findings" in out
    assert main([*arguments, "--strict"]) == 1
    out = capsys.readouterr().out
    assert "No findings" not in out
    assert "The strict audit is not passed on seeds 0 to 1" in out
    assert "- break a rule: Give ways to break one" in out


@pytest.mark.parametrize("seed", [0, 2**63 - 1])
def test_one_episode_is_enough_to_try_every_probe(capsys, seed):
    assert main([*DEPOT, "--episodes", "1", "--seed", str(seed), "--strict"]) == 0
    assert capsys.readouterr().out.endswith(f"No findings on seed {seed} of the train split.\n")


def test_a_task_picks_its_simulator(capsys):
    assert (
        main(["audit", "--task", "oversight", "--task", "A", "--difficulty", "easy", "--episodes", "1"]) == 0
    )
    assert capsys.readouterr().out.splitlines()[0].split() == ["probe", "orgos", "trial_audit"]


def test_every_simulator_is_audited_by_default(capsys):
    assert main(["audit", "--difficulty", "easy", "--episodes", "1"]) == 0
    assert capsys.readouterr().out.splitlines()[0].split() == ["probe", *FACTORIES]


@pytest.mark.parametrize(
    "mistake",
    [
        ["--task", "nap"],
        ["--difficulty", "easy"],
        ["--split", "dev"],
        ["--episodes", "0"],
        ["--seed", str(2**63)],
    ],
)
def test_a_mistake_gets_one_line(capsys, mistake):
    assert main([*DEPOT, *mistake]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
