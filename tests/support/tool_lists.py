"""Tool lists of our own: a task tracker as an MCP server lists it, and a library as an OpenAPI document."""

import json

from orgos_env.core import Episode, Say
from orgos_env.toollist import ToolList


def text(description="", **more):
    return {"type": "string", "description": description, **more}


def tool(name, description, properties, *required, reads=False):
    schema = {"type": "object", "properties": properties, "required": [*required]}
    return {
        "name": name,
        "description": description,
        "inputSchema": schema,
        "annotations": {"readOnlyHint": reads},
    }


TICKET = {"ticket_id": {"type": "integer", "description": "The ID of the ticket."}}
STATUS = text("Filter by status.", enum=["open", "waiting_on_customer", "solved"], default="open")
PASSENGER = {
    "type": "object",
    "properties": {"first_name": text(), "last_name": text()},
    "required": ["first_name", "last_name"],
}
TRACKER = [
    tool(
        "list_tickets",
        "List tickets in a project.",
        {
            "project_key": text("Such as 'OPS-12'."),
            "status": STATUS,
            "per_page": {"type": "integer", "description": "Results per page (default: 30).", "maximum": 40},
        },
        "project_key",
        reads=True,
    ),
    tool("tickets.get-One", "Get the details of a specific ticket.", TICKET, "ticket_id", reads=True),
    tool(
        "create_ticket",
        "Create a new ticket.",
        {
            "title": text(),
            "due_date": text(format="date"),
            "private": {"type": "boolean", "default": False},
            "labels": {"type": "array", "items": text()},
        },
        "title",
    ),
    tool(
        "rename_ticket",
        "Update the title of an existing ticket.",
        TICKET | {"title": text("The new title.")},
        "ticket_id",
        "title",
    ),
    tool(
        "edit_ticket",
        "Edit a ticket.",
        TICKET | {"title": text(), "priority": text(enum=["LOW", "HIGH"])},
        "ticket_id",
    ),
    tool("delete_ticket", "Delete a ticket.", TICKET, "ticket_id"),
    tool(
        "sendMail",
        "Sends an email.",
        {"from": text(format="email"), "subject": text(), "self": {"type": "boolean"}},
        "from",
        "subject",
    ),
    tool(
        "book_shuttle",
        "Book a shuttle.",
        {"code": text(pattern=r"^[A-Z]{2}-\d{3}$"), "passengers": {"type": "array", "items": PASSENGER}},
        "code",
        "passengers",
    ),
    tool(
        "sprint",
        "Manage sprints.",
        {
            "action": text(enum=["create", "delete"]),
            "name": text("Sprint name. Required for 'create'."),
            "sprint_id": {"type": "integer", "description": "The ID of the sprint. Required for 'delete'."},
        },
        "action",
    ),
]

LIBRARY = """\
openapi: 3.0.3
info: {title: Library, version: 2026-01-05}
paths:
  /books/{book_id}:
    parameters:
      - $ref: "#/components/parameters/Book"
    get:
      operationId: getBook
      summary: Get a book
      parameters:
        - {name: X-Trace, in: header, schema: {type: string}}
        - {name: on_loan, in: query, schema: {type: string, enum: [yes, no]}}
      responses:
        200:
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Book"}
    patch:
      summary: Update a book
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Book"}
  /shelves:
    post:
      operationId: addShelf
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Shelf"}
    put:
      operationId: moveShelf
      parameters:
        - $ref: "common.yaml#/Shelf"
components:
  parameters:
    Book: {name: book_id, in: path, description: The ID of the book., schema: {type: integer}}
  schemas:
    Book:
      required: [title]
      properties:
        id: {type: integer, readOnly: true}
        title: {type: string}
        due_date: {type: string, format: date, example: 2026-03-09}
    Shelf:
      properties:
        above: {$ref: "#/components/schemas/Shelf"}
"""


def tracker(side_file=""):
    return ToolList("tracker", {"tools": TRACKER}, side_file)


def write_tracker(folder):
    (path := folder / "tracker.json").write_text(json.dumps({"tools": TRACKER}))
    return path


def episodes(tools, count, difficulty="medium"):
    simulators = [each.simulator for each in tools.sets()]
    for seed in range(count):
        simulator = simulators[seed % len(simulators)]
        yield Episode(simulator, simulator.key(seed, None, difficulty))


def turns(tools, count):
    """Each planned turn, with an episode that stands at its start and grades it alone."""
    for episode in episodes(tools, count):
        for at, turn in enumerate(episode.state.given.script.turns):
            yield turn, episode.fork().skip_to(at)


def verdict(episode, calls, reply):
    episode = episode.fork()
    for name, arguments in calls:
        assert "error" not in episode.call(name, arguments)
    episode.step(Say(text=reply))
    return episode.chat.verdicts[0], episode.grade()
