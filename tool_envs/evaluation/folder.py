"""An evaluation's folder: claiming it, and taking up an evaluation that was cut off."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tool_envs.errors import UsageError
from tool_envs.evaluation.plan import Plan, Trial
from tool_envs.records import Settings, layout, read_episodes, read_json, write_json, write_lines


def refuse_used(folder: Path) -> None:
    """Raise if the folder holds results."""
    if _is_used(folder):
        resuming = ", or complete them with --resume" if (folder / layout.EPISODES).exists() else ""
        raise UsageError(f"{folder} already holds results. Choose another --out{resuming}.")


def _is_used(folder: Path) -> bool:
    episodes = folder / layout.EPISODES
    return (episodes.is_file() and episodes.stat().st_size > 0) or (folder / layout.SUMMARY).exists()


@contextmanager
def claim(folder: Path, settings: Settings, plan: Plan, *, resume: bool) -> Iterator[set[Trial]]:
    """Hold the folder for one evaluation, and give the trials that it has a score for already."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. An evaluation needs a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with _locked(folder):
        scored: set[Trial] = set()
        if resume and _is_used(folder) and (folder / layout.EPISODES).exists():
            scored = _take_up(folder, settings, plan)
        else:
            refuse_used(folder)
        write_json(folder / layout.SETTINGS, settings)
        yield scored


def _take_up(folder: Path, settings: Settings, plan: Plan) -> set[Trial]:
    def check(name: str, was: object, now: object) -> None:
        if was != now:
            raise UsageError(f"Cannot resume {folder}: its {name} is {was!r:.200}, not {now!r:.200}.")

    if (folder / layout.SETTINGS).exists():
        stored = read_json(folder / layout.SETTINGS, Settings)
        check("policy", stored.policy, settings.policy)
        check("simulator", sorted(stored.revisions), sorted(settings.revisions))
        check("revision", stored.revisions, settings.revisions)
        for name in settings.options | stored.options:
            check(f"option {name}", stored.options.get(name), settings.options.get(name))

    path, scored, failed = folder / layout.EPISODES, set[Trial](), False
    for record in read_episodes(path):
        check("policy", record.policy, settings.policy)
        check("revision", record.revision, settings.revisions.get(record.env, record.revision))
        if record.score is None:
            failed = True
        elif (trial := (record.key, record.trial)) in scored:
            raise UsageError(f"Cannot resume {folder}: it holds {record.task}, seed {record.seed}, twice.")
        else:
            scored.add(trial)
    if strays := len(scored) - sum(trial in scored for trial in plan):
        raise UsageError(f"Cannot resume {folder}: these options would not play {strays} of its episodes.")
    if failed:
        # They are played again, and each trial keeps one line.
        write_lines(path, (record for record in read_episodes(path) if record.score is not None))
    return scored


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep a second evaluation out, where the platform has locks that a kill releases."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            # Any other error is a network file system that has no such locks.
            if error.errno == errno.EWOULDBLOCK:
                raise UsageError(f"Another evaluation is writing to {folder}.") from None
        yield
    finally:
        os.close(handle)
