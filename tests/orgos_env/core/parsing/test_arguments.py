"""Arguments are read as the model meant them: unset ones, lists, letter case, and one value for each."""

import json
from typing import Literal

import pytest
from pydantic import Field

from orgos_env import OrgOSEnv
from orgos_env.core import Action, Catalog, Refusal


class Edit(Action):
    prose = ("note", "lines")

    record_id: str
    input: str | None = None
    state: Literal["open", "shut"] | None = None
    cover: Literal["none", "all"] | None = None
    grade: Literal[1, 2] | None = None
    count: int = 5
    urgent: bool | None = None
    note: str | None = None
    separator: str = ","
    ids: list[str] | None = None
    sizes: list[int] = Field(default_factory=list)
    days: list[Literal["Mon", "Tue", "Sat, Sun"]] | None = None
    lines: list[str] | None = None
    copies: list[str] = ["boss"]
    status: str | None = "open"


class Find(Edit):
    kind = "read"


CATALOG = Catalog([Edit, Find])


def build(operation="edit", **arguments):
    return CATALOG.build(operation, {"record_id": "R-1", **arguments})


def message(read, *sent, **arguments):
    with pytest.raises(Refusal) as caught:
        read(*sent, **arguments)
    assert caught.value.result["error"] == "invalid_arguments"
    return caught.value.result["message"]


@pytest.mark.parametrize("name", ["input", "state", "grade", "count", "urgent", "ids", "sizes", "days"])
@pytest.mark.parametrize("unset", [None, "", " ", "None", "null", "N/A", "undefined", [], {}], ids=repr)
def test_an_unset_optional_argument_is_left_out(name, unset):
    assert build(**{name: unset}) == build()


@pytest.mark.parametrize(
    "sent",
    [
        {"operation": "edit", "args": {"record_id": "R-1", "status": None}},
        {"operation": "edit", "record_id": "R-1", "status": None},
        {"name": "edit", "arguments": '{"record_id": "R-1", "status": null}'},
        "edit(record_id='R-1', status=None)",
        '[TOOL_CALLS]edit[ARGS]{"record_id": "R-1", "status": null}',
        "<function=edit><parameter=record_id>R-1</parameter><parameter=status>None</parameter></function>",
    ],
)
def test_null_is_a_value_where_the_type_allows_none(sent):
    assert CATALOG.parse(sent).arguments() == {"record_id": "R-1", "status": None}


@pytest.mark.parametrize("word", ["all", "Any", "*"])
def test_only_a_read_takes_all_for_no_filter(word):
    assert build("find", state=word, input=word, days=[word]) == build("find")
    assert build("edit", input=word).input == word


@pytest.mark.parametrize(
    ("name", "sent", "read"),
    [
        ("record_id", "None", "None"),
        ("cover", "None", "none"),
        ("note", "None", "None"),
        ("note", " ", None),
        ("count", 0, 0),
        ("urgent", False, False),
        ("separator", "", ""),
        ("copies", [], []),
        ("copies", "", []),
        ("grade", "2", 2),
        ("ids", ["A", 7, None, ""], ["A", "7"]),
        ("ids", ["None"], None),
        ("ids", "[]", None),
        ("ids", '["A", "B, C"]', ["A", "B, C"]),
        ("ids", "['A', 'B, C']", ["A", "B, C"]),
        ("ids", "[A, B]", ["A", "B"]),
        ("ids", "A,B, O'Neil,", ["A", "B", "O'Neil"]),
        ("ids", "A\nB", ["A", "B"]),
        ("ids", "A", ["A"]),
        ("sizes", 3, [3]),
        ("sizes", "3, 0", [3, 0]),
        ("days", [" mon", "TUE"], ["Mon", "Tue"]),
        ("days", "tue,mon", ["Tue", "Mon"]),
        ("days", "sat, sun", ["Sat, Sun"]),
        ("lines", "Hello, world", ["Hello, world"]),
    ],
)
def test_a_value_is_read_as_it_was_meant(name, sent, read):
    assert getattr(build(**{name: sent}), name) == read


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"days": "mon, fri"}, "'days.1': Input should be 'Mon'"),
        ({"sizes": [1, True]}, "must be a number"),
        ({"sizes": "1, " + "9" * 30}, "too large"),
        ({"ids": ["x" * 2001]}, "longer than 2000"),
        ({"ids": [["A"]]}, "'ids.0'"),
    ],
)
def test_a_wrong_item_is_named(arguments, words):
    assert words in message(build, **arguments)


def test_a_lists_items_are_choices_or_references():
    action = build(ids=["A", "B"], days=["Mon"], lines=["Hello"], sizes=[1])
    assert Edit.choices["days"] == ("Mon", "Tue", "Sat, Sun")
    assert list(action.references()) == ["R-1", "A", "B"]
    assert CATALOG.build("edit", json.dumps(action.arguments())) == action


@pytest.mark.parametrize("name", ["Record_ID", "recordId", "record-id", " RECORD_ID "])
def test_an_arguments_name_ignores_letter_case(name):
    assert CATALOG.build("edit", {name: "R-1"}) == build()


def test_a_declared_argument_is_not_taken_for_a_wrapper():
    assert CATALOG.parse({"operation": "edit", "record_id": "R-1", "input": "x"}) == build(input="x")


@pytest.mark.parametrize(
    "sent",
    [
        '{"operation": "list_issues", "args": {"query": "one"}, "query": "two"}',
        '{"operation": "list_issues", "query": "one", "Query": "two"}',
        '{"operation": "list_issues", "query": "one", "query": "two"}',
    ],
)
def test_two_values_for_one_argument_are_refused_and_both_named(sent):
    parse = OrgOSEnv.simulator.catalog.parse
    assert "given twice, as 'one' and as 'two'" in message(parse, sent)
    assert parse(sent.replace("two", "one"))


@pytest.mark.parametrize(
    ("operation", "unset"), [("list_issues", {"customer_id": "None"}), ("list_tickets", {"state": ""})]
)
def test_an_unset_filter_lists_everything(operation, unset):
    env = OrgOSEnv(task="ticket_triage")
    env.reset(seed=7)
    everything = env.fork().episode.call(operation, {})
    assert everything["rows"]
    assert env.episode.call(operation, unset) == everything
