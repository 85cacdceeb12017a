"""A benchmark's part of `orgos eval` and `orgos compare`."""

import json
from pathlib import Path

from tool_envs.cli.scores import estimate
from tool_envs.cli.terminal import progress, say, table
from tool_envs.errors import UsageError
from tool_envs.evaluation import HFPolicy, bfcl
from tool_envs.evaluation.policy import Policy
from tool_envs.evaluation.threaded import ThreadedPolicy
from tool_envs.records.benchmark import Half, read_benchmark
from tool_envs.statistics.benchmark import MEAN, Change, accuracy, changes


def score_benchmark(
    policy: Policy, half: Half, share: float, out: Path | None, resume: bool, concurrency: int
) -> None:
    if not isinstance(policy, HFPolicy | ThreadedPolicy):
        raise UsageError(
            f"A benchmark needs a model, as hf:NAME_OR_FOLDER or openai:MODEL, not {policy.name}."
        )
    with progress("BFCL") as tick:
        verdicts = bfcl.score(
            policy, half=half, share=share, out=out, resume=resume, concurrency=concurrency, progress=tick
        )
    figures = accuracy(filter(None, verdicts.values()))
    again = " Ask them again with --resume." if out else ""
    if not figures:
        raise UsageError(f"The policy failed on all {len(verdicts)} items, so none has a verdict.{again}")
    say(f"{policy.name} on the {half} half of BFCL\n")
    table(
        ["category", "items", "accuracy [95%]"],
        ([name, str(each.items), estimate(each.mean, each.interval)] for name, each in figures.items()),
    )
    if failed := len(verdicts) - figures[MEAN].items:
        say(f"The policy failed on {failed} of {len(verdicts)} items, which the figures leave out.{again}")
    if out:
        say(f"Saved in {out}")


def compare_benchmarks(a: Path, b: Path, as_json: bool) -> None:
    first, second = read_benchmark(a), read_benchmark(b)
    rows = changes(first, second)
    if as_json:
        say(json.dumps({name: _as_data(change) for name, change in rows.items()}, indent=2))
        return
    say(f"A: {a}\nB: {b}\n")
    table(
        [f"{first.settings.half} half", "items", "accuracy A", "accuracy B", "B - A [95%]"],
        ([name, *_cells(change)] for name, change in rows.items()),
    )
    say()
    low, high = rows[MEAN].gain.interval
    if low > 0 or high < 0:
        say(f"B's mean is {'higher' if low > 0 else 'lower'} than A's: the interval excludes 0.")
    else:
        say("These items show no difference in the mean: the interval includes 0.")
    if unpaired := len(first.verdicts) + len(second.verdicts) - 2 * rows[MEAN].gain.items:
        say(f"Left out: {unpaired} items that do not have a verdict in both.")


def _cells(change: Change) -> list[str]:
    before, after, gain = change
    return [str(gain.items), f"{before:.3f}", f"{after:.3f}", estimate(gain.mean, gain.interval, "+")]


def _as_data(change: Change) -> dict[str, object]:
    before, after, gain = change
    return {"items": gain.items, "a": before, "b": after, "difference": gain.mean, "interval": gain.interval}
