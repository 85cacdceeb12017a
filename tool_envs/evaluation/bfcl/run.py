"""Ask a policy each item, and store each verdict as it comes."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tool_envs.errors import UsageError
from tool_envs.evaluation.bfcl.items import CATEGORIES, Item, items
from tool_envs.evaluation.bfcl.package import VERSION
from tool_envs.evaluation.hf import HFPolicy
from tool_envs.evaluation.policy import as_stored
from tool_envs.evaluation.threaded import ThreadedPolicy
from tool_envs.records import append_line, layout, write_json
from tool_envs.records.benchmark import (
    BenchmarkSettings,
    Half,
    ItemReply,
    ItemVerdict,
    holds_benchmark,
    read_benchmark,
)
from tool_envs.records.scratch import locked

REPLY_TOKENS = 512
"""The default cap on a local model's reply. That of a trained model's own config may not hold eight calls."""


def score(
    policy: HFPolicy | ThreadedPolicy,
    *,
    half: Half = "development",
    share: float = 1,
    out: Path | None = None,
    resume: bool = False,
    concurrency: int = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, ItemVerdict | None]:
    """Each item's verdict, or `None` if the policy failed on it. Resuming may ask for another share."""
    chosen = [item for category in CATEGORIES for item in _longest_first(items(category, half, share))]
    settings = BenchmarkSettings(
        benchmark="bfcl",
        version=VERSION,
        half=half,
        policy=policy.name,
        policy_digest=policy.digest,
        options=as_stored(policy.options()),
    )
    with ExitStack() as held:
        earlier = held.enter_context(_claim(out, settings, resume)) if out else []
        verdicts: dict[str, ItemVerdict | None] = {each.id: each for each in earlier}
        rest = [item for item in chosen if item.id not in verdicts]
        for done, item in enumerate(policy.play(iter(rest), concurrency), len(chosen) - len(rest) + 1):
            if item.error and None not in verdicts.values():
                warnings.warn(f"The policy failed, so an item has no verdict. {item.error}", stacklevel=2)
            verdicts[item.id] = item.verdict
            if out and item.verdict:
                append_line(out / layout.REPLIES, ItemReply(id=item.id, message=item.messages[-1]))
                append_line(out / layout.VERDICTS, item.verdict)
            progress(done, len(chosen))
    return {item.id: verdicts[item.id] for item in chosen}


def _longest_first(chosen: list[Item]) -> list[Item]:
    """The order in which a local model forms its batches. Within a category, replies too are of like length."""
    return sorted(chosen, key=lambda item: -len(str(item.request())))


def check_free(folder: Path, *, resume: bool) -> None:
    """Raise if scoring into this folder would add to results, or to files that no benchmark wrote."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. An evaluation needs a folder.")
    if holds_benchmark(folder):
        if read_benchmark(folder).verdicts and not resume:
            raise UsageError(
                f"{folder} already holds results. Choose another --out, or complete them with --resume."
            )
    elif folder.exists() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
        raise UsageError(f"{folder} is not empty, and holds no benchmark's results. Choose another --out.")


@contextmanager
def _claim(folder: Path, settings: BenchmarkSettings, resume: bool) -> Iterator[list[ItemVerdict]]:
    """Hold the folder, and give the verdicts that it has."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder, "evaluation"):
        check_free(folder, resume=resume)
        stored, verdicts = read_benchmark(folder) if holds_benchmark(folder) else (settings, [])
        for name, now in settings if verdicts else ():
            if (was := getattr(stored, name)) != now:
                raise UsageError(f"Cannot resume {folder}: its {name} is {was!r:.200}, not {now!r:.200}.")
        write_json(folder / layout.BENCHMARK_SETTINGS, settings)
        yield verdicts
