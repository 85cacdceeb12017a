"""What the folder of a benchmark's results holds."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from tool_envs.errors import UsageError
from tool_envs.records import layout
from tool_envs.records.files import find
from tool_envs.records.formats import StoredModel, Versioned
from tool_envs.records.reading import read_json, read_lines

Benchmark = Literal["bfcl"]
Half = Literal["development", "test"]


class BenchmarkSettings(Versioned):
    """`benchmark.json`: what was scored on what. Resuming must find it unchanged."""

    benchmark: str
    version: str
    half: str
    policy: str
    policy_digest: str | None = None
    options: dict[str, Any] = {}


class ItemVerdict(Versioned):
    """A line of `verdicts.jsonl`. It holds none of the item's text, so it can be published."""

    id: str
    category: str
    correct: bool
    reason: str | None = None


class ItemReply(StoredModel):
    """A line of `replies.jsonl`."""

    id: str
    message: dict[str, Any]


class BenchmarkResult(NamedTuple):
    settings: BenchmarkSettings
    verdicts: list[ItemVerdict]


def holds_benchmark(folder: Path) -> bool:
    return (folder / layout.BENCHMARK_SETTINGS).is_file()


def read_benchmark(folder: Path) -> BenchmarkResult:
    """The folder's settings, and the verdicts that it has so far."""
    if not holds_benchmark(folder):
        raise UsageError(f"{folder} holds no {layout.BENCHMARK_SETTINGS}. orgos eval --benchmark writes one.")
    settings = read_json(folder / layout.BENCHMARK_SETTINGS, BenchmarkSettings)
    path = find(folder / layout.VERDICTS)
    verdicts: dict[str, ItemVerdict] = {}
    for verdict in read_lines(path, ItemVerdict) if path else ():
        if verdicts.setdefault(verdict.id, verdict) is not verdict:
            raise UsageError(f"{path} holds {verdict.id!r:.80} twice.")
    return BenchmarkResult(settings, list(verdicts.values()))
