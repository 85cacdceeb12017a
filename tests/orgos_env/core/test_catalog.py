"""Whatever an agent sends becomes an action, or a refusal that says how to put it right."""

import json
from typing import Literal

import pytest
from hypothesis import given, settings
from pydantic import Field

from orgos_env.core import Action, Catalog, Finish, Refusal
from tests.support.junk import junk_for


class FileNote(Action):
    """File a note."""

    app = "desk"
    prose = ("text",)

    record_id: str = Field(description="The record.")
    text: str | None = Field(None, description="The note.")
    level: Literal["P0", "low"] | None = Field(None, description="How urgent.")
    count: int = Field(1, description="Copies.")
    amount: float = Field(0.0, description="Cost.")
    public: bool = Field(False, description="Who sees it.")
    fields: dict[str, str] = Field({}, description="More.")
    tags: dict[str, str] | None = Field(None, description="Yet more.")


CATALOG = Catalog([FileNote])
NOTE = FileNote(record_id="R-1")
CALL = '{"operation": "file_note", "args": {"record_id": "R-1"}}'


def build(**arguments):
    return CATALOG.build("file_note", {"record_id": "R-1", **arguments})


def refusal(read, *sent, **arguments):
    with pytest.raises(Refusal) as caught:
        read(*sent, **arguments)
    return caught.value.result


def nested(depth):
    return json.loads('{"a":' * (depth - 1) + "{}" + "}" * (depth - 1))


@pytest.mark.parametrize(
    "sent",
    [
        NOTE,
        json.loads(CALL),
        {"app": " Desk", "operation": " FILE_NOTE\n", "args": {"record_id": " R-1 "}},
        {"app": None, "operation": "file_note", "record_id": "R-1"},
        {"name": "file_note", "arguments": '{"record_id": "R-1", "text": null}'},
        CALL,
        f"\ufeff{CALL}\r\n",
        f"```json\n{json.dumps(json.loads(CALL), indent=2)}\n```",
        f'I will file it, as the 5" label says: {CALL} That should do.',
        f"<tool_call>{CALL}</tool_call>",
        f'Given {{"id": 3}} and {{x}} :-{{ I send {CALL}',
        f'The form is {{"operation": NAME, "args": {{...}}}}, so: {CALL}',
        f'{CALL} {{"operation": "finish"}}',
        "{x} " * 1000 + CALL,
    ],
    ids=lambda sent: ascii(sent)[:40],
)
def test_every_form_reads_as_the_same_action(sent):
    assert CATALOG.parse(sent) == NOTE


@pytest.mark.parametrize(
    "text", ["a } or ] or { or [", 'a "quote', "a\\", "two\nlines", "[" * 99, "naïve 😀"]
)
def test_brackets_and_quotes_inside_a_string_are_just_text(text):
    sent = json.dumps({"operation": "file_note", "args": {"record_id": "R-1", "text": text}})
    assert CATALOG.parse(sent).text == CATALOG.parse(sent.replace("\\n", "\n")).text == text


@pytest.mark.parametrize(
    ("name", "sent", "read"),
    [
        ("count", "5", 5),
        ("count", 5.0, 5),
        ("count", None, 1),
        ("amount", "2.5", 2.5),
        ("public", "true", True),
        ("text", 3, "3"),
        ("level", " p0 ", "P0"),
        ("level", "LOW", "low"),
        ("fields", {"size": 3, "gone": None}, {"size": "3"}),
        ("fields", '{"size": 3}', {"size": "3"}),
        ("fields", "", {}),
        ("tags", '{"size": 3}', {"size": "3"}),
    ],
)
def test_a_near_enough_value_is_coerced(name, sent, read):
    assert getattr(build(**{name: sent}), name) == read


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"record_id": None}, "'record_id' is missing. Call file_note(record_id, text,"),
        ({"colour": "red"}, "'colour' is not an argument"),
        ({"count": "five"}, "'count': Input should be a valid integer"),
        ({"count": 1.5}, "'count'"),
        ({"count": True}, "must be a number"),
        ({"count": 10**18}, "too large"),
        ({"count": "9" * 400}, "too large"),
        ({"text": 10**5000}, "too large"),
        ({"amount": 1e300}, "too large"),
        ({"amount": float("nan")}, "finite"),
        ({"level": "soon"}, "'P0' or 'low'"),
        ({"level": "\ud800"}, "'level'"),
        ({"text": "\ud800"}, "'text'"),
        ({"text": ["a"]}, "'text': Input should be a valid string"),
        ({"fields": [1]}, "fields must be a JSON object"),
        ({"fields": {1: "a"}}, "texts as keys"),
        ({"fields": {"a": {"b": "c"}}}, "'fields.a'"),
        ({"text": "x" * 2001}, "longer than 2000"),
        ({"fields": {"a": "x" * 2001}}, "longer than 2000"),
    ],
)
def test_a_wrong_argument_is_named(arguments, words):
    result = refusal(build, **arguments)
    assert result["error"] == "invalid_arguments"
    assert words in result["message"]


