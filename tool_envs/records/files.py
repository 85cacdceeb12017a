"""From a path to its text."""

import bz2
import codecs
import gzip
import lzma
import os
import warnings
import zlib
from collections.abc import Callable, Generator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from tool_envs.errors import UsageError

_COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_NOT_UTF_8 = "this is not UTF-8 text. It may be Windows-1252 or UTF-16. Save the file as UTF-8."


class CutLineWarning(UserWarning):
    """A file's last line is incomplete: its writer was killed, or is still at work."""


def warn_cut(path: Path | str, line: int) -> None:
    message = f"{path}, line {line}: the last line is cut short or broken, and was left out."
    warnings.warn(message, CutLineWarning, stacklevel=3)


def expand(path: Path | str) -> Path:
    """The path, with `~` as the home folder."""
    return Path(os.path.expanduser(path))  # noqa: PTH111  `Path.expanduser` raises on a name like `~draft`.


def plain_name(path: Path) -> str:
    """A file's name before it was compressed."""
    return path.stem if path.suffix.lower() in _COMPRESSED else path.name


def find(path: Path) -> Path | None:
    """The file, or else a compressed copy that stands in its place."""
    return next(filter(Path.is_file, (Path(f"{path}{suffix}") for suffix in ("", *_COMPRESSED))), None)


def text_lines(path: Path | str, *, may_be_cut: bool = True) -> Generator[str, None, None]:
    """Stream the lines of a UTF-8 file, whatever its compression, byte-order mark and line ends.

    If it `may_be_cut`, as a log may, half a character at its very end is left out.
    """
    file = expand(path)
    number = 0
    with _COMPRESSED.get(file.suffix.lower(), open)(file, "rb") as raw:
        try:
            for block in raw:
                for line in block.splitlines(keepends=True):
                    number += 1
                    yield _decoded(line, f"{path}, line {number}", may_be_cut)
        except EOFError:
            warn_cut(path, number + 1)
        except (OSError, zlib.error, lzma.LZMAError) as error:
            raise UsageError(f"{path} cannot be read as a {file.suffix} file: {error}.") from None


def _decoded(line: bytes, where: str, may_be_cut: bool) -> str:
    content = line.rstrip(b"\r\n")
    ending = "" if content == line else "\n"
    try:
        text, _ = codecs.utf_8_decode(content, "strict", bool(ending) or not may_be_cut)
    except UnicodeDecodeError:
        raise UsageError(f"{where}: {_NOT_UTF_8}") from None
    if "\0" in text[:2]:  # UTF-16 without a byte-order mark is valid UTF-8.
        raise UsageError(f"{where}: {_NOT_UTF_8}")
    return text.removeprefix("\ufeff") + ending


def read_text(path: Path | str, *, may_be_cut: bool = False) -> str:
    """A file's whole text."""
    return "".join(text_lines(path, may_be_cut=may_be_cut))


def read_start(path: Path | str) -> str:
    """Enough of a file's text to tell its format."""
    with (
        warnings.catch_warnings(action="ignore", category=CutLineWarning),
        closing(text_lines(path)) as lines,
    ):
        return "".join(islice(filter(str.strip, lines), 200))
