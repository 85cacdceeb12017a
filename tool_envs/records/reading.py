"""Reading stored files, however an editor, another platform or a kill has left them."""

import io
import json
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from tool_envs.errors import UsageError
from tool_envs.records.formats import EpisodeRecord, MetricsRecord

M = TypeVar("M", bound=BaseModel)


class CutLineWarning(UserWarning):
    """A file's last line is incomplete: its writer was killed, or is still at work."""


def _open(path: Path | str) -> TextIO:
    raw = Path(path).open("rb")  # noqa: SIM115 - closed with its wrapper
    # A cut can fall inside a character, so undecodable bytes must not stop the reading.
    return io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]), errors="replace")


def read_text(path: Path | str) -> str:
    """A file's text, whatever its byte-order mark and line ends."""
    with _open(path) as file:
        return file.read()


def read_start(path: Path | str) -> str:
    """Enough of a file's text to tell its format."""
    with _open(path) as file:
        return file.read(65_536).lstrip()


def _parse(text: str, path: Path | str, line: int | None = None) -> Any:
    try:
        return json.loads(text)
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
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        message = first["msg"].removeprefix("Value error, ")
        if first["type"] == "missing":
            problem = f"the key {key} is missing"
        elif first["type"] == "model_type":
            problem = f"{key or 'it'} should be a JSON object"
        elif key:
            problem = f"{key} is {first['input']!a:.80}. {message}"
        else:
            problem = message
        raise UsageError(f"{where}: {problem}.") from None


def _warn_cut(path: Path | str, line: int) -> None:
    message = f"{path}, line {line}: the last line is cut short or broken, and was left out."
    warnings.warn(message, CutLineWarning, stacklevel=3)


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
    text = read_text(path)
    if may_be_cut and (data := _whole_entries(text)) is not None:
        _warn_cut(path, text.rstrip().count("\n") + 1)
        return validate(model, data, str(path))
    return validate(model, _parse(text, path), str(path))


def read_lines(path: Path | str, model: type[M]) -> Iterator[M]:
    """Stream a JSON Lines file. A broken line raises, unless it is the last, which only warns."""
    broken: tuple[int, UsageError] | None = None
    with _open(path) as file:
        for number, line in enumerate(file, 1):
            # Files joined end to end have byte-order marks in the middle.
            if not (line := line.lstrip("\ufeff").strip()):
                continue
            if broken:
                raise broken[1]
            try:
                data = _parse(line, path, number)
            except UsageError as error:
                if not line.startswith("{"):
                    raise
                broken = number, error
            else:
                yield validate(model, data, f"{path}, line {number}")
    if broken:
        _warn_cut(path, broken[0])


def read_episodes(path: Path | str) -> Iterator[EpisodeRecord]:
    """Stream an `episodes.jsonl` or a `rollouts.jsonl`."""
    return read_lines(path, EpisodeRecord)


def read_metrics(path: Path | str) -> list[MetricsRecord]:
    """The lines of a `metrics.jsonl`."""
    return list(read_lines(path, MetricsRecord))
