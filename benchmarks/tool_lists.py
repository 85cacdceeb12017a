"""The start-up of a list of tools, as the list grows."""

import time
from itertools import islice, product
from typing import Any

from benchmarks.measure import Row
from orgos_env.core.names import SURNAMES
from orgos_env.toollist import ToolList
from tool_envs import make_dataset, suite

_THINGS = ("order", "invoice", "ticket", "shipment", "booking")
_VERBS = ("get", "list", "create", "update", "delete")
_SMALL, _LARGE = 100, 1000


def _tool(sort: str, thing: str, verb: str) -> dict[str, Any]:
    record: dict[str, Any] = {f"{thing}_id": {"type": "string", "description": f"The ID of the {thing}."}}
    details: dict[str, Any] = {"title": {"type": "string"}, "status": {"enum": ["open", "held", "closed"]}}
    properties = {"get": record, "delete": record, "update": record | details}.get(verb, details)
    noun = f"{sort} {thing}s" if verb == "list" else f"a {sort} {thing}"
    schema = {"type": "object", "properties": properties, "required": [*properties][:1]}
    return {"name": f"{verb}_{sort}_{thing}", "description": f"{verb.title()} {noun}.", "inputSchema": schema}


def _seconds(start: int, count: int) -> float:
    """No two measurements share a tool, since each is worked out once in a process."""
    tools = [
        _tool(*each)
        for each in islice(product(map(str.lower, SURNAMES), _THINGS, _VERBS), start, start + count)
    ]
    begin = time.process_time()
    make_dataset(suite(ToolList(f"tools{count}", tools).sets()), count // 10)
    return time.process_time() - begin


def run() -> list[Row]:
    _seconds(0, 25)
    small, large = _seconds(25, _SMALL), _seconds(25 + _SMALL, _LARGE)
    value = f"{small:.2f} s to {large:.2f} s, {large / small:.1f} times"
    name = f"A tool list, its sets and their first rows, tools: {_SMALL} to {_LARGE:,}"
    return [Row(name, value, "about 10: at most 12", large <= 12 * small)]
