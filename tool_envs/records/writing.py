"""Writing stored files so that a kill or a full disk loses nothing that was already written."""

import json
import mmap
import shutil
import uuid
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import BaseModel

from tool_envs.records.files import CutLineWarning, expand
from tool_envs.records.reading import read_values
from tool_envs.records.scratch import scratch

_DRAFT = ".orgos-draft-"


def _to_json(record: BaseModel, **options: Any) -> str:
    # The standard encoder escapes lone surrogates, which pydantic's refuses.
    data = record.model_dump()
    fields = type(record).model_fields
    kept = {key: value for key, value in data.items() if value is not None or fields[key].is_required()}
    return json.dumps(kept, **options) + "\n"


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """A failed write does not say which file it was."""
    try:
        yield
    except OSError as error:
        if error.filename and not Path(error.filename).name.startswith(_DRAFT):
            raise  # It names a file already, such as one that is being read.
        raise OSError(error.errno, error.strerror, str(path)) from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft to write to, which takes the file's place only if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{_DRAFT}{uuid.uuid4().hex}")
    with _naming(path), scratch(draft):
        with draft.open("xb") as file:
            yield file
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)


def write_atomic(path: Path | str, content: str | bytes) -> None:
    """Write a whole file by rename, so that it is either the old one or the new one. Text is UTF-8."""
    with replacing(expand(path)) as file:
        file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)


def write_json(path: Path | str, record: BaseModel) -> None:
    """Write a summary, by rename."""
    write_atomic(path, _to_json(record, indent=2))


def write_lines(path: Path | str, records: Iterable[BaseModel]) -> None:
    """Write a whole JSON Lines file, by rename. `records` may be streamed from that same file."""
    with replacing(expand(path)) as file:
        file.writelines(_to_json(record).encode() for record in records)


def replace_line(path: Path, old: BaseModel, new: BaseModel) -> bool:
    """Drop a record's line and append another, touching only the lines from there on. False if there is none."""
    if not path.is_file() or not path.stat().st_size:
        return False
    line = _to_json(old).encode()
    with _naming(path), path.open("r+b") as file:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
            start, size = view.rfind(line), len(view)
            if start < 0 or view[-1:] != b"\n":
                return False
            rest = view[start + len(line) :] + _to_json(new).encode()
        file.seek(size)
        file.write(b" " * (start + len(rest) - size))  # A full disk fails here, before any line is touched.
        file.seek(start)
        file.write(rest)
        file.truncate()
    return True


def _ends_whole(path: Path) -> bool:
    """Whether the file ends as this module's own do. It reads only the last line."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
        last = view[view.rfind(b"\n", 0, -1) + 1 :]
    try:
        return last.endswith(b"\n") and isinstance(json.loads(last.decode()), dict)
    except (ValueError, RecursionError):
        return False


def mend(path: Path) -> None:
    """Leave a file as whole lines of UTF-8, ready for one more. A last line that was left cut is removed."""
    if path.is_file() and path.stat().st_size and not _ends_whole(path):
        with warnings.catch_warnings(action="ignore", category=CutLineWarning), replacing(path) as file:
            file.writelines(f"{json.dumps(value)}\n".encode() for _, value in read_values(path))


def append_line(path: Path, record: BaseModel) -> None:
    """Add a record to a JSON Lines file, which is mended first."""
    path.parent.mkdir(parents=True, exist_ok=True)
    mend(path)
    with _naming(path), path.open("ab") as file:
        file.write(_to_json(record).encode())
