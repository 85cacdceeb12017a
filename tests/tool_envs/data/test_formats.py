"""Other people's training rows."""

import json

import pandas as pd
import pyarrow as pa
import pytest
from datasets import Dataset
from pyarrow import parquet

from tool_envs.data import read_rows
from tool_envs.data.formats.rows import read_conversation


def function(name, required=(), **properties):
    return {"name": name, "parameters": {"type": "object", "properties": properties, "required": [*required]}}


def tool(schema):
    return {"type": "function", "function": schema}


def calling(name, arguments, **more):
    return {"type": "function", "function": {"name": name, "arguments": arguments}, **more}


def reply(content="", **more):
    return {"role": "assistant", "content": content, **more}


FIRE = function("fire", ["kiln"], kiln={"type": "string"}, hours={"type": "integer"})
STACK = function("stack", yard={"type": "string"}, hours={"type": "number"})
ARGUMENTS = {"kiln": "Süd", "hours": 2}
TEXT = json.dumps(ARGUMENTS)
SYSTEM, ASKED = {"role": "system", "content": "Be brief."}, {"role": "user", "content": "Fire it."}
MEANT = {
    "messages": [
        SYSTEM,
        ASKED,
        reply(tool_calls=[calling("fire", ARGUMENTS)]),
        {"role": "tool", "name": "fire", "content": "Lit."},
        reply("It is lit."),
    ],
    "tools": [tool(FIRE)],
}
ANTHROPIC = {
    "system": [{"type": "text", "text": "Be brief."}],
    "messages": [
        {"role": "user", "content": [{"type": "text", "text": "Fire it."}]},
        reply([{"type": "tool_use", "id": "a", "name": "fire", "input": ARGUMENTS}]),
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "Lit."}]},
        reply([{"type": "text", "text": "It is lit."}]),
    ],
    "tools": [{"name": "fire", "input_schema": FIRE["parameters"]}],
}
FORMS = {
    "TRL": MEANT,
    "JSON text": {name: json.dumps(column) for name, column in MEANT.items()},
    "prompt and completion": {
        "prompt": [SYSTEM, ASKED],
        "completion": MEANT["messages"][2:],
        "tools": [tool(FIRE)],
    },
    "OpenAI": {
        "messages": [
            SYSTEM | {"role": "developer"},
            {"role": "user", "content": [{"type": "text", "text": "Fire "}, {"type": "text", "text": "it."}]},
            reply(None, tool_calls=[calling("fire", TEXT, id="a")], weight=1, refusal=None),
            {"role": "tool", "tool_call_id": "a", "content": [{"type": "text", "text": "Lit."}]},
            reply("It is lit."),
            ASKED,
            reply("No.", weight=0),
        ],
        "tools": [tool(FIRE)],
        "parallel_tool_calls": False,
    },
    "older OpenAI": {
        "messages": [
            SYSTEM,
            ASKED,
            reply(None, function_call={"name": "fire", "arguments": TEXT}),
            {"role": "function", "name": "fire", "content": "Lit."},
            reply("It is lit."),
        ],
        "functions": [FIRE],
    },
    "ShareGPT": {
        "system": "Be brief.",
        "conversations": [
            {"from": "human", "value": "Fire it."},
            {"from": "function_call", "value": json.dumps({"name": "fire", "arguments": ARGUMENTS})},
            {"from": "observation", "value": "Lit."},
            {"from": "gpt", "value": "It is lit."},
        ],
        "tools": json.dumps([FIRE]),
    },
    "Anthropic": ANTHROPIC,
}


@pytest.mark.parametrize("form", FORMS)
def test_each_published_form_means_the_same(form):
    assert read_conversation(FORMS[form]) == MEANT


def chat(name, arguments, *schemas):
    return {"messages": [ASKED, reply(tool_calls=[calling(name, arguments)])], "tools": [*map(tool, schemas)]}


def stored(rows, path, how="arrow"):
    if how == "pandas":
        pd.DataFrame(rows).to_parquet(path)
    elif how == "datasets":
        Dataset.from_list(rows).to_parquet(path)
    elif how == "lines":
        path = path.with_suffix(".jsonl")
        path.write_text("\n".join(map(json.dumps, pa.Table.from_pylist(rows).to_pylist())))
    else:
        parquet.write_table(pa.Table.from_pylist(rows), path)
    return list(map(read_conversation, read_rows(path)))


