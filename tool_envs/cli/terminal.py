"""Printing. Whatever a model or a file holds stays text: no markup is read, and no escape gets through."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

from rich.cells import cell_len

from orgos_env.core.result import UNSHOWABLE

_SECONDS_BETWEEN_LINES = 10
_MOST_NAMES = 10


def plain(text: str) -> str:
    r"""The text with control characters and lone surrogates spelled out, apart from line breaks and tabs.

    >>> plain("\x1b[2J\ud800")
    '\\x1b[2J\\ud800'
    """
    return UNSHOWABLE.sub(lambda found: found[0] if found[0] in "\n\t" else ascii(found[0])[1:-1], text)


def say(text: str = "", *, error: bool = False) -> None:
    """Print a line at once, to standard output or to standard error."""
    stream = sys.stderr if error else sys.stdout
    encoding = stream.encoding or "utf-8"
    print(plain(text).encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def some(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print aligned columns. A row is one line however narrow the terminal, so no figure is ever cut."""
    tables([[header, *rows]])


def tables(sections: Iterable[Sequence[Sequence[str]]]) -> None:
    """Print tables one below another, with their columns in line. The first row of each is its header."""
    blocks = [[[plain(" ".join(cell.split())) for cell in row] for row in rows] for rows in sections]
    widths = [max(map(cell_len, column)) for column in zip(*chain(*blocks), strict=True)]
    for position, (header, *rows) in enumerate(blocks):
        if position:
            say()
        for row in (header, ["-" * width for width in widths], *rows):
            padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
            say("  ".join(padded).rstrip())


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Give a function to call with (done, total). It draws a bar, or in a log a line now and then."""
    if not sys.stderr.isatty():
        last = time.monotonic()

        def log(done: int, total: int) -> None:
            nonlocal last
            if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
                last = time.monotonic()
                say(f"{label}: {done}/{total or '?'}", error=True)

        yield log
        return

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(plain(label)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)
