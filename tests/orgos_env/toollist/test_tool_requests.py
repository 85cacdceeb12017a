"""What the user of a tool list writes."""

import re
from collections import Counter
from itertools import pairwise

import jsonschema
import pytest

from orgos_env.core import Draw
from orgos_env.toollist import ToolList
from orgos_env.toollist.drawing.calls import DrawnCall
from orgos_env.toollist.meaning.roles import FLAG, OBJECT
from orgos_env.toollist.play.results import texts_in
from orgos_env.toollist.voice.manner import Manner
from orgos_env.toollist.voice.sentence import Sentence
from orgos_env.toollist.voice.speech import spoken
from tests.support.tool_lists import TICKET, TRACKER, episodes, text, tool, tracker, turns

SCHEMAS = {each["name"]: each["inputSchema"] for each in TRACKER}
NUMBER = {"type": "integer"}


@pytest.fixture(scope="module")
def scripts():
    return [episode.state.given.script.turns for episode in episodes(tracker(), 100)]


def test_every_tool_and_every_kind_of_turn_comes_up_and_every_call_is_valid(scripts):
    planned = [turn for script in scripts for turn in script]
    assert {turn.user.kind for turn in planned} == {"act", "answer", "ask", "no_tool", "no_call"}
    assert {call.job.tool for turn in planned for call in turn.calls} == SCHEMAS.keys()
    several = Counter(len({call.job.tool for call in turn.calls}) > 1 for turn in planned if turn.calls[1:])
    assert min(several[True], several[False]) > 10
    for call in (call for turn in planned for call in turn.calls):
        jsonschema.validate(call.arguments, SCHEMAS[call.job.tool], format_checker=jsonschema.FormatChecker())


def bare(slot, value):
    """Each item's words, without the quotes that users type in their own ways."""
    return [spoken(slot, each).strip('"') for each in (value if isinstance(value, list) else [value])]


def test_each_value_was_said_by_the_user_or_shown_in_an_earlier_result(scripts):
    from_results = 0
    for script in scripts:
        said, shown = "", []
        for turn in script:
            said += f" {turn.user.message}"
            for slot, value in (fact for call in turn.calls for fact in call.facts()):
                if slot.role not in (FLAG, OBJECT) and not all(each in said for each in bare(slot, value)):
                    assert str(value) in shown, turn.user.message
                    from_results += 1
            shown += texts_in([*turn.results])
    assert from_results > 3


def test_no_request_shows_a_name_or_repeats_a_description(scripts):
    names = {*SCHEMAS, *(name for schema in SCHEMAS.values() for name in schema["properties"])}
    spellings = [name for name in names if re.search("[_.A-Z]", name)]
    banned = [*spellings, *(each["description"].rstrip(".") for each in TRACKER)]
    messages = [turn.user.message.lower() for script in scripts for turn in script]
    assert [each for each in messages if any(word.lower() in each for word in banned)] == []