@pytest.mark.parametrize("how", ["pandas", "datasets", "lines"])
def test_a_tables_padding_is_taken_off_arguments_and_schemas(tmp_path, how):
    rows = [
        chat("fire", ARGUMENTS, FIRE, STACK),
        chat("stack", {"hours": 0.5}, STACK),
        chat("stack", {}, STACK),
    ]
    read = stored(rows, tmp_path / "rows.parquet", how)
    assert json.dumps(read, sort_keys=True) == json.dumps(rows, sort_keys=True)


def test_padding_is_taken_off_content_blocks_and_nested_objects(tmp_path):
    other = reply([{"type": "tool_use", "id": "b", "name": "stack", "input": {"yard": "east"}}])
    second = ANTHROPIC | {"messages": [ANTHROPIC["messages"][0], other]}
    second["tools"] = [{"name": "stack", "input_schema": STACK["parameters"]}]
    assert stored([ANTHROPIC, second], tmp_path / "blocks.parquet")[0] == MEANT
    load = function("load", pots={"type": "array", "items": STACK["parameters"]})
    nested = chat("load", {"pots": [{"yard": "east"}, {"hours": 1.5}]}, load)
    assert stored([nested], tmp_path / "nested.parquet") == [nested]


def test_a_null_is_kept_where_it_must_be_meant_and_refused_where_it_may_be_padding(tmp_path):
    kiln = {"type": "string", "nullable": True}
    required, optional = (
        chat("cool", {"kiln": None}, function("cool", each, kiln=kiln)) for each in (["kiln"], [])
    )
    assert read_conversation(optional) == optional
    assert stored([required], tmp_path / "required.parquet") == [required]
    for row in (optional, chat("cool", {"kiln": None})):
        with pytest.raises(ValueError, match="kiln is null, which may be meant"):
            stored([row], tmp_path / "unclear.parquet")


BOTH = reply(tool_calls=[calling("fire", {}, id="a"), calling("stack", {}, id="b")])


def test_results_are_put_in_the_order_of_their_calls():
    results = [{"role": "tool", "tool_call_id": name, "content": {"of": name}} for name in "ba"]
    read = read_conversation({"messages": [ASKED, BOTH, *results, reply("Both.")]})["messages"]
    assert [(each["name"], each["content"]) for each in read[2:4]] == [
        ("fire", '{"of": "a"}'),
        ("stack", '{"of": "b"}'),
    ]


@pytest.mark.parametrize(
    "message",
    [
        reply("Yes.", reasoning="Hot."),
        reply("Yes.", thinking="Hot."),
        reply([{"type": "thinking", "thinking": "Hot."}, {"type": "text", "text": "Yes."}]),
    ],
)
def test_reasoning_is_kept_under_the_names_that_templates_read(message):
    read = read_conversation({"messages": [ASKED, message]})["messages"][1]
    assert read == reply("Yes.", reasoning_content="Hot.", thinking="Hot.")


def answered(*messages, **columns):
    return {"messages": [ASKED, *messages], **columns}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (answered(reply("No.", weight=0)), "no assistant message to learn"),
        (answered(reply("No.", weight=0.5)), "weight should be 0 or 1"),
        (answered(reply(None)), "no text and no call"),
        (answered(reply(tool_calls=[calling("fire", '{"kiln": ')])), "valid JSON"),
        (answered(reply(tool_calls=[calling("fire", "[1]")])), "a JSON object"),
        (
            answered(reply(tool_calls=[{"type": "custom", "custom": {"name": "sh"}}])),
            "without a function's name",
        ),
        (answered(BOTH, parallel_tool_calls=False), "parallel_tool_calls is false"),
        (answered(BOTH, {"role": "tool", "tool_call_id": "c", "content": ""}), "not those of its calls"),
        (answered(reply([{"type": "redacted_thinking", "data": "x"}])), "redacted_thinking"),
        (answered({"role": "user", "content": [{"type": "image_url"}]}, reply("A pot.")), "image_url"),
        (answered(BOTH, {"role": "tool", "content": [{"type": "image"}]}), "image"),
        (answered(reply("A pot."), images=["pot.png"]), "images"),
        (answered(reply("Yes."), tools=[{"type": "web_search"}]), "only functions"),
        ({"prompt": [ASKED], "completion": [reply("No.")], "label": False}, "not preferred"),
        ({"prompt": [ASKED], "chosen": [reply("Yes.")], "rejected": [reply("No.")]}, "not preferred"),
        ({"prompt": "The sky is", "completion": " blue."}, "as lists"),
    ],
)
def test_a_row_that_cannot_be_learned_as_it_is_meant_is_refused_with_the_cause(row, cause):
    with pytest.raises(ValueError, match=cause):
        read_conversation(row)
