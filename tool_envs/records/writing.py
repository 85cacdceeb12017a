"""Writing stored files so that a kill or a full disk loses nothing that was already written."""

import json
import mmap
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Self

from pydantic import BaseModel

from tool_envs.records.reading import read_text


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
        raise OSError(error.errno, error.strerror, str(path)) from error


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        with _naming(path):
            with draft.open("wb") as file:
                yield file
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomic(path: Path | str, content: str | bytes) -> None:
    """Write a whole file by rename, so that it is either the old one or the new one."""
    with _replacing(Path(path)) as file:
        file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)


def write_json(path: Path | str, record: BaseModel) -> None:
    """Write a summary, by rename."""
    write_atomic(path, _to_json(record, indent=2))


def write_lines(path: Path | str, records: Iterable[BaseModel]) -> None:
    """Write a whole JSON Lines file, by rename. `records` may be streamed from that same file."""
    with _replacing(Path(path)) as file:
        file.writelines(_to_json(record).encode() for record in records)


def _mend(path: Path) -> None:
    """Leave the file as whole lines of UTF-8, ready for one more."""
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.read(4))
    if not encoding.startswith("utf-8"):
        write_atomic(path, read_text(path))
    if not path.stat().st_size:
        return
    with path.open("r+b") as file:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
            end = len(view)
            while end and view[end - 1 : end].isspace():
                end -= 1
            start = max(view.rfind(b"\n", 0, end), view.rfind(b"\r", 0, end)) + 1
            last, closed = view[start:end], view[-1:] == b"\n"
        try:
            json.loads(last)
        except (ValueError, RecursionError):
            file.truncate(start)
        else:
            file.seek(0, 2)
            file.write(b"" if closed else b"\n")


class JsonlWriter:
    """Appends records to a file, each flushed at once. Threads may share it.

    A last line that an earlier writer left cut is removed first.
    """

    def __init__(self, path: Path | str) -> None:
        self._path = Path(path)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if self._path.is_file():
            _mend(self._path)
        self._file = self._path.open("ab")
        self._lock = threading.Lock()

    def write(self, record: BaseModel) -> None:
        line = _to_json(record).encode()
        with self._lock, _naming(self._path):
            self._file.write(line)
            self._file.flush()

    def close(self) -> None:
        with _naming(self._path):
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
