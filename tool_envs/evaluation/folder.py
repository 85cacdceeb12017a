"""An evaluation's folder: claiming it, and taking up an evaluation that was cut off."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from orgos_env.core.identity import Identity
from tool_envs.errors import UsageError
from tool_envs.evaluation.plan import Attempt, AttemptPlan
from tool_envs.records import Settings, Summary, layout, read_episodes, read_json, write_json, write_lines
from tool_envs.records.files import find
from tool_envs.records.scratch import locked
from tool_envs.records.writing import mend


def check_free(folder: Path, *, resume: bool) -> None:
    """Raise if an evaluation would overwrite results, or a file that no evaluation wrote."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. An evaluation needs a folder.")
    resumable = (folder / layout.EPISODES).exists()
    if _is_used(folder) and not (resume and resumable):
        resuming = ", or complete them with --resume" if resumable else ""
        raise UsageError(f"{folder} already holds results. Choose another --out{resuming}.")
    for name in (layout.SETTINGS, layout.SUMMARY, layout.EPISODES):
        path = folder / name
        if (path.exists() or path.is_symlink()) and (problem := _foreign(path)):
            raise UsageError(
                f"{path} is not an evaluation's, so it is not overwritten. Choose another --out. ({problem})"
            )


def discard(folder: Path, policy: str) -> None:
    """Remove this policy's evaluation, and nothing else that is in its folder."""
    settings = folder / layout.SETTINGS
    if _foreign(settings) or read_json(settings, Settings).policy != policy:
        return
    for name in (layout.SUMMARY, layout.EPISODES, layout.SETTINGS):
        (folder / name).unlink(missing_ok=True)
    if not any(folder.iterdir()):
        folder.rmdir()


def _foreign(path: Path) -> str | None:
    """What shows that no evaluation wrote this file."""
    if not path.is_file():
        return "It is not a file."
    if path.name == layout.EPISODES:
        if (path.parent / layout.SETTINGS).exists() or not path.stat().st_size:
            return None
        # A writer would take a single line of something else for a cut episode, and remove it.
        with warnings.catch_warnings(action="ignore"):
            return None if next(read_episodes(path), None) else "It holds no episode."
    try:
        stored = read_json(path, Settings if path.name == layout.SETTINGS else Summary)
    except UsageError as error:
        return str(error).removeprefix(str(path)).lstrip(":, ")
    return None if "format" in stored.model_fields_set else "It has no format."


def _is_used(folder: Path) -> bool:
    episodes = find(folder / layout.EPISODES)
    return (episodes is not None and episodes.stat().st_size > 0) or (folder / layout.SUMMARY).exists()


@contextmanager
def claim(folder: Path, settings: Settings, plan: AttemptPlan, *, resume: bool) -> Iterator[set[Attempt]]:
    """Hold the folder for one evaluation, and give the trials that it has a score for already."""
    check_free(folder, resume=resume)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder, "evaluation"):
        check_free(folder, resume=resume)  # Another evaluation may have come and gone since.
        scored = _take_up(folder, settings, plan) if _is_used(folder) else set()
        write_json(folder / layout.SETTINGS, settings)
        (folder / layout.EPISODES).touch()
        mend(folder / layout.EPISODES)
        yield scored


def check_simulators(folder: Path, stored: Settings, now: Settings) -> None:
    """Refuse to resume on a simulator that has changed."""
    for name in stored.revisions | stored.digests:
        if name in now.revisions:
            # The runs of the first release noted no revisions.
            revision = stored.revisions.get(name, now.revisions[name])
            _check_simulator(folder, Identity(name, revision, stored.digests.get(name, "")), now)


def _check_simulator(folder: Path, was: Identity, now: Settings) -> None:
    name = was.name
    if change := was.change_to(Identity(name, now.revisions[name], now.digests[name])):
        raise UsageError(
            f"Cannot resume {folder}: it was begun on {change}. Restore it, or use another --out."
        )


def _take_up(folder: Path, settings: Settings, plan: AttemptPlan) -> set[Attempt]:
    def check(name: str, was: object, now: object) -> None:
        if was != now:
            raise UsageError(f"Cannot resume {folder}: its {name} is {was!r:.200}, not {now!r:.200}.")

    agent = None
    if (folder / layout.SETTINGS).exists():
        stored = read_json(folder / layout.SETTINGS, Settings)
        agent = stored.policy_digest
        check("policy", stored.policy, settings.policy)
        check("simulator", sorted(stored.revisions), sorted(settings.revisions))
        check_simulators(folder, stored, settings)
        for name in settings.options | stored.options:
            check(f"option {name}", stored.options.get(name), settings.options.get(name))

    path, scored, failed = folder / layout.EPISODES, set[Attempt](), False
    for record in read_episodes(path):
        check("policy", record.policy, settings.policy)
        if record.env in settings.revisions:
            _check_simulator(folder, record.identity, settings)
        if record.score is None:
            failed = True
        elif (trial := (record.key, record.trial)) in scored:
            raise UsageError(f"Cannot resume {folder}: it holds {record.task}, seed {record.seed}, twice.")
        else:
            scored.add(trial)
    if strays := len(scored) - sum(trial in scored for trial in plan):
        raise UsageError(f"Cannot resume {folder}: these options would not play {strays} of its episodes.")
    if scored and agent not in (None, settings.policy_digest):
        raise UsageError(
            f"Cannot resume {folder}: it was begun by another policy named {settings.policy}, with other code, "
            f"settings or weights. Use another --out. If it is the same, remove policy_digest from {layout.SETTINGS}."
        )
    if failed:
        # They are played again, and each trial keeps one line.
        write_lines(path, (record for record in read_episodes(path) if record.score is not None))
    return scored
