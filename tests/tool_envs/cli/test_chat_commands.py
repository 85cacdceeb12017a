"""`--chat` on the command line."""

import io
import json
import re
import sys

import pytest

from orgos_env import Say
from orgos_env.core import Episode
from tool_envs import factory
from tool_envs.cli import main

SIMULATOR = factory("hotel.chat").env_class.simulator
KEY = SIMULATOR.key(7, difficulty="hard")
EPISODE = ("--chat", "--env", "hotel", "--seed", 7, "--difficulty", "hard")


@pytest.fixture
def orgos(monkeypatch, capsys):
    def run(*arguments, lines=(), status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(lines)))
        assert main(list(map(str, arguments))) == status
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    "reply",
    [
        lambda text: " ".join(text.split()),
        lambda text: "say " + text.replace("\n", r"\n"),
        lambda text: json.dumps({"operation": "say", "args": {"text": text}}),
    ],
)
def test_the_reference_plays_a_conversation_line_by_line(orgos, reply):
    episode = Episode(SIMULATOR, KEY)
    actions = [step.action for step in episode.play(episode.reference()).trace]
    lines = [
        reply(each.text) if isinstance(each, Say) else f"{each.operation} {json.dumps(each.arguments())}"
        for each in actions
    ]
    output = orgos("play", *EPISODE, lines=lines)
    assert output.startswith(episode.chat.system_prompt)
    assert re.findall("^User: (.*)", output, re.M) == [
        turn.message.splitlines()[0] for turn in episode.chat.turns
    ]
    assert "Score: 1.000 (success)" in output


@pytest.mark.parametrize(
    ("line", "is_reply"),
    [
        ("Help is on its way.", True),
        ("Finish your coffee.", True),
        ("Sorry", True),
        ("help", False),
        ("get_bookng id=7", False),
        ('{"operation": "get_bookng"}', False),
    ],
)
def test_plain_words_are_a_reply_and_a_mistyped_call_is_not(orgos, line, is_reply):
    output = orgos("play", "--chat", "--env", "hotel", "--difficulty", "direct", lines=[line])
    assert ("There is no reply." not in output) == is_reply


def test_blind_play_shows_no_kind_and_no_verdict(orgos):
    assert "turn 1" not in orgos("play", *EPISODE, "--no-grade", lines=["I have done it."])


def test_eval_and_compare_break_results_down_by_kind_of_turn(orgos, tmp_path):
    for policy in ("idle", "reference"):
        output = orgos("eval", *EPISODE, "--episodes", 4, "--policy", policy, "--out", tmp_path / policy)
    assert re.search(r"^act +\d+ +1\.000 \[.*\] +1\.000 \[", output, re.M)
    assert "by tag" not in output
    output = orgos("compare", tmp_path / "idle", tmp_path / "reference")
    assert re.search(r"^whole conversation +4 +0\.000 +1\.000 +\+1\.000 \[", output, re.M)


def test_check_prints_each_turn_with_its_kind(orgos):
    output = orgos("check", "hotel", "--chat", "--episodes", 0)
    assert "--task conversation --difficulty hard --seed 0 --chat" in output
    assert "\n  [act] " in output


def test_chat_takes_the_suite_unless_a_simulator_is_named(orgos):
    assert re.match(r"The seed picked \w+\.chat", orgos("play", "--chat"))
    assert "orgos has no chat" in orgos("play", "--chat", "--env", "orgos", status=2)


def test_list_names_the_chats(orgos):
    listed = json.loads(orgos("list", "--env", "hotel", "--chat", "--json"))
    assert listed["hotel.chat"]["tasks"] == ["conversation"]


@pytest.mark.parametrize("chat", [["--chat"], ["--env", "hotel.chat"]])
def test_mcp_refuses_a_chat(tmp_path, capfd, chat):
    assert main(["mcp", "--out", str(tmp_path / "out"), *chat]) == 2
    assert "MCP carries no text" in capfd.readouterr().err
    assert not (tmp_path / "out").exists()
