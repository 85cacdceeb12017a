"""Files that exist only while work is in progress: drafts and locks."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tool_envs.errors import UsageError

# By default these end Python without running a `finally`.
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]

# A forked worker inherits this, so each file has the process that it belongs to.
_OWNERS: dict[Path, int] = {}


def _remove(path: Path) -> None:
    with suppress(OSError):  # Windows removes no open file.
        path.unlink()


def _remove_all_and_end(ending: int, frame: object) -> None:
    for path, owner in list(_OWNERS.items()):
        if owner == os.getpid():
            _remove(path)
    signal.signal(ending, signal.SIG_DFL)
    signal.raise_signal(ending)


@contextmanager
def scratch(path: Path) -> Iterator[None]:
    """Remove the file when the block ends, even if SIGTERM ends it. A program's own handlers stay."""
    with ExitStack() as cleanup:
        if threading.current_thread() is threading.main_thread():
            for ending in _ENDINGS:
                if signal.getsignal(ending) is signal.SIG_DFL:
                    signal.signal(ending, _remove_all_and_end)
                    cleanup.callback(_restore, ending)
        _OWNERS[path] = os.getpid()
        # Once a lock's file is gone, another thread may take it, and forget it first.
        cleanup.callback(_OWNERS.pop, path, None)
        cleanup.callback(_remove, path)
        yield


def _restore(ending: int) -> None:
    if signal.getsignal(ending) is _remove_all_and_end:
        signal.signal(ending, signal.SIG_DFL)


@contextmanager
def locked(folder: Path, work: str, *, wait: bool = False) -> Iterator[None]:
    """Keep a second `work`, such as an evaluation, out of the folder. The lock goes with the process."""
    from filelock import FileLock, Timeout  # It brings in asyncio, which is slow to import.

    path = folder / f".orgos-{work}.lock"
    try:
        held = FileLock(path).acquire(blocking=wait)
    except Timeout:
        raise UsageError(f"Another {work} is writing to {folder}.") from None
    with held, scratch(path):
        yield