@pytest.mark.parametrize(
    ("entry", "arguments", "words"),
    [
        (TRACKER[0], {"project_key": "OPS-7", "status": "solved"}, "the solved tickets in project OPS-7"),
        (TRACKER[3], {"ticket_id": 7, "title": "Hi"}, 'the title of ticket 7 to "Hi"'),
        (TRACKER[4], {"ticket_id": 7, "priority": "LOW"}, "the priority of ticket 7 to low"),
        (
            tool("get_run_logs", "", {"run_id": {"type": "integer"}}, "run_id"),
            {"run_id": 7},
            "the logs for run 7",
        ),
        (
            tool("f", "Gets an artist's albums.", {"id": text()}, "id", reads=True),
            {"id": "x7"},
            "the albums of artist x7",
        ),
        (
            tool(
                "blockers", "List the tasks that block this task.", {"task_id": text()}, "task_id", reads=True
            ),
            {"task_id": "t7"},
            "the tasks that block task t7",
        ),
        (
            tool("mv", "Move or rename a file.", {"source": text(), "to_path": text()}, "to_path"),
            {"to_path": "b.txt"},
            "a file to b.txt",
        ),
        (
            tool("weather", "Current weather for a city", {"city": text()}, "city", reads=True),
            {"city": "Lima"},
            "the current weather for Lima",
        ),
        (
            tool("convert_currency", "", {"amount": NUMBER, "from": text(), "to": text()}, "amount"),
            {"amount": 75, "from": "GBP", "to": "EUR"},
            "75 from GBP to EUR",
        ),
        (
            tool(
                "restart_service",
                "Restart a service.",
                {"service": text(), "wait_seconds": NUMBER},
                "service",
            ),
            {"service": "auth", "wait_seconds": 30},
            "the auth service with a wait of 30 seconds",
        ),
        (
            tool("remove_key", "Remove an API key.", {"api_key_id": text()}, "api_key_id"),
            {"api_key_id": "k7"},
            "API key k7",
        ),
        (
            tool(
                "broadcast_recipients",
                "Get broadcast recipients.",
                {"id": text("The Broadcast ID.")},
                "id",
                reads=True,
            ),
            {"id": "b7"},
            "the recipients for broadcast b7",
        ),
        (
            tool(
                "close_case",
                "Close a case.",
                {"case_id": text("The ID of the case. It is not its number.")},
                "case_id",
            ),
            {"case_id": "7"},
            "case ID 7",
        ),
        (
            tool("searchProducts", "Searches the catalog.", {"q": text()}, "q", reads=True),
            {"q": "lamp"},
            'products in the catalog matching "lamp"',
        ),
    ],
)
def test_a_value_takes_the_place_of_the_words_for_it(entry, arguments, words):
    (job,) = ToolList("one", [entry]).tools[0].jobs
    assert Sentence(DrawnCall(job, arguments), Draw(0)).objects == words


@pytest.mark.parametrize(("name", "to_enable"), [("enabled", True), ("disabled", False)])
def test_the_verb_agrees_with_the_flag_that_chooses_between_two_opposites(name, to_enable):
    properties = {"rule_id": NUMBER, name: {"type": "boolean"}}
    (switch,) = ToolList(
        "one", [tool("set_rule", "Enable or disable a rule.", properties, *properties)]
    ).tools
    assert {job.phrase.verb: job.fixed[name] for job in switch.jobs} == {
        "enable": to_enable,
        "disable": not to_enable,
    }


def test_an_event_ends_after_it_starts():
    moment = {
        "type": "object",
        "properties": {"dateTime": text(format="date-time")},
        "required": ["dateTime"],
    }
    (event,) = ToolList(
        "one", [tool("createEvent", "", {"end": moment, "start": moment}, "start", "end")]
    ).tools
    for seed in range(10):
        call = event.call(event.jobs[0], Draw(seed))
        assert call.arguments["start"]["dateTime"] < call.arguments["end"]["dateTime"]
        assert re.search(" from .* until ", Sentence(call, Draw(seed)).objects)


def test_a_record_from_an_earlier_result_is_sought_where_it_was_found():
    pods = [
        tool("list_pods", "List pods.", {"namespace": text()}, "namespace", reads=True),
        tool("delete_pod", "Delete a pod.", {"pod_name": text(), "namespace": text()}, "pod_name"),
        tool(
            "get_pod_logs",
            "Get the logs of a pod.",
            {"pod_name": text(), "namespace": text()},
            "pod_name",
            reads=True,
        ),
    ]
    pairs = [
        (first.calls[0].arguments, second.calls[0].arguments)
        for episode in episodes(ToolList("pods", pods), 30)
        for first, second in pairwise(episode.state.given.script.turns)
        if re.search("the (first|second|third) pod", second.user.message)
    ]
    assert pairs
    assert all(first["namespace"] == second.get("namespace") for first, second in pairs)


@pytest.mark.parametrize("does", ["Update a board.", "Update the layout of a board."])
def test_a_change_with_nothing_to_set_is_left_out(does):
    vague = tool("update_board", does, {"board_id": NUMBER, "layout": {"type": "object"}}, "board_id")
    assert "No new value" in dict(ToolList("two", [vague, TRACKER[0]]).left_out)["update_board"]


