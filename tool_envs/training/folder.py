"""The run folder: who may write to it, its log, and what in it a resumed run can rely on."""

import errno
import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeAlias

from tool_envs.errors import UsageError
from tool_envs.evaluation.folder import check_simulators, discard
from tool_envs.records import (
    EpisodeRecord,
    MetricsRecord,
    Settings,
    layout,
    read_json,
    read_lines,
    write_atomic,
    write_json,
    write_lines,
)
from tool_envs.records.scratch import locked
from tool_envs.tools import Factory
from tool_envs.tools.sets import identities_of
from tool_envs.training.recipe import Recipe, load_recipe

Tick: TypeAlias = Callable[[int, int], None]
Progress: TypeAlias = Callable[[str], AbstractContextManager[Tick]]

_POLICY = "grpo"


def is_first_process() -> bool:
    """Read from the launcher's variable, so that it is known before PyTorch is imported."""
    return os.environ.get("RANK", "0") == "0"


def check_free(path: Path, recipe: Recipe, resume: bool) -> None:
    """Refuse a folder in which this run would overwrite something, or continue another recipe."""
    if _holds_run(path):
        if not resume:
            raise UsageError(f"{path} already holds a run. Continue it with --resume, or use another --out.")
        if changes := recipe.changes_from(load_recipe(path / layout.RECIPE)):
            raise UsageError(
                f"Cannot resume {path} with a changed recipe: {'; '.join(changes)}. "
                "Use another --out, and --model to go on from a model that this run saved."
            )
    elif path.exists() and any(not entry.name.startswith(".") for entry in path.iterdir()):
        raise UsageError(f"{path} is not empty, and holds no run. Use another --out.")


def _holds_run(path: Path) -> bool:
    """A user's own folder may have a recipe too, but neither a run's settings nor its log beside it."""
    if not (path / layout.RECIPE).is_file():
        return False
    with suppress(OSError, UsageError):
        return read_json(path / layout.CHECKPOINTS / layout.SETTINGS, Settings).policy == _POLICY
    log = path / layout.TRAIN_LOG
    return log.is_file() and b"[TRAIN_CONFIG] model=" in log.read_bytes()


class RunFolder:
    """Every process has one, and only the first process's writes or shows anything."""

    def __init__(self, path: Path, progress: Progress, echo: Callable[[str], None]) -> None:
        self.path = path
        self.checkpoints = path / layout.CHECKPOINTS
        self.warm_start_checkpoints = self.checkpoints / layout.WARM_START
        self.tiny_model = self.checkpoints / "tiny"
        self.warm_model = self.warm_start_checkpoints / layout.MODEL
        self.model = path / layout.MODEL
        self.writes, self._progress, self._echo = is_first_process(), progress, echo

    def progress(self, label: str) -> AbstractContextManager[Tick]:
        return self._progress(label) if self.writes else nullcontext(lambda done, total: None)

    def log(self, tag: str, **fields: object) -> None:
        """Add a line such as `[TRAIN_STEP] step=3 reward=0.25` to `train.log`."""
        if not self.writes:
            return
        line = " ".join([f"[{tag}]", *(f"{key}={_field(value)}" for key, value in fields.items())])
        with (self.path / layout.TRAIN_LOG).open("a", encoding="utf-8") as file:
            file.write(f"{line} time={datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}\n")
        self._echo(line)

    @contextmanager
    def claim(self, recipe: Recipe, resume: bool) -> Iterator[None]:
        """Hold the folder against other runs. The lock goes with the process, however that ends."""
        self.path.mkdir(parents=True, exist_ok=True)
        with locked(self.path, "run"):
            check_free(self.path, recipe, resume)
            if new := not (self.path / layout.RECIPE).exists():
                write_atomic(self.path / layout.RECIPE, recipe.to_yaml())
            try:
                yield
            finally:
                if new and not (self.path / layout.EVAL).exists():
                    self._release()

    def hold_to(self, factories: Mapping[str, Factory], files: Sequence[str] = ()) -> None:
        """Note a new run's simulators and files of data, and refuse to resume one where these have changed."""
        path, digests = self.checkpoints / layout.SETTINGS, {name: _digest(name) for name in files}
        settings = Settings.of(identities_of(factories), policy=_POLICY, options=digests)
        if not path.is_file():
            write_json(path, settings)
        stored = read_json(path, Settings)
        check_simulators(self.path, stored, settings)
        for name, digest in digests.items():
            if stored.options.get(name, digest) != digest:
                raise UsageError(f"Cannot resume {self.path}: {name} has changed since the run began.")

    def _release(self) -> None:
        """A run that stops before its baseline leaves nothing behind, so the mended command can use the folder."""
        shutil.rmtree(self.checkpoints, ignore_errors=True)
        for name in (layout.TRAIN_LOG, layout.RECIPE):
            (self.path / name).unlink(missing_ok=True)

    def rewind(self, iteration: int) -> None:
        """Forget what GRPO logged after its last checkpoint, since those steps are about to be run again."""
        for name, kind in ((layout.METRICS, MetricsRecord), (layout.ROLLOUTS, EpisodeRecord)):
            if (path := self.path / name).exists():
                lines: Iterator[MetricsRecord | EpisodeRecord] = read_lines(path, kind)
                write_lines(path, (line for line in lines if (line.iteration or 0) <= iteration))
        for step, folder in layout.step_folders(self.path).items():
            if step > iteration:
                discard(folder, policy=folder.name)

    @contextmanager
    def naming_failed_writes(self) -> Iterator[None]:
        """Give an `OSError` with a path for a failed write. The libraries that save weights raise others."""
        try:
            yield
        except OSError as error:
            if error.filename or error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            raise OSError(error.errno, error.strerror, str(self.path)) from error
        except Exception as error:
            if found := re.search(r"\(os error (\d+)\)", str(error)):
                raise OSError(int(found[1]), os.strerror(int(found[1])), str(self.path)) from error
            if "inline_container.cc" in str(error):
                reason = "Cannot write a checkpoint. Is the disk full?"
                raise OSError(errno.EIO, reason, str(self.path)) from error
            raise


def draft_of(model: Path) -> Path:
    """Where a model is saved until it is whole. Its being renamed is what marks a phase as done."""
    return model.with_name(f".orgos-draft-{model.name}")


def last_checkpoint(parent: Path) -> str | None:
    """The last whole checkpoint. Those that a kill left unfinished are removed."""
    whole: dict[int, str] = {}
    for folder in filter(Path.is_dir, parent.glob("checkpoint-*")):
        if not folder.name.removeprefix("checkpoint-").isdecimal():
            raise UsageError(f"The trainer would delete {folder} as an old checkpoint. Move or rename it.")
        try:
            # The trainer writes this file last.
            whole[json.loads((folder / "trainer_state.json").read_bytes())["global_step"]] = str(folder)
        except (FileNotFoundError, ValueError):
            shutil.rmtree(folder)
    return whole[max(whole)] if whole else None


def _digest(name: str) -> str:
    with Path(name).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _field(value: object) -> str:
    if value is None:
        return "NA"
    if isinstance(value, float):
        return f"{value:.4g}"
    return str(value) if re.fullmatch(r"[!-~]+", str(value)) else json.dumps(str(value))
