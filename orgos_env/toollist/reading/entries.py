"""The tools in an MCP `tools/list` result or in a list of OpenAI's tools."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

_SCHEMA_KEYS = ("inputSchema", "input_schema")


class ToolListError(ValueError):
    """A tool list, or the file beside it, has a mistake."""


class ListedTool(NamedTuple):
    """It is JSON data throughout.

    Attributes:
        shown: The tool as a model sees it, in OpenAI's form.
        reads: Whether it changes nothing, if the list says.
        output: The schema of its result, if the list has one.
    """

    shown: dict[str, Any]
    title: str = ""
    reads: bool | None = None
    output: Any = None

    @property
    def name(self) -> str:
        return str(self.shown["function"].get("name"))


class LeftOut(NamedTuple):
    name: str
    reason: str


def listed_tools(document: Any) -> Iterator[ListedTool | LeftOut]:
    if isinstance(document, dict):
        document = document.get("result", document)
    if isinstance(document, dict):
        document = document.get("tools", document.get("functions"))
    if not isinstance(document, list):
        raise ToolListError(
            "It is not an MCP tools/list result, a list of OpenAI tools or an OpenAPI 3 document."
        )
    for number, entry in enumerate(document, 1):
        function = entry.get("function", entry) if isinstance(entry, dict) else None
        if not (isinstance(function, dict) and isinstance(function.get("name"), str)):
            yield LeftOut(f"entry {number}", "It is not a function with a name.")
        elif "function" not in entry:
            yield _flat_tool(entry)
        elif entry.get("type", "function") == "function":
            yield ListedTool(entry)
        else:
            yield LeftOut(function["name"], "Its `type` is not 'function'.")


def _flat_tool(entry: Mapping[str, Any]) -> ListedTool:
    """MCP's, Anthropic's, and those of OpenAI's Responses API."""
    function = {key: entry[key] for key in ("name", "description", "parameters", "strict") if key in entry}
    for key in filter(entry.__contains__, _SCHEMA_KEYS):
        function["parameters"] = entry[key]
    hints = entry["annotations"] if isinstance(entry.get("annotations"), dict) else {}
    title, reads = entry.get("title") or hints.get("title"), hints.get("readOnlyHint")
    return ListedTool(
        {"type": "function", "function": function},
        title if isinstance(title, str) else "",
        reads if isinstance(reads, bool) else None,
        entry.get("outputSchema"),
    )
