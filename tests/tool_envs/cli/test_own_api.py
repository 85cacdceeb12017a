"""The commands, on a list of tools."""

import json
import re
import tomllib

import pytest

from orgos_env.domains import starter
from tests.support.fake_openai import completion, serving
from tests.support.tool_lists import TRACKER, text, tool, write_tracker
from tool_envs.cli import main
from tool_envs.tools.lists import read_tool_list

HOSTILE = '\x1b[2J</script><img src=x onerror=alert(1)> {0.__class__} """ [bold]'
GIVEN = {each["name"]: each["inputSchema"] for each in TRACKER}


def orgos(*arguments):
    return main([str(each) for each in arguments])


def test_check_prints_samples_and_what_was_left_out_and_keeps_a_files_words_as_text(tmp_path, capsys):
    note = tool("add_note", HOSTILE, {"kind": text(HOSTILE, enum=[HOSTILE, "b"])}, "kind")
    broken = [tool("loop", "Get it.", {"a": {"$ref": "#"}}), tool("x\x1b[2J", "", {}), {"type": "web_search"}]
    (path := tmp_path / "tools.json").write_text(json.dumps([note, *broken]))
    assert orgos("check", path, "--samples", 2, "--episodes", 0) == 0
    out = capsys.readouterr().out
    assert "tasks for 1 of 4 tools" in out
    assert re.search(r"loop +The \$ref '#' is circular", out)
    assert "> add_note {" in out
    assert "{0.__class__}" in out
    assert "\x1b" not in out

    assert (
        orgos("eval", "--env", path, "--policy", "reference", "--episodes", 4, "--out", tmp_path / "e") == 0
    )
    assert orgos("report", tmp_path / "e") == 0
    page = (tmp_path / "e" / "report.html").read_text()
    assert "onerror" in page
    assert "<img src=x" not in page


@pytest.mark.parametrize("kind", ["demos", "pairs"])
def test_data_holds_the_given_schemas(tmp_path, kind):
    out = tmp_path / "data.jsonl"
    assert orgos("data", kind, "--env", write_tracker(tmp_path), "--chat", "--count", 70, "--out", out) == 0
    rows = list(map(json.loads, out.read_text().splitlines()))
    shown = {
        each["function"]["name"]: each["function"]["parameters"] for row in rows for each in row["tools"]
    }
    assert json.dumps([shown[name] for name in GIVEN]) == json.dumps([*GIVEN.values()])
    if kind == "pairs":
        assert {"made_up_value", "near_tool", "needless_refusal"} <= {row["mistake"] for row in rows}


def test_check_names_the_arguments_whose_values_it_can_only_guess(tmp_path, capsys):
    entry = tool("add_note", "Add a note.", {"cohort": text(), "email": text()}, "cohort", "email")
    (path := tmp_path / "tools.json").write_text(json.dumps([entry]))
    assert orgos("check", path, "--samples", 0, "--episodes", 0) == 0
    assert "`values` for them: add_note.cohort.\n" in capsys.readouterr().out
    (tmp_path / "tools.side.toml").write_text('values.cohort = ["2026a"]')
    assert orgos("check", path, "--samples", 0, "--episodes", 0) == 0
    assert "add_note.cohort" not in capsys.readouterr().out


def test_a_server_is_sent_the_given_schemas(tmp_path):
    with serving(then=lambda _: completion("Sorry, I can't.")) as server:
        options = "--policy", "openai:m", "--base-url", server.url, "--episodes", 1
        assert orgos("eval", "--env", write_tracker(tmp_path), *options) == 0
    sent = [each["function"] for request in server.requests for each in request["tools"]]
    assert {each["name"] for each in sent} == GIVEN.keys()
    assert all(json.dumps(each["parameters"]) == json.dumps(GIVEN[each["name"]]) for each in sent)


def rewriting(change):
    return serving(
        then=lambda request: completion(change(request["messages"][0]["content"].splitlines()[-1]))
    )


def test_reword_adds_to_the_side_file_only_what_keeps_its_values(tmp_path, capsys):
    path, side = write_tracker(tmp_path), tmp_path / "tracker.side.toml"
    side.write_text('# Ours.\n[tools.delete_ticket]\nwordings = ["Bin {ticket_id}"]\n')
    with rewriting(lambda request: f"When you get a minute: {request}") as server:
        assert orgos("reword", path, "--model", "m", "--base-url", server.url, "--count", 2) == 0
    written = side.read_text()
    wordings = tomllib.loads(written)["tools"]["delete_ticket"]["wordings"]
    assert written.startswith("# Ours.")
    assert wordings[0] == "Bin {ticket_id}"
    assert wordings[1].startswith("When you get a minute: ")
    assert all(each.templates for each in read_tool_list(path).tools if each.name != "book_shuttle")

    with rewriting(lambda _: "Do it for number 1.") as server:
        assert orgos("reword", path, "--model", "m", "--base-url", server.url, "--count", 1) == 1
    assert side.read_text() == written


def test_reword_adds_to_a_domain_file_and_leaves_the_last_wording_last(tmp_path):
    (path := tmp_path / "shop.toml").write_text(starter("shop"))
    before = tomllib.loads(path.read_text())["verbs"]
    with rewriting(lambda wording: f"{wording} at once" if "{it}" in wording else "do {that}") as server:
        assert orgos("reword", path, "--model", "m", "--base-url", server.url, "--count", 1) == 0
    after = tomllib.loads(path.read_text())["verbs"]
    name = next(name for name, verb in before.items() if "{it}" in verb["says"][0] and verb["says"][1:])
    assert after[name]["says"][-2].endswith(" at once")
    assert after[name]["says"][-1] == before[name]["says"][-1]
    assert "{that}" not in path.read_text()
    assert orgos("check", path, "--episodes", 0, "--samples", 0) == 0
