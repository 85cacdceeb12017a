import json
import pickle

import pytest

from tests.support.tool_lists import LIBRARY, TRACKER, write_tracker
from tool_envs import factory, suite, tool_schemas
from tool_envs.adapters.episodes import factory_at, sources_of
from tool_envs.errors import UsageError
from tool_envs.tools import documents, lists, simulator_of
from tool_envs.tools.lists import read_tool_list

FUNCTIONS = [
    {"name": each["name"], "description": each["description"], "parameters": each["inputSchema"]}
    for each in TRACKER
]
OPENAI = [{"type": "function", "function": each} for each in FUNCTIONS]


@pytest.mark.parametrize(
    "document",
    [{"tools": TRACKER}, {"jsonrpc": "2.0", "id": 1, "result": {"tools": TRACKER}}, OPENAI, FUNCTIONS],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_each_form_of_list_shows_its_schemas_as_they_were_given(tmp_path, document, encoding):
    (path := tmp_path / "tools.json").write_text(json.dumps(document), encoding=encoding)
    assert sorted(map(json.dumps, tool_schemas(path))) == sorted(map(json.dumps, OPENAI))


def test_an_openapi_operation_becomes_a_tool_and_one_with_a_bad_reference_is_left_out_by_name(tmp_path):
    (path := tmp_path / "library.yaml").write_text(LIBRARY)
    with pytest.warns(UserWarning, match="Left out of 'library.yaml': 'moveShelf', 'addShelf'"):
        get, patch = (each["function"] for each in tool_schemas(path))
    book = {"type": "integer", "description": "The ID of the book."}
    assert get["parameters"] == {
        "type": "object",
        "properties": {"book_id": book, "on_loan": {"type": "string", "enum": ["yes", "no"]}},
        "required": ["book_id"],
    }
    assert (patch["name"], patch["description"]) == ("patch_books_by_book_id", "Update a book")
    assert patch["parameters"]["required"] == ["book_id", "title"]
    assert [*patch["parameters"]["properties"]] == ["book_id", "title", "due_date"]
    assert patch["parameters"]["properties"]["due_date"]["example"] == "2026-03-09"
    reasons = dict(read_tool_list(path).left_out)
    assert "circular" in reasons["addShelf"]
    assert "another file" in reasons["moveShelf"]


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ("in: query", "in: Query", "'on_loan' is in 'Query'"),
        ("in: query", "in: query, required: 'true'", "neither true nor false"),
        ("    get:", "    GET:", "lower case"),
    ],
)
def test_a_misspelled_keyword_leaves_its_operation_out_by_name(tmp_path, right, wrong, reason):
    (path := tmp_path / "library.yaml").write_text(LIBRARY.replace(right, wrong))
    with pytest.warns(UserWarning, match="Left out"):
        assert any(reason in each.reason for each in read_tool_list(path).left_out)


def test_an_openai_tool_of_another_type_is_left_out_by_name(tmp_path):
    entries = [{"type": kind, "function": {"name": f"get_{kind}"}} for kind in ("function", "Tool")]
    (path := tmp_path / "tools.json").write_text(json.dumps(entries))
    with pytest.warns(UserWarning, match="Left out"):
        assert read_tool_list(path).left_out == [("get_Tool", "Its `type` is not 'function'.")]


def test_every_set_can_be_found_again_by_its_name_and_pickles(tmp_path):
    path = write_tracker(tmp_path)
    sets = suite(path)
    assert next(iter(sets)) == "tracker.json.tools6.part1.chat"
    assert {name: simulator_of(factory_at(each)).name for name, each in sources_of(str(path)).items()} == {
        name: name for name in sets
    }
    assert all(pickle.loads(pickle.dumps(each)) is each for each in sets.values())
    assert max(len(tool_schemas(each)) for each in suite(path, max_tools=2).values()) == 2


@pytest.mark.filterwarnings("error")
def test_sets_of_any_size_ask_for_every_tool_and_one_simulator_warns_of_those_it_cannot(tmp_path):
    path = write_tracker(tmp_path)
    for size in (None, 99):
        boxes = [each.env_class.toolbox for each in suite(path, max_tools=size).values()]
        assert {job.tool for box in boxes for job in box.jobs} == {each["name"] for each in TRACKER}
    assert {len(box.shown) for box in boxes} == {len(TRACKER) - 1}
    assert len(tool_schemas(path)) == len(TRACKER)
    with pytest.warns(UserWarning, match="of these 9 tools get no requests.*'rename_ticket'.*use `suite`"):
        factory(path)().reset(seed=0)


LAUGHS = "a0: &a0 [1, 1, 1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}1]\n" for n in range(30))


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.json", "", "not valid JSON"),
        ("a.json", '{"tools": 3}', "not an MCP tools/list result"),
        ("a.json", "[]", "has no tool"),
        ("a.json", '{"tools": [], "tools": [1]}', "the key 'tools' twice"),
        ("a.json", "[" * 101 + "]" * 101, "nested more than 100 deep"),
        ("a.json", "[" * 10**4, "nested more than 100 deep"),
        ("a.json", json.dumps([{}] * 5001), "the limit is 5,000"),
        ("a.json", " " * (2**20 + 1), "larger than the limit"),
        ("a.json", '{"swagger": "2.0"}', "Only OpenAPI 3"),
        ("a.yaml", "a: [1", "not valid YAML in line 1"),
        ("a.yaml", "a: !!python/name:os.system", "not valid YAML"),
        ("a.yaml", "a: &a [*a]", "nested more than 100 deep"),
        ("a.yaml", LAUGHS, "more than 20,000 values"),
        ("a.yaml", "a: caf\udce9", "not UTF-8"),
    ],
    ids=lambda each: ascii(each)[:20],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(tmp_path, monkeypatch, name, content, problem):
    monkeypatch.setattr(documents, "VALUE_LIMIT", 20_000)
    monkeypatch.setattr(lists, "JSON_LIMIT", 2**20)
    (path := tmp_path / name).write_text(content, errors="surrogateescape")
    with pytest.raises(UsageError, match=f"'{name}': .*{problem}"):
        factory(path)
