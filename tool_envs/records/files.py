"""From a path to its text."""

import bz2
import gzip
import io
import json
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


def text_lines(path: Path | str) -> Generator[str, None, None]:
    """Stream a file's lines, whatever its compression, byte-order mark and line ends."""
    file = expand(path)
    number = 0
    with _COMPRESSED.get(file.suffix.lower(), open)(file, "rb") as raw:
        try:
            # A cut can fall inside a character, so undecodable bytes must not stop the reading.
            with io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]), errors="replace") as text:
                for line in text:
                    number += 1
                    yield line
        except EOFError:
            warn_cut(path, number + 1)
        except (OSError, zlib.error, lzma.LZMAError) as error:
            raise UsageError(f"{path} cannot be read as a {file.suffix} file: {error}.") from None


def read_text(path: Path | str) -> str:
    """A file's whole text."""
    return "".join(text_lines(path))


def read_start(path: Path | str) -> str:
    """Enough of a file's text to tell its format."""
    with (
        warnings.catch_warnings(action="ignore", category=CutLineWarning),
        closing(text_lines(path)) as lines,
    ):
        return "".join(islice(filter(str.strip, lines), 200))