@pytest.mark.parametrize(
    ("sent", "code", "words"),
    [
        (None, "invalid_action", "type NoneType"),
        ([CALL], "invalid_action", "type list"),
        ({"args": {}}, "invalid_action", "names no operation"),
        ({"operation": 7}, "invalid_action", "names no operation"),
        ({"operation": "file_notes"}, "unknown_operation", "Did you mean file_note?"),
        ({"operation": "dance"}, "unknown_operation", "Use one of: file_note."),
        (json.loads(CALL) | {"app": "mail"}, "unknown_operation", "belongs to the app desk"),
        (json.loads(CALL) | {"app": ["desk"]}, "unknown_operation", "belongs to the app desk"),
        ({"operation": "file_note", "args": [1]}, "invalid_arguments", "args must be a JSON object"),
        (
            {"operation": "file_note", "args": "{} {}"},
            "invalid_json",
            "args must be a JSON object. Broken JSON",
        ),
        ("", "invalid_json", "no action in the text"),
        (CALL[:-1], "invalid_json", "Broken JSON"),
        ('{"operation": [1,]}', "invalid_json", """Broken JSON: '{"operation": [1,]}'. Use double quotes,"""),
        (CALL.replace('"', "'"), "invalid_json", "double quotes"),
        ('{"operation": "file_note" "args": {"name": "finish"}}', "invalid_json", "Broken JSON"),
        (CALL.replace('"R-1"', "9" * 5000), "invalid_arguments", "too large"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_an_unreadable_action_says_why(sent, code, words):
    result = refusal(CATALOG.parse, sent)
    assert result["error"] == code
    assert words in result["message"]


def test_another_catalogs_typed_action_is_unknown():
    assert refusal(Catalog([]).parse, NOTE)["error"] == "unknown_operation"


def test_finish_is_an_action_but_not_a_tool():
    assert CATALOG.parse(Finish()) == CATALOG.parse('{"operation": "Finish"}') == Finish()
    assert refusal(CATALOG.build, "finish", {})["error"] == "unknown_operation"


def test_a_dialect_reads_dicts_and_text():
    def dialect(sent):
        return {"operation": "file_note", "record_id": sent["file"]} if "file" in sent else sent

    catalog = Catalog([FileNote], dialect)
    assert (
        catalog.parse({"file": "R-1"}) == catalog.parse('So: {"file": "R-1"}') == catalog.parse(CALL) == NOTE
    )


def test_two_operations_cannot_share_a_name():
    class Twin(Action):
        operation = "file_note"

    with pytest.raises(ValueError, match="Two operations"):
        Catalog([FileNote, Twin])


def test_what_was_sent_is_left_as_it_is():
    sent = {"operation": "file_note", "args": {"record_id": "R-1", "level": "p0", "fields": {"a": None}}}
    before = json.dumps(sent)
    CATALOG.parse(sent)
    assert json.dumps(sent) == before


def test_the_size_limit_counts_bytes_and_is_exact():
    assert CATALOG.parse(CALL.ljust(65536)) == NOTE
    assert refusal(CATALOG.parse, CALL.ljust(65537))["error"] == "action_too_large"
    assert refusal(CATALOG.parse, CALL + "é" * 33000)["error"] == "action_too_large"


@pytest.mark.parametrize("form", [dict, json.dumps])
def test_the_depth_limit_is_exact(form):
    assert (
        refusal(CATALOG.parse, form(nested(16) | {"operation": "file_note"}))["error"] == "invalid_arguments"
    )
    assert (
        refusal(CATALOG.parse, form(nested(17) | {"operation": "file_note"}))["error"] == "action_too_large"
    )


@pytest.mark.parametrize("depth", [17, 900, 60000])
def test_unclosed_brackets_get_one_answer_however_deep_the_interpreter_can_go(depth):
    assert refusal(CATALOG.parse, '{"a":' + "[" * depth)["error"] == "action_too_large"
    assert refusal(CATALOG.build, "file_note", "[" * depth)["error"] == "action_too_large"


def test_a_text_at_the_limit_is_taken():
    assert len(build(text="x" * 2000).text) == 2000


def test_an_action_derives_its_name_choices_and_references():
    action = build(text="Hello", level="low", count=1)
    assert FileNote.operation == "file_note"
    assert FileNote.choices == {"level": ("P0", "low")}
    assert action.arguments() == {"record_id": "R-1", "text": "Hello", "level": "low"}
    assert list(action.references()) == ["R-1"]


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(junk_for(CATALOG))
def test_anything_is_read_back_as_itself_or_refused_in_encodable_words(sent):
    try:
        action = CATALOG.parse(sent)
    except Refusal as error:
        outcome = error.result
    else:
        outcome = {"operation": action.operation, "args": action.arguments()}
        assert CATALOG.parse(json.dumps(outcome)) == action
    assert json.dumps(outcome, ensure_ascii=False, allow_nan=False).encode()