def test_a_method_takes_only_the_arguments_that_their_descriptions_give_it():
    sprint = tracker().tools[-1]
    calls = [sprint.call(job, Draw(seed), extras=3).arguments for job in sprint.jobs for seed in range(5)]
    assert {(each["action"], *list(each)[1:]) for each in calls} == {
        ("create", "name"),
        ("delete", "sprint_id"),
    }


def test_tools_that_could_be_taken_for_each_other_are_never_shown_or_withheld_together():
    tools, twins = tracker(), {"rename_ticket", "edit_ticket"}
    for each in tools.sets():
        shown, withheld = {*each.toolbox.shown}, {tool.name for tool in each.toolbox.withheld}
        assert not twins <= shown
        assert not (twins & shown and twins & withheld)
    assert "rename_ticket" not in {job.tool for job in tools.whole().toolbox.jobs}
    assert "delete_ticket" in tools.sets(3)[0].toolbox.every


def test_a_tool_that_reads_several_files_is_kept_from_one_that_reads_one():
    paths = {"paths": {"type": "array", "items": text()}}
    twins = [
        tool("read_file", "Read the contents of a file.", {"path": text()}, "path", reads=True),
        tool("read_files", "Read the contents of multiple files.", paths, "paths", reads=True),
    ]
    assert [len(each.toolbox.shown) for each in ToolList("files", twins).sets()] == [1, 1]


ODD = [
    True,
    {},
    {"type": "null"},
    {"const": {"a": [1]}},
    {"enum": [1, "a", None, [2], {"b": 1}]},
    {"enum": ["", " ", "{x}", "-"]},
    {"type": "array"},
    {"type": "array", "items": {"type": "array", "items": {"type": "number"}}, "minItems": 2},
    {"type": "array", "items": {"type": "boolean"}},
    {"type": "array", "items": {"enum": ["a", "b"]}, "maxItems": 0},
    {"type": "array", "items": [{"type": "integer"}], "minItems": 10**9},
    {"type": "array", "items": {"properties": {"kind": {"const": "a"}}, "required": ["kind"]}},
    {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.01},
    {"type": "integer", "minimum": 10**30},
    {"type": "integer", "minimum": 5, "maximum": 1},
    {"type": "number", "multipleOf": 0.25, "maximum": -3},
    {"type": "string", "minLength": 10**9},
    {"type": "string", "pattern": "^(a+)+$"},
    {"type": "string", "pattern": "^((a{900}){900}){900}$"},
    {"type": "string", "format": "date", "examples": ["soon", 3, {}]},
    {"type": ["integer", "string"], "description": "{0} {v} %s \x1b[2J e.g. '{x}'. Defaults to x."},
    {"oneOf": [{"properties": {"a": {"type": "integer"}}, "required": ["a"]}, {"type": "object"}]},
    {"not": {}},
]


@pytest.mark.parametrize("name", ["id", "start_date", "text", "_", "städte"])
def test_any_valid_schema_is_played_in_full_or_left_out_with_a_reason(name):
    entries = [
        tool(f"{verb}_thing{at}", "", {name: schema, "note": schema}, name)
        for at, schema in enumerate(ODD)
        for verb in ("update", "list")[at % 2 :][:1]
    ]
    tools = ToolList("odd", entries)
    assert len(tools.tools) > 10
    assert all(reason.endswith(".") for _, reason in tools.left_out)
    for episode in episodes(tools, 2 * len(tools.sets())):
        assert episode.play(episode.reference()).grade().score == 1, episode.render()


def requests(entry, arguments):
    (job,) = ToolList("one", [entry]).tools[0].jobs
    return " ".join(Sentence(DrawnCall(job, arguments), Draw(seed)).request() for seed in range(40)).lower()


def test_a_change_is_asked_for_both_plainly_and_by_its_idiom():
    properties = TICKET | {"status": text(enum=["open", "cancelled"])}
    entry = tool("set_status", "Update the status of a ticket.", properties, *properties)
    said = requests(entry, {"ticket_id": 7, "status": "cancelled"})
    assert "cancel ticket 7" in said
    assert "the status of ticket 7 to cancelled" in said
    assert "reopen" not in said


def test_an_edit_says_what_replaces_what():
    properties = {"path": text(), "old_str": text(), "new_str": text()}
    entry = tool("edit_file", "Edit a file.", properties, *properties)
    assert (
        requests(entry, {"path": "a.txt", "old_str": "x", "new_str": "y"}).count('replace "x" with "y"') == 40
    )


