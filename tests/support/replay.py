"""Replaying an evaluation folder through the tool class, from the file alone."""

import json

from tool_envs import call_tool


def lines(folder):
    return [json.loads(line) for line in (folder / "episodes.jsonl").read_text().splitlines()]


def replayed_lines(folder, factory):
    """The folder's lines, having checked that the calls in each give its score and its success."""
    records = lines(folder)
    assert records
    tools = factory()
    for record in records:
        tools.reset(**{option: record[option] for option in ("seed", "task", "difficulty", "split")})
        for message in record["messages"]:
            for call in message.get("tool_calls", ()):
                call_tool(tools, call["function"]["name"], call["function"]["arguments"])
        assert (tools.get_reward(), tools.grade.success) == (record["score"], record["success"])
        reached = [count for code, count in record["errors"].items() if code != "unparsed_call"]
        assert sum(tools.grade.errors.values()) == sum(reached)
    return records
