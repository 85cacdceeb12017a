import pytest

from orgos_env.toollist import ToolList, ToolListError
from orgos_env.toollist.drafts import RequestDraft
from tests.support.tool_lists import episodes, text, tool, tracker

SIDE = """
leave_out = ["sendMail"]
values.ticket_id = [41, 42, 43]

[tools."tickets.get-One"]
wordings = ["What's up with #{ticket_id}?", "What's up with that ticket?"]
results = [{ title = "Printer jam", age_days = 3 }]

[tools.sprint]
wordings = [{ say = "Kick off '{name}'", given = { action = "create" } }]
"""


def test_its_values_wordings_and_results_are_used_and_its_tools_left_out():
    tools = tracker(SIDE)
    turns = [turn for each in episodes(tools, 80) for turn in each.state.given.script.turns]
    assert tools.left_out == [("sendMail", "The side file leaves it out.")]
    gets = [turn for turn in turns if [call.job.tool for call in turn.calls] == ["tickets.get-One"]]
    assert {turn.calls[0].arguments["ticket_id"] for turn in gets} == {41, 42, 43}
    assert any(f"up with #{turn.calls[0].arguments['ticket_id']}?" in turn.user.message for turn in gets)
    assert all('"Printer jam" (age days 3)' in turn.expected.example for turn in gets)
    assert {turn.user.kind for turn in turns if "up with that ticket" in turn.user.message} == {"ask"}
    assert any('ick off "' in turn.user.message for turn in turns)
    assert tools.whole().simulator.digest != tracker().whole().simulator.digest


def test_it_makes_a_tool_usable_whose_own_words_say_nothing():
    entries = [tool("wetter", "Gibt das Wetter zurück.", {"city": text()}, "city")]
    with pytest.raises(ToolListError, match="Give `does` in the side file"):
        ToolList("one", entries)
    assert ToolList("one", entries, 'tools.wetter.does = "Get the weather in a city"').tools


@pytest.mark.parametrize(
    ("side", "problem"),
    [
        ("leave_out = [", "not valid TOML"),
        ("leaveout = []", "'leaveout': Extra inputs"),
        ('leave_out = ["sendmail"]', "which is no tool. Did you mean sendMail?"),
        ("values.ticket = [1]", "which is no argument"),
        ('values.ticket_id = ["one"]', "does not allow 'one' as 'ticket_id'"),
        ('tools.delete_ticket.wordings = ["Bin {id}"]', "'id' is not one of its open arguments"),
        ('tools.rename_ticket.wordings = ["Rename it"]', "may leave out one required argument"),
        ('tools.sprint.wordings = ["Kick off {name}"]', "in `given` for: action"),
        ("tools.sprint.results = [{error = 1}]", "that of a failed call"),
    ],
)
def test_a_mistake_in_it_is_named(side, problem):
    with pytest.raises(ToolListError, match=problem):
        tracker(side)


@pytest.mark.parametrize(
    ("rewritten", "wording"),
    [
        (
            "ticket 7 needs high priority, call it 'Disk full.'",
            "ticket {ticket_id} needs high priority, call it {title}",
        ),
        ('Ticket 77 is high priority, call it "Disk full"', None),
        ('Ticket 7 is urgent, call it "Disk full"', None),
        ('Ticket 7 is high priority, call it "Disk full" by 5 pm', None),
        ('Use edit_ticket on 7: high, "Disk full"', None),
        ('7 is high priority, so call 7 "Disk full"', None),
        ('{0} 7 is high, call it "Disk full"', None),
    ],
)
def test_a_rewrite_is_kept_only_if_every_value_survives_and_none_is_added(rewritten, wording):
    values = {"ticket_id": "7", "title": '"Disk full"'}
    request = 'Set the title of ticket 7 to "Disk full". The priority should be high.'
    kept = RequestDraft(tracker().tools[4], request, values, ["high"], {"priority": "HIGH"}).wording(
        rewritten
    )
    assert (kept and kept.say) == wording
