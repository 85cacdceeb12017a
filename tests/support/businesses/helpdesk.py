"""Few records with small ids, a log that reads write to, and random ids."""

import time
import uuid

from orgos_env import Problem, from_functions


def search(desk, query: str, tags: list[str] | None = None):
    """Search the tickets' titles.

    Args:
        query: Any words of the title.
        tags: Only the tickets that have all these.
    """
    desk["log"].append(query)
    return {
        key: t
        for key, t in desk["tickets"].items()
        if query in t["title"] and set(tags or ()) <= set(t["tags"])
    }


def update(desk, ticket_id: str, fields: dict[str, str], urgent: bool = False):
    """Change a ticket.

    Args:
        ticket_id: Such as T1.
        fields: status is open or closed, and owner is a name.
        urgent: Whether to page the owner.
    """
    if not fields.keys() <= {"status", "owner"}:
        return {"error": "Unknown field."}
    desk["tickets"][ticket_id] |= fields | {"urgent": urgent, "updated": time.time()}
    return desk["tickets"][ticket_id]


def comment(desk, ticket_id: str, text: str):
    """Comment on a ticket.

    Args:
        ticket_id: The ticket.
        text: What to say.
    """
    comment_id = str(uuid.uuid4())
    desk["comments"][comment_id] = {"ticket": desk["tickets"][ticket_id]["title"], "text": text}
    return f"Made comment {comment_id}."


def publish(desk, comment_id: uuid.UUID):
    """Show a comment to the customer.

    Args:
        comment_id: The comment.
    """
    desk["comments"][str(comment_id)]["public"] = True


def delete(desk, ticket_id: str):
    """Delete a ticket.

    Args:
        ticket_id: The ticket.
    """
    del desk["tickets"][ticket_id]


def build(rng):
    things = rng.sample(["printer", "laptop", "badge", "phone"], 3)
    tickets = {
        f"T{at}": {"title": f"Broken {thing}", "status": "open", "owner": "", "tags": ["it"]}
        for at, thing in enumerate(things, 1)
    }
    thing = rng.choice(things)
    request = f"Close the ticket about the {thing}, and publish a comment on it."
    return Problem({"tickets": tickets, "comments": {}, "log": []}, request, {"thing": thing})


def solve(tools, given):
    (ticket_id,) = tools.search(given["thing"])
    tools.update(ticket_id, {"status": "closed"})
    tools.publish(tools.comment(ticket_id, "All mended now.").split()[-1].rstrip("."))


FUNCTIONS = [search, update, comment, publish, delete]
HelpdeskEnv = from_functions(
    "helpdesk", FUNCTIONS, build, solve, free=["log", "updated", "text", "comment_id"]
)
