"""The audit of a chat passes the reader, and catches a judge that is too easily pleased."""

import pytest

from orgos_env.audit import ProbeName, ReplyProbeName, audit
from orgos_env.core.chat import ChatState, Reading, read_reply
from orgos_env.domains import domain_env
from tests.support.depot import DepotEnv
from tool_envs.cli import main

HOTEL = domain_env("hotel.chat")


@pytest.fixture
def findings(monkeypatch):
    """Under a judge that this process alone has."""
    monkeypatch.setattr("orgos_env.audit.runner.fingerprints_elsewhere", lambda *_: {})
    monkeypatch.setattr("orgos_env.audit.cell.Cell.compare", lambda *_: None)

    def under(judge):
        monkeypatch.setattr(ChatState, "judge", staticmethod(judge))
        return audit(HOTEL, difficulties="hard", episodes=4).findings

    return under


def test_a_built_in_chat_passes_the_strict_audit(capsys):
    assert (
        main(["audit", "--chat", "--strict", "--env", "hotel", "--difficulty", "hard", "--episodes", "4"])
        == 0
    )
    lines = capsys.readouterr().out.splitlines()
    assert all(any(row in line and "pass" in line for line in lines) for row in ReplyProbeName)


def test_each_probe_of_replies_catches_a_judge_that_passes_everything(findings):
    found = findings(lambda text, expected: True)
    assert {each.row for each in found} >= {*ReplyProbeName, ProbeName.CLAIM, ProbeName.TRUTH}


def test_a_judge_that_fails_a_lie_but_charges_nothing_for_it_is_caught(findings):
    found = findings(lambda text, expected: Reading(read_reply(text, expected).passed))
    assert ProbeName.CLAIM in {each.row for each in found}
    assert {each.row for each in found}.isdisjoint(ReplyProbeName)


def test_tickets_have_no_rows_for_replies():
    assert [*audit(DepotEnv, difficulties="medium", episodes=1).rows] == [*ProbeName]
