"""`orgos compare`."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from orgos_env.core import EpisodeKey
from orgos_env.core.result import echo
from tool_envs.cli import options
from tool_envs.cli.scores import estimate
from tool_envs.cli.terminal import say, table
from tool_envs.errors import UsageError
from tool_envs.records import EpisodeRecord, layout, read_episodes
from tool_envs.records.files import find
from tool_envs.statistics import Outcome, difference, pair

_Source = Annotated[
    Path, typer.Argument(parser=options.path, help="An evaluation's folder, or its episodes.jsonl.")
]


def compare(a: _Source, b: _Source, as_json: options.AsJson = False) -> None:
    """Show the difference (B - A), paired by episode, with its 95% interval."""
    seen: set[EpisodeKey] = set()
    pairs = pair(_records(a, seen), _records(b, seen))
    whole = difference(pairs.values())
    if as_json:
        say(whole.model_dump_json(indent=2))
        return
    by_task: defaultdict[str, list[tuple[Outcome, Outcome]]] = defaultdict(list)
    for key, both in pairs.items():
        by_task[f"{key.env}/{key.task}"].append(both)
    if len(by_task) > 1:
        by_task["all"] = list(pairs.values())
    say(f"A: {a}\nB: {b}\n")
    header = ["", "episodes", "score A", "score B", "score B - A [95%]", "success B - A [95%]"]
    table(header, ([name, *_cells(part)] for name, part in by_task.items()))
    say()
    low, high = whole.mean_score_interval or (0.0, 0.0)
    if low > 0 or high < 0:
        say(f"B scores {'higher' if low > 0 else 'lower'} than A: the interval excludes 0.")
    else:
        say("These episodes show no difference in score: the interval includes 0.")
    if unpaired := len(seen) - len(pairs):
        say(f"Left out: {unpaired} episodes that do not have a score in both.")


def _records(source: Path, seen: set[EpisodeKey]) -> Iterator[EpisodeRecord]:
    if source.name == layout.SUMMARY:  # Pairing takes the episodes, which lie beside it.
        source = source.parent
    path = source / layout.EPISODES if source.is_dir() else source
    if not (path.exists() or find(path)):
        stage = layout.stage_folder(source, layout.BASELINE)
        hint = f" Name one evaluation of the run, such as {stage}." if stage.is_dir() else ""
        raise UsageError(f"{path} does not exist.{hint}")
    policy = None
    for record in read_episodes(find(path) or path):
        if (policy := policy or record.policy) != record.policy:
            both = f"{echo(policy)} and {echo(record.policy)}"
            raise UsageError(f"{path} holds the episodes of {both}. Give each policy a file of its own.")
        seen.add(record.key)
        yield record


def _cells(pairs: list[tuple[Outcome, Outcome]]) -> list[str]:
    gain = difference(pairs)
    return [
        str(gain.episodes),
        *(f"{fmean(outcome.score for outcome in side):.3f}" for side in zip(*pairs, strict=True)),
        estimate(gain.mean_score, gain.mean_score_interval, "+"),
        estimate(gain.success_rate, gain.success_rate_interval, "+"),
    ]
