"""An evaluation folder that grows by one trial for each server that is started on it."""

from pathlib import Path

from tool_envs.errors import UsageError
from tool_envs.evaluation.folder import check_free
from tool_envs.evaluation.rollout import Rollout
from tool_envs.records import (
    EpisodeRecord,
    Settings,
    layout,
    read_episodes,
    read_json,
    write_json,
    write_lines,
)
from tool_envs.records.formats import failure
from tool_envs.records.scratch import locked
from tool_envs.records.writing import replace_line
from tool_envs.statistics import summarize


class TrialStore:
    """Keeps one server's trial up to date in a folder that other servers may be writing to.

    Clients start a server just to list its tools, so a trial with no call counts only while its episode has no other.
    """

    def __init__(self, folder: Path, policy: str) -> None:
        self._folder, self._policy = folder, policy
        self._path = folder / layout.EPISODES
        self._trial: int | None = None
        self._latest: EpisodeRecord | None = None

    def __call__(self, rollout: Rollout) -> None:
        self._store(rollout.record(self._policy))

    def fail(self, error: str) -> None:
        """Leave the trial without a score, after a call that was not answered."""
        if latest := self._latest:
            self._store(latest.model_copy(update=failure(error) | {"calls": (latest.calls or 0) + 1}))

    def close(self) -> None:
        """Write the summary, which takes every episode in the folder."""
        with locked(self._folder, "mcp", wait=True):
            write_json(self._folder / layout.SUMMARY, summarize(read_episodes(self._path)))

    def _store(self, record: EpisodeRecord) -> None:
        if not self._folder.is_dir():
            check_free(self._folder, resume=False)
            self._folder.mkdir(parents=True, exist_ok=True)
        with locked(self._folder, "mcp", wait=True):
            self._join(record)
            (self._folder / layout.SUMMARY).unlink(missing_ok=True)
            # While its line without calls stands, the episode has no other trial.
            numbered = record.model_copy(update={"trial": self._trial or 0})
            if self._latest and replace_line(self._path, self._latest, numbered):
                self._trial = numbered.trial
            else:
                stored = list(read_episodes(self._path)) if self._path.exists() else []
                write_lines(self._path, self._with(record, stored))
            self._latest = record.model_copy(update={"trial": self._trial or 0})

    def _join(self, record: EpisodeRecord) -> None:
        """Raise unless the folder is free, or holds this agent's trials of the same simulators."""
        path, name = self._folder / layout.SETTINGS, record.env
        check_free(self._folder, resume=path.exists())
        new = Settings.of({name: record.identity}, policy=self._policy, options={"protocol": "mcp"})
        stored = read_json(path, Settings) if path.exists() else new
        if (stored.policy, stored.options) != (new.policy, new.options):
            raise UsageError(
                f"{self._folder} holds another evaluation, of {stored.policy}. Choose another --out."
            )
        revision = stored.revisions.setdefault(name, record.revision)
        if (revision, stored.digests.setdefault(name, new.digests[name])) != (record.revision, record.digest):
            raise UsageError(f"{self._folder} holds another version of {name}. Choose another --out.")
        write_json(path, stored)

    def _with(self, record: EpisodeRecord, records: list[EpisodeRecord]) -> list[EpisodeRecord]:
        trials = [each for each in records if each.key == record.key]
        if not record.calls:
            return records if trials else [*records, record]
        if self._trial is None:
            self._trial = max((each.trial + 1 for each in trials if each.calls), default=0)
        others = [each for each in records if (each.key, each.trial) != (record.key, self._trial)]
        return [*others, record.model_copy(update={"trial": self._trial})]
