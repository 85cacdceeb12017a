"""From the file of a tool list to its environment classes. Their engine is imported on first use."""

import os
import re
import warnings
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from orgos_env.core.result import echo
from tool_envs.errors import UsageError, user_options
from tool_envs.tools.documents import JSON_LIMIT, YAML_LIMIT, parse_json, parse_yaml

if TYPE_CHECKING:
    from orgos_env.toollist import ToolList, ToolListEnv

SIDE_LIMIT = 4 * 2**20

_MOST_NAMED = 5
_SOURCE = re.compile(r"(?is)(.+\.(?:json|ya?ml))(?:\.tools(\d{1,4})\.part(\d{1,4}))?(\.chat)?")


def is_tool_list(env: object) -> bool:
    """Whether this is such a file, or the name of one of its simulators, which begins with the file's."""
    return isinstance(env, str | os.PathLike) and bool(_SOURCE.fullmatch(os.fspath(env)))


def list_path(source: object) -> Path:
    return Path(os.path.expanduser(_parts(source)[1]))  # noqa: PTH111  `Path.expanduser` raises on `~draft`.


def side_path(path: Path) -> Path:
    return path.with_suffix(".side.toml")


def read_tool_list(source: object) -> "ToolList":
    """With its side file, if it has one."""
    path = list_path(source)
    side, limit = side_path(path), JSON_LIMIT if path.suffix.lower() == ".json" else YAML_LIMIT
    content, notes = _content(path, limit), _content(side, SIDE_LIMIT) if side.exists() else b""
    try:
        return _tool_list(path.name, content, notes)
    except ValueError as error:
        raise UsageError(f"{echo(path.name)}: {error}") from None


def list_classes(source: object, max_tools: int | None = None) -> "list[type[ToolListEnv]]":
    """Its sets of alike tools, or the one simulator that the source names."""
    _, size, part, chat = _parts(source).groups()
    tools = read_tool_list(source)
    if chat and not part:
        return [tools.whole()]
    with user_options():
        sets = tools.sets(int(size) if size else max_tools)
    if part and not 0 < int(part) <= len(sets):
        raise UsageError(f"{tools.name} has no part {part} at that number of tools.")
    return [sets[int(part) - 1]] if part else sets


def list_class(source: object) -> "type[ToolListEnv]":
    """The simulator that shows the whole list, unless the source names a part."""
    return list_classes(source)[0] if _parts(source)[3] else read_tool_list(source).whole()


def _parts(source: object) -> re.Match[str]:
    if not (found := _SOURCE.fullmatch(str(source))):
        raise UsageError(
            f"The name of a tool list ends in .json, .yaml or .yml, and {echo(str(source))} does not."
        )
    return found


def _content(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"{echo(path.name)}: It cannot be read: {error.strerror}.") from None
    if len(content) > limit:
        advice = " Convert it to JSON." * (path.suffix.lower() in (".yaml", ".yml"))
        raise UsageError(f"{echo(path.name)}: It is larger than the limit of {limit // 2**20} MiB.{advice}")
    return content


@lru_cache(maxsize=8)
def _tool_list(name: str, content: bytes, notes: bytes) -> "ToolList":
    from orgos_env.toollist import ToolList

    document = parse_json(content) if name.lower().endswith(".json") else parse_yaml(content)
    try:
        side = notes.decode("utf-8-sig")
    except UnicodeError:
        raise UsageError("Its side file is not UTF-8 text, as TOML must be. Save it as UTF-8.") from None
    tools = ToolList(re.sub(r"[^\w.-]+", "_", name), document, side)
    if names := tools.unusable:
        some = ", ".join(map(echo, names[:_MOST_NAMED])) + " and others" * (len(names) > _MOST_NAMED)
        warnings.warn(f"Left out of {echo(name)}: {some}. `orgos check` says why.", stacklevel=2)
    return tools
