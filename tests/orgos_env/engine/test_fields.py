import pytest

from orgos_env.enterprise import jira
from tests.support.offices import start, subject, world


def set_urgency(episode, **arguments):
    return episode.call("set_urgency", {"ticket_number": subject(episode)[0], **arguments})


@pytest.mark.parametrize(
    "arguments",
    [
        {"fields": {"urgency": "P1"}, "urgency": "P2"},
        {"fields": '{"urgency": "P1"}', "Urgency": "P2"},
        {"fields": {"urgency": "P1", "URGENCY": "P2"}},
    ],
)
def test_a_field_given_twice_with_different_values_is_refused_with_both(arguments):
    episode = start("ticket_triage")
    result = set_urgency(episode, **arguments)
    assert result["error"] == "invalid_arguments"
    assert all(word in result["message"] for word in ("'urgency'", "'P1'", "'P2'"))
    assert not world(episode).journal


def test_the_same_value_twice_is_one():
    assert set_urgency(start("ticket_triage"), fields={"urgency": "P1"}, urgency="p1")["urgency"] == "P1"


@pytest.mark.parametrize("word", ["None", "null", ""])
def test_an_optional_field_may_be_left_out_with_a_word(word):
    write = jira.CreateIssue(title="Bug", fields={"priority": "P1", "assignee": word})
    assert start("bug_fix").step(write)["assignee"] == ""
