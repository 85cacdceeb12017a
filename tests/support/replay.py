"""Replaying stored episodes and training rows through the tool class, from the file alone."""

import json

from tool_envs import call_tool, factory


def lines(folder):
    return [json.loads(line) for line in (folder / "episodes.jsonl").read_text().splitlines()]


def replayed_lines(folder, make):
    """The folder's lines, having checked that the calls in each give its score and its success."""
    records = lines(folder)
    assert records
    tools = make()
    for record in records:
        tools.reset(**{option: record[option] for option in ("seed", "task", "difficulty", "split")})
        for message in record["messages"]:
            for call in message.get("tool_calls", ()):
                call_tool(tools, call["function"]["name"], call["function"]["arguments"])
        assert (tools.grade.score, tools.grade.success) == (record["score"], record["success"])
        reached = [count for code, count in record["errors"].items() if code != "unparsed_call"]
        assert sum(tools.grade.errors.values()) == sum(reached)
    return records


def calls_in(row):
    return [call["function"] for message in row["messages"] for call in message.get("tool_calls", ())]


def names_shown(row):
    return [schema["function"]["name"] for schema in row["tools"]]


def replayed(row, env):
    """The tools after a training row's calls, having checked that each gives the result that the row holds."""
    tools = factory(env)()
    request = next(each["content"] for each in row["messages"] if each["role"] == "user")
    assert request == tools.reset(**row)
    results = [call_tool(tools, call["name"], call["arguments"]) for call in calls_in(row)]
    assert results == [message["content"] for message in row["messages"] if message["role"] == "tool"]
    return tools