def test_a_read_is_also_asked_as_a_question():
    said = requests(TRACKER[0], {"project_key": "OPS-7", "status": "solved"})
    assert "what are the solved tickets in project ops-7?" in said


def test_an_argument_for_one_value_of_another_comes_only_with_that_value():
    reason = text("Why (only for the closed state).", enum=["done", "dropped"])
    properties = TICKET | {"state": text(enum=["open", "closed"]), "reason": reason}
    tools = ToolList(
        "one", [tool("set_state", "Update the state of a ticket.", properties, "ticket_id", "state")]
    )
    calls = [call.arguments for turn, _ in turns(tools, 40) for call in turn.calls]
    assert {each["state"] for each in calls if "reason" in each} == {"closed"}


def test_a_value_comes_with_what_it_requires_or_not_at_all():
    properties = {
        "channel": text(enum=["post", "mail", "pager"]),
        "email": text("Required when channel is 'mail'."),
        "rota": text("Required if `channel` is set to `pager`."),
    }
    tools = ToolList("one", [tool("create_alert", "Create an alert.", properties, "channel")])
    calls = [call.arguments for turn, _ in turns(tools, 30) for call in turn.calls]
    assert {each["channel"] for each in calls} == {"post", "mail"}
    assert all("email" in each for each in calls if each["channel"] == "mail")


def test_a_methods_bare_noun_takes_the_words_that_its_description_gives_it():
    about = "The action. 1. get - Get a ticket. 2. get_status - Get the delivery status of a ticket."
    properties = TICKET | {"method": text(about, enum=["get", "get_status"])}
    job = ToolList("one", [tool("ticket_read", "", properties, *properties, reads=True)]).tools[0].jobs[1]
    assert Sentence(DrawnCall(job, {"ticket_id": 7}), Draw(0)).objects == "the delivery status of ticket 7"


@pytest.mark.parametrize(
    ("advice", "asks"), [("", True), (" If you lack the ID, list the tickets first.", False)]
)
def test_the_user_is_not_asked_for_what_the_description_says_to_look_up(advice, asks):
    tools = ToolList("one", [tool("get_ticket", f"Get a ticket.{advice}", TICKET, "ticket_id", reads=True)])
    assert any(turn.user.kind == "ask" for turn, _ in turns(tools, 20)) == asks


def test_the_user_confirms_a_change_whose_description_wants_that():
    entry = tool("delete_ticket", "Delete a ticket. The user must confirm first.", TICKET, "ticket_id")
    messages = [turn.user.message for turn, _ in turns(ToolList("one", [entry]), 10) if turn.calls]
    assert messages
    assert all("confirm" in each for each in messages)


def test_a_search_says_that_it_is_not_held_to_a_repository_that_has_come_up():
    entry = tool("search_notes", "Search notes.", {"query": text(), "repo": text()}, "query", reads=True)
    wide = [
        turn.user.message
        for episode in episodes(ToolList("one", [entry]), 30)
        for before, turn in pairwise(episode.state.given.script.turns)
        if before.calls and "repo" in before.calls[0].arguments
        if turn.calls and "repo" not in turn.calls[0].arguments
    ]
    assert wide
    assert all(re.search("all repos|one repo", each) for each in wide)


def test_a_record_has_the_same_title_in_a_list_as_on_its_own():
    toolbox = ToolList("two", TRACKER[:2]).whole().toolbox
    listing, getting = toolbox.shown.values()
    for record in toolbox.results.of(listing, {"project_key": "OPS-7"}, 3)["items"]:
        assert toolbox.results.of(getting, {"ticket_id": record["id"]}, 3)["title"] == record["title"]


def test_a_manner_of_typing_changes_no_value():
    values = ["Let's go.", 'Say "hi"', "bug"]
    message = "Post " + " and ".join(f'"{each}"' for each in values) + "."
    typed = {Manner(Draw(seed)).typed(message, values) for seed in range(60)}
    assert len(typed) > 4
    assert all(value in each for value in values for each in typed)
    assert not any("'Let's" in each for each in typed)
