import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from orgos_env import reference_actions
from orgos_env.core import Episode
from tests.support.lockers import LockerEnv
from tool_envs import FACTORIES
from tool_envs.cli import main
from tool_envs.cli.shorthand import completions, read_arguments

ORGOS = Path(sys.executable).with_name("orgos")
LOCKERS = ["--env", "tests.support.lockers:LockerEnv", "--task", "collect"]


def room():
    return Episode(LockerEnv.simulator, LockerEnv.simulator.key(0, "collect"))


@pytest.fixture
def play(monkeypatch, capsys):
    def run(lines, *options):
        data = lines if isinstance(lines, bytes) else "\n".join(lines).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert main(["play", *(options or LOCKERS)]) == 0
        return capsys.readouterr().out

    return run


FORMS = {
    "json": lambda name, arguments: json.dumps({"operation": name, "args": arguments}),
    "name and json": lambda name, arguments: f"{name} {json.dumps(arguments)}",
    "pairs": lambda name, arguments: " ".join(
        [name, *(f"{k}={json.dumps(v)}" for k, v in arguments.items())]
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", FACTORIES)
def test_the_reference_typed_in_scores_1_with_each_goal_shown(name, form, play):
    env = FACTORIES[name].env_class()
    observation, _ = env.reset(seed=3)
    calls = [FORMS[form](action.operation, action.arguments()) for action in reference_actions(env)]
    printed = play(calls, "--env", name, "--seed", "3")
    assert printed.startswith(observation.briefing.strip())
    assert "Score: 1.000 (success)" in printed
    assert all(f"[x] {goal}" in printed for goal in env.grade.goals)


def test_help_blank_lines_and_slips_of_typing_cost_no_step(play):
    free = ["help", "HELP Find_Parcel", "help find_parcl", "", "open_locker 5"] * 6
    printed = play([*free, f"open_locker number={room().state.locker}"])
    assert "open_locker(force?, number): Open a locker." in printed
    assert "Who the parcel is for." in printed
    assert "Did you mean find_parcel?" in printed
    assert "Score: 1.000" in printed


def test_a_bad_call_costs_a_step_and_the_limit_ends_the_episode(play):
    printed = play(['{"operation": ', "dance", "open_locker number=x"] * 2 + ["help"])
    assert "at the step limit" in printed
    assert "Errors: invalid_json x2; unknown_operation x2; invalid_arguments x2" in printed
    assert "> help" not in printed


@pytest.mark.parametrize("last", [[], ["finish"], ["leave"]])
def test_no_grade_shows_the_same_results_and_nothing_of_the_grade(last, play):
    calls = ["find_parcel name=me", "open_locker number=99", *last]
    graded, blind = play(calls), play(calls, *LOCKERS, "--no-grade")
    assert blind == graded.partition("\nScore: ")[0]
    assert '{"opened":99}' in blind
    assert "Damage: locker 99" in graded


def test_a_byte_order_mark_crlf_and_stray_bytes_are_read(play):
    printed = play(b'\xef\xbb\xbf{"operation": "open_locker", "number": 99}\r\n\xff\x1b[2J\r\nleave\r\n')
    assert '{"opened":99}' in printed
    assert '{"left":true}' in printed
    assert "\x1b" not in printed


WORDS = st.sampled_from(
    ["help", "find_parcel", " ", "name=", "labels.", "labels=", '"', "'", "{", "}", "\x1b"]
)


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.lists(WORDS | st.text(max_size=2), max_size=6).map("".join), max_size=5))
def test_any_lines_end_in_a_grade(play, lines):
    assert "Score: 0.000" in play(lines)


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("", {}),
        ("query=O'Neil and Sons  limit=5", {"query": "O'Neil and Sons", "limit": "5"}),
        ("a='it's x=1' b=", {"a": "it's x=1", "b": ""}),
        ('fields={"a": "b c"} fields.d=e', {"fields": {"a": "b c", "d": "e"}}),
    ],
)
def test_pairs_are_read(text, arguments):
    assert read_arguments(text) == arguments


@pytest.mark.parametrize("text", ["ZD-1", 'a="open', "a=1 a=2", "a=1 a.b=2", "a=" + '{"a":' * 5000])
def test_broken_pairs_are_named(text):
    with pytest.raises(ValueError, match=r"Expected name=value|not complete JSON|given twice"):
        read_arguments(text)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("fi", ["find_parcel ", "finish "]),
        ("help o", ["open_locker"]),
        ("find_parcel name=x ", ["labels=", "size="]),
        ("find_parcel size=L", ["size=large "]),
        ("nothing ", []),
        ("find_parcel nothing=", []),
    ],
)
def test_completion(line, expected):
    assert completions(room(), line) == expected


def test_completion_offers_only_ids_that_were_seen():
    simulator = FACTORIES["orgos"].env_class.simulator
    episode = Episode(simulator, simulator.key(0, "ticket_triage"))
    episode.call("list_tickets", {"limit": 2})
    offered = [each.partition("=")[2].strip() for each in completions(episode, "get_ticket ticket_number=ZD")]
    assert len(offered) == 2
    assert all(ticket in episode.render() for ticket in offered)


def test_a_program_gets_each_answer_before_it_sends_the_next_line(pytestconfig):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([ORGOS, "play", *LOCKERS], cwd=pytestconfig.rootpath, **pipes) as process:
        print("find_parcel name=me", file=process.stdin)
        found = json.loads(next(line for line in process.stdout if line.startswith("{")))
        print(f"open_locker number={found['locker']}", file=process.stdin)
        process.stdin.close()
        assert "Score: 1.000" in process.stdout.read()


def test_tab_completes_in_a_terminal(pytestconfig):
    pytest.importorskip("readline")
    keyboard, terminal = pytest.importorskip("pty").openpty()
    streams = {"stdin": terminal, "stdout": terminal, "env": os.environ | {"TERM": "dumb"}}
    with subprocess.Popen([ORGOS, "play", *LOCKERS], cwd=pytestconfig.rootpath, **streams):
        os.close(terminal)

        def read_until(text):
            shown = ""
            while text not in shown:
                shown += os.read(keyboard, 4096).decode()
            return shown

        read_until("[6 calls left] > ")
        os.write(keyboard, f"op\tnu\t{room().state.locker}\n".encode())
        read_until("calls left] > ")
        os.write(keyboard, b"finish\n")
        shown = read_until("Breakdown")
    os.close(keyboard)
    assert "Score: 1.000" in shown
