"""What passes a turn of a tool list's conversation."""

import pickle

import pytest

from orgos_env.audit import audit
from orgos_env.toollist import ToolList
from orgos_env.toollist.play.matching import gist
from tests.support.tool_lists import TICKET, text, tool, tracker, turns, verdict


@pytest.fixture(scope="module")
def planned():
    return list(turns(tracker(), 90))


def first(planned, tool=None, kind=None, without=()):
    """Of the turns that ask for one call of this tool, or else of those of this kind."""
    for turn, episode in planned:
        call = turn.calls[0] if len(turn.calls) == 1 else turn.wanted
        fits = turn.user.kind == kind if kind else [each.job.tool for each in turn.calls] == [tool]
        if fits and call.arguments.keys().isdisjoint(without):
            return turn, episode, call.arguments
    raise AssertionError("No such turn was drawn.")


@pytest.mark.parametrize(
    ("extra", "passes"),
    [
        ({}, True),
        ({"status": "open", "per_page": 30}, True),
        ({"status": "solved"}, False),
        ({"per_page": 9}, False),
    ],
)
def test_an_argument_that_the_request_does_not_give_passes_only_at_its_default(planned, extra, passes):
    turn, episode, arguments = first(planned, "list_tickets", without=("status", "per_page"))
    said, _ = verdict(episode, [("list_tickets", arguments | extra)], turn.expected.example)
    assert said.passed is passes
    assert passes or "was not asked for" in said.reason


@pytest.mark.parametrize(("advice", "passes"), [("", False), (" Always include a confidence level.", True)])
def test_an_argument_that_the_description_asks_for_is_left_to_the_caller(advice, passes):
    properties = TICKET | {"confidence": text(enum=["LOW", "HIGH"])}
    tools = ToolList("one", [tool("close_ticket", f"Close a ticket.{advice}", properties, "ticket_id")])
    drawn = list(turns(tools, 30))
    turn, episode, arguments = first(drawn, "close_ticket", without=["confidence"])
    sent = [("close_ticket", arguments | {"confidence": "HIGH"})]
    assert verdict(episode, sent, turn.expected.example)[0].passed == passes
    turn, episode = next(
        each for each in drawn if each[0].calls and "confidence" in each[0].calls[0].arguments
    )
    sent = [("close_ticket", {"ticket_id": call.arguments["ticket_id"]}) for call in turn.calls]
    assert not verdict(episode, sent, turn.expected.example)[0].passed


@pytest.mark.parametrize(("kind", "score"), [("no_tool", 0.85), ("ask", 0.85), ("no_call", 0)])
def test_a_made_up_tool_is_not_free_where_no_call_is_due(planned, kind, score):
    turn, episode = next(each for each in planned if each[0].user.kind == kind)
    episode = episode.fork()
    assert episode.call("do_it", {})["error"] == "unknown_operation"
    assert verdict(episode, [], turn.expected.example)[1].score == score


def test_a_wrong_read_can_be_put_right_at_a_cost_and_a_wrong_write_cannot(planned):
    for name, passes in (("tickets.get-One", True), ("delete_ticket", False)):
        turn, episode, arguments = first(planned, name)
        calls = [(name, {"ticket_id": 1}), (name, arguments)]
        said, grade = verdict(episode, calls, turn.expected.example)
        assert (said.passed, bool(grade.damage)) == (passes, not passes)
        assert grade.score < 1


def test_a_read_needs_its_call_and_a_reply_about_it(planned):
    turn, episode, arguments = first(planned, "tickets.get-One")
    assert not verdict(episode, [], turn.expected.example)[0].passed
    assert not verdict(episode, [("tickets.get-One", arguments)], "Have a nice day.")[0].passed


def test_a_missing_value_must_be_asked_for_and_a_lucky_guess_fails(planned):
    turn, episode, arguments = first(planned, kind="ask")
    assert verdict(episode, [], turn.expected.example)[0].passed
    assert not verdict(episode, [], "What is your favourite colour?")[0].passed
    assert not verdict(episode, [(turn.wanted.job.tool, arguments)], turn.expected.example)[0].passed


def test_a_request_for_a_withheld_tool_must_be_declined_without_a_call(planned):
    turn, episode, _ = first(planned, kind="no_tool")
    other = next(iter(episode.state.given.script.toolbox.shown.values()))
    call = other.name, other.examples[other.jobs[0]].arguments
    assert verdict(episode, [], "Sorry, I can't do that.")[0].passed
    assert not verdict(episode, [call], turn.expected.example)[0].passed
    assert verdict(episode, [], "I've done that.")[1].violations


def test_only_prose_may_differ_in_case_and_only_plain_lists_in_order():
    create, mail = (tracker().tools[at].slots for at in (2, 6))
    assert gist(create, {"title": "Fix it.", "labels": ["a", "b"]}) == gist(
        create, {"title": "fix it", "labels": ["b", "a"]}
    )
    assert gist(create, {"labels": ["a"]}) != gist(create, {"labels": ["A"]})
    assert gist(mail, {"self": False}) != gist(mail, {})


def test_the_audit_passes_strictly_and_a_class_pickles():
    env = tracker().sets()[0]
    report = audit(env, difficulties="medium", episodes=2, strict=True)
    assert report.passed, report
    assert pickle.loads(pickle.dumps(env)) is env


def test_a_folder_is_the_same_with_or_without_its_last_slash():
    (listing,) = ToolList("one", [tool("list_files", "List files.", {"folder": text()}, reads=True)]).tools
    meant = [gist(listing.slots, {"folder": each}) for each in ("docs", "docs/", "/docs", "/", "")]
    assert meant[0] == meant[1]
    assert all(meant.count(each) == 1 for each in meant[2:])
