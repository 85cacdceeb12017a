"""A whole list: the tools that can be trained on, those that cannot, and the simulators that they make."""

from collections.abc import Iterator, Sequence
from typing import Any

from orgos_env.core.result import echo, suggest
from orgos_env.core.schemas.refs import SchemaError
from orgos_env.toollist.env import ToolListEnv, env_class
from orgos_env.toollist.likeness import ToolSet, tool_sets
from orgos_env.toollist.meaning.slots import ArgumentSlot
from orgos_env.toollist.reading.entries import LeftOut, ListedTool, ToolListError, listed_tools
from orgos_env.toollist.reading.openapi import is_openapi, operations
from orgos_env.toollist.reading.side import SideFile, read_side_file
from orgos_env.toollist.tool import KnownTool, known_tool

TOOL_LIMIT, SET_SIZE = 5000, 6
_FEWEST_TO_WITHHOLD = 4


class ToolList:
    """It is made from the data of an MCP `tools/list` result, a list of OpenAI tools or an OpenAPI 3 document.

    Args:
        name: What logs call its simulators.
        document: The data, as `json.load` gives it.
        side_file: The text of a side file.

    Raises:
        ToolListError: Either has a mistake, or no tool is left.
    """

    def __init__(self, name: str, document: Any, side_file: str = "") -> None:
        self.name, side = name, read_side_file(side_file)
        entries = [*(operations(document) if is_openapi(document) else listed_tools(document))]
        if len(entries) > TOOL_LIMIT:
            raise ToolListError(f"It has {len(entries):,} tools, and the limit is {TOOL_LIMIT:,}.")
        _check_names([*side.leave_out, *side.tools], [each.name for each in entries], "tool")
        found = [*_known(entries, side)]
        self.tools = [each for each in found if isinstance(each, KnownTool)]
        self.left_out = [each for each in found if isinstance(each, LeftOut)]
        self.unusable = [each.name for each in self.left_out if each.name not in side.leave_out]
        if not self.tools:
            reasons = "".join(f" {echo(name)}: {reason}" for name, reason in self.left_out[:3])
            raise ToolListError(f"It has no tool that a request can be made for.{reasons}")
        for tool in (each for each in self.tools if each.name in side.tools):
            _check_names([*side.tools[tool.name].values], [*_places(tool.slots)], f"argument of {tool.name}")
        if not self.left_out:
            _check_names(
                [*side.values], [name for tool in self.tools for name in _places(tool.slots)], "argument"
            )

    def whole(self) -> type[ToolListEnv]:
        """One simulator that shows every tool. It asks for none that another could be taken for, and warns of those."""
        return env_class(f"{self.name}.chat", ToolSet(self.tools, ()))

    def sets(self, max_tools: int | None = None) -> list[type[ToolListEnv]]:
        """Simulators that between them ask for every tool. By default each shows 6, and has one to withhold."""
        count = len(self.tools)
        if max_tools is not None and (type(max_tools) is not int or max_tools < 1):
            raise ToolListError(f"max_tools must be a whole number from 1 up, not {max_tools!r}.")
        size = min(max_tools or min(SET_SIZE, count - (count >= _FEWEST_TO_WITHHOLD)), count)
        sets = tool_sets(self.tools, size)
        if len(sets) == 1:
            return [self.whole()]
        return [env_class(f"{self.name}.tools{size}.part{at}.chat", each) for at, each in enumerate(sets, 1)]


def _known(entries: Sequence[ListedTool | LeftOut], side: SideFile) -> Iterator[KnownTool | LeftOut]:
    seen, unwanted = set(), {*side.leave_out}
    for entry in entries:
        if entry.name in unwanted:
            yield LeftOut(entry.name, "The side file leaves it out.")
        elif isinstance(entry, LeftOut):
            yield entry
        elif entry.name in seen:
            yield LeftOut(entry.name, "An earlier tool has the same name.")
        else:
            seen.add(entry.name)
            try:
                yield known_tool(entry, side.notes(entry.name))
            except SchemaError as error:
                yield LeftOut(entry.name, str(error))


def _places(slots: Sequence[ArgumentSlot]) -> Iterator[str]:
    for slot in slots:
        yield from (slot.name, ".".join(slot.path), *_places(slot.members))


def _check_names(given: Sequence[str], known: Sequence[str], what: str) -> None:
    for name in sorted({*given}.difference(known)):
        near = suggest(name, dict.fromkeys(known))
        raise ToolListError(
            f"The side file names {echo(name)}, which is no {what}. {near * near.endswith('?')}".strip()
        )
