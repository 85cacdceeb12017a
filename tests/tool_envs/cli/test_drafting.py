"""`orgos new --from` drafts a domain file from a list of tools."""

import json

import pytest

from orgos_env.domains import domain_env
from tests.support.domains import solved, started
from tool_envs import tool_schemas
from tool_envs.cli import main

ODD = 'Say "hi".\n[tables.x]\n\x1b[31m [/red] \'\'\' """ \\ {it}'
TICKET = {"type": "string", "pattern": "^T-[0-9]{6}$"}
STATUS = {"type": "string", "enum": ["open", "pending", "solved"]}
MAYBE = {"anyOf": [{"type": "string"}, {"type": "null"}], "default": None}


def tool(name, description, *required, **properties):
    parameters = {"type": "object", "properties": properties} | (
        {"required": [*required]} if required else {}
    )
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


PLACED = [
    tool("list_tickets", f"List tickets. {ODD}", status=STATUS, page={"type": "integer", "minimum": 1}),
    tool("get_ticket", "Get a ticket.", "ticket_id", ticket_id=TICKET, locale=MAYBE),
    tool(
        "create_ticket", f"Create a ticket {ODD}", "subject", subject={"type": "string", "description": ODD}
    ),
    tool("update_ticket", "Update a ticket.", "ticket_id", "status", ticket_id=TICKET, status=STATUS),
    tool("delete_ticket", "Delete a ticket.", "ticket_id", ticket_id=TICKET),
]
WEATHER = tool("get_weather", "Get the weather in a city.", "city", city={"type": "string"})
ODD_FILTER = tool("list_notes", "List notes.", ODD, **{ODD: {"type": "number"}})


@pytest.fixture
def drafted(tmp_path, capsys):
    """Give the command's status, and all that it printed."""

    def draft(tools):
        (tmp_path / "tools.json").write_text(json.dumps(tools))
        status = main(["new", str(tmp_path / "desk.toml"), "--from", str(tmp_path / "tools.json")])
        return status, "".join(capsys.readouterr())

    return draft


@pytest.mark.parametrize("chat", [False, True])
def test_a_draft_shows_the_schemas_unchanged_and_its_requests_are_solved(drafted, tmp_path, chat):
    status, printed = drafted([*PLACED, WEATHER])
    assert (status, "Placed 5 of 6 tools" in printed, "get_weather  It gives" in printed) == (0, True, True)
    env = domain_env(tmp_path / "desk.toml", chat=chat)
    shown = tool_schemas(env)
    assert all(each in shown for each in PLACED)
    assert all(solved(started(env, None, "easy", seed)).grade().score == 1 for seed in range(6))


def test_a_files_text_stays_text_in_the_draft_and_the_terminal(drafted, tmp_path, capsys):
    _, printed = drafted([*PLACED, ODD_FILTER])
    assert main(["check", str(tmp_path / "desk.toml"), "--episodes", "0"]) == 0
    assert "list_notes" in printed
    assert "\x1b" not in printed + capsys.readouterr().out + (tmp_path / "desk.toml").read_text()


def test_an_openapi_document_gives_a_table_with_its_form_of_ids(drafted, tmp_path):
    book_id = {
        "name": "bookId",
        "in": "path",
        "required": True,
        "schema": {"type": "string", "format": "uuid"},
    }
    operations = {
        "parameters": [book_id],
        "get": {"operationId": "getBook", "summary": "Get a book"},
        "delete": {"operationId": "deleteBook", "summary": "Delete a book"},
    }
    assert drafted({"openapi": "3.0.3", "paths": {"/books/{bookId}": operations}})[0] == 0
    episode = solved(started(domain_env(tmp_path / "desk.toml"), "act", "direct"))
    assert episode.grade().score == 1
    assert 'ids = "{hex:8}-{hex:4}-4{hex:3}-a{hex:3}-{hex:12}"' in (tmp_path / "desk.toml").read_text()


def test_nothing_is_written_if_no_tool_works_on_records(drafted, tmp_path):
    status, printed = drafted([WEATHER])
    assert (status, "needs no domain" in printed, (tmp_path / "desk.toml").exists()) == (2, True, False)
