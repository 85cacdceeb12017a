"""Putting a report's files in a folder, without harm to any other file there.

Each file ends with a seal: a digest of its name and content. One that was edited or renamed no longer matches its
seal, and is the user's from then on.
"""

import base64
import hashlib
import itertools
import os
import warnings
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from tool_envs.records import layout, write_atomic

_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
# Release 0.1.0 sealed nothing. Its pages hold this digest of their script, and a copy of each of their figures.
_UNSEALED_PAGE = b"script-src 'sha256-iL2W/Og1+yWGD8uuNoki2LZLQyvVIUu+SiSTvW3DFtA='"


def page_in(folder: Path) -> Path:
    """Where this folder's page is written."""
    return _place(folder / layout.REPORT)


def write_files(folder: Path, page: str, figures: Mapping[str, bytes | None]) -> tuple[Path, list[Path]]:
    """Replace the folder's report, and say where the page and the figures went. `None` removes a figure."""
    plots = next(path for path in _names(folder / layout.PLOTS) if path.is_dir() or not os.path.lexists(path))
    _retire_unsealed(folder / layout.REPORT, [plots / name for name in figures])
    written = [_write(plots / name, png.removesuffix(_PNG_END)) for name, png in figures.items() if png]
    page_path = _write(folder / layout.REPORT, page.encode(errors="backslashreplace"))
    # An earlier report's file would pass for this one's.
    for usual in (folder / layout.REPORT, *(plots / name for name in figures)):
        for path in (usual, *usual.parent.glob(f"{usual.stem}-*{usual.suffix}")):
            if path not in (page_path, *written) and _is_sealed(path):
                path.unlink()
    return page_path, written


def _write(usual: Path, body: bytes) -> Path:
    path = _place(usual)
    if path != usual:
        message = f"{usual} is not as a report wrote it, so it was left alone. The new one is {path.name}."
        warnings.warn(message, stacklevel=4)
    write_atomic(path, body + _seal(path, body))
    return path


def _names(usual: Path) -> Iterator[Path]:
    yield usual
    for number in itertools.count(2):
        yield usual.with_stem(f"{usual.stem}-{number}")


def _place(usual: Path) -> Path:
    return next(path for path in _names(usual) if not os.path.lexists(path) or _is_sealed(path))


def _seal(path: Path, body: bytes) -> bytes:
    """What follows the body: a comment in a page, and a text chunk and the closing chunk in a PNG."""
    digest = hashlib.sha256(os.fsencode(path.name) + body).hexdigest().encode()
    if path.suffix != ".png":
        return b"\n<!-- orgos report %b -->\n" % digest
    text = b"orgos report\0" + digest
    chunk = b"tEXt" + text
    return len(text).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) + _PNG_END


def _is_sealed(path: Path) -> bool:
    content = _content(path)
    body = content[: -len(_seal(path, b""))]
    return content == body + _seal(path, body)


def _content(path: Path) -> bytes:
    """Nothing for what a report cannot have written, such as a link or a folder."""
    plain = path.is_file() and not path.is_symlink() and os.access(path, os.R_OK)
    return path.read_bytes() if plain else b""


def _retire_unsealed(page: Path, figures: list[Path]) -> None:
    """Such a page may have been edited, so it is kept under another name. The figures that it holds can go."""
    content = _content(page)
    if _UNSEALED_PAGE not in content:
        return
    for figure in figures:
        if (png := _content(figure)) and b'base64,%b"' % base64.b64encode(png) in content:
            figure.unlink()
    kept = next(path for path in _names(page.with_stem(f"{page.stem}.old")) if not os.path.lexists(path))
    page.rename(kept)
    warnings.warn(f"{page} was written by an earlier release, and is kept as {kept.name}.", stacklevel=4)
