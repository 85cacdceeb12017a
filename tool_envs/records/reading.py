"""Reading stored files, however an editor, another platform or a kill has left them."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails, from_json

from tool_envs.errors import UsageError
from tool_envs.records import layout
from tool_envs.records.files import expand, find, read_text, text_lines, warn_cut
from tool_envs.records.formats import EpisodeRecord, MetricsRecord

M = TypeVar("M", bound=BaseModel)

_NEXT_VALUE = re.compile(r"[^\s\[\],]")


@contextmanager
def _parsing(path: Path | str, line: int | None = None) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        where = f"{path}, line {line or error.lineno}, column {error.colno}"
        raise UsageError(f"{where}: not valid JSON ({error.msg.removesuffix(' at')}).") from None
    except (RecursionError, ValueError):
        where = f"{path}, line {line}" if line else f"{path}"
        raise UsageError(f"{where}: the JSON is nested too deep, or a number in it is too long.") from None


def validate(model: type[M], data: Any, where: str) -> M:
    """`data` as a `model`, or else one line that says `where` which key is wrong."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise UsageError(f"{where}: {_problem(error.errors()[0])}.") from None


def _problem(error: ErrorDetails) -> str:
    key = ".".join(str(part) for part in error["loc"] if "[" not in str(part))  # Not a union's members.
    if error["type"] == "missing":
        return f"the key {key} is missing"
    if error["type"] == "value_error":
        problem = error["msg"].removeprefix("Value error, ").rstrip(".")
        return f"in {key}, {problem}" if key else problem
    advice = "It should be a mapping of keys to values" if error["type"] == "model_type" else error["msg"]
    return f"{key or 'it'} is {error['input']!r:.80}. {advice}"


def _whole_entries(text: str) -> Any:
    """What JSON that breaks off holds, up to the end of its last whole object. Otherwise `None`."""
    end = text.rfind("}") + 1
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        if (
            0 < end <= error.pos
            and not text[error.pos :].lstrip().startswith("]")
            and error.msg != "Extra data"
        ):
            with suppress(ValueError):
                return from_json(text[:end], allow_partial=True)
    except (RecursionError, ValueError):
        pass
    return None


def read_json(path: Path | str, model: type[M], *, may_be_cut: bool = False) -> M:
    """A file that holds one JSON value. `may_be_cut` is for logs that are not written by rename."""
    text = read_text(path, may_be_cut=may_be_cut)
    if may_be_cut and (data := _whole_entries(text)) is not None:
        warn_cut(path, text.rstrip().count("\n") + 1)
        return validate(model, data, str(path))
    with _parsing(path):
        data = json.loads(text)
    return validate(model, data, str(path))


def _may_be_cut(line: str, is_log: bool) -> bool:
    """A killed writer leaves no line end, though an editor may have added one to a log."""
    text = line.strip()
    is_unfinished = not line.endswith("\n") or (is_log and not text.endswith("}"))
    return text.startswith("{") and is_unfinished


def _one_a_line(
    lines: Iterable[tuple[int, str]], path: Path | str, is_log: bool
) -> Iterator[tuple[int, Any]]:
    broken: tuple[int, UsageError] | None = None
    for number, line in lines:
        if broken:
            raise broken[1]
        try:
            with _parsing(path, number):
                value = json.loads(line.strip())
        except UsageError as error:
            if not _may_be_cut(line, is_log):
                raise
            broken = number, error
        else:
            yield number, value
    if broken:
        warn_cut(path, broken[0])


def _indented(path: Path | str) -> Iterator[tuple[int, Any]]:
    text, decoder = read_text(path), json.JSONDecoder()
    number, start, end = 1, 0, 0
    while found := _NEXT_VALUE.search(text, end):
        number += text.count("\n", start, found.start())
        start = found.start()
        with _parsing(path):
            value, end = decoder.raw_decode(text, start)
        yield number, value


def read_values(path: Path | str, *, is_log: bool = True) -> Iterator[tuple[int, Any]]:
    """Each value of JSON Lines, of a JSON list or of indented objects end to end, and the line where it starts."""
    lines = ((number, line) for number, line in enumerate(text_lines(path), 1) if line.strip())
    start = list(islice(lines, 2))
    first = start[0][1].strip() if start else ""
    # A lone brace is a first line that was cut.
    if first.startswith("[") or (first == "{" and start[1:]):
        yield from _indented(path)
    else:
        yield from _one_a_line(chain(start, lines), path, is_log)


def read_lines(path: Path | str, model: type[M]) -> Iterator[M]:
    """Stream a JSON Lines file. A broken line raises, unless it is the last, which only warns."""
    keys = {field.alias or name for name, field in model.model_fields.items()}
    for number, value in read_values(path):
        where = f"{path}, line {number}"
        if isinstance(value, dict) and keys.isdisjoint(value):
            for key in (key for key, inner in value.items() if isinstance(inner, list)):
                raise UsageError(f"{where}: save the list {key!r:.80} by itself, or as one object a line.")
        yield validate(model, value, where)


def read_episodes(path: Path | str) -> Iterator[EpisodeRecord]:
    """Stream the episodes of a file, or of an evaluation folder.

    A run folder gives those of its stages in turn, which `policy` tells apart.
    """
    folder, files = expand(path), [path]
    if folder.is_dir():
        folders = (folder, *(layout.stage_folder(folder, stage) for stage in layout.STAGES))
        if not (files := [file for each in folders if (file := find(each / layout.EPISODES))]):
            raise UsageError(
                f"{path} holds no {layout.EPISODES}. Name an evaluation folder, a run or a file."
            )
    return chain.from_iterable(read_lines(file, EpisodeRecord) for file in files)


def read_metrics(path: Path | str) -> list[MetricsRecord]:
    """The lines of a `metrics.jsonl`."""
    return list(read_lines(path, MetricsRecord))
