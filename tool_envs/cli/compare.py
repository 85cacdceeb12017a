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
from tool_envs.cli.benchmark import compare_benchmarks
from tool_envs.cli.scores import estimate
from tool_envs.cli.sections import print_slices
from tool_envs.cli.terminal import say, table
from tool_envs.errors import UsageError
from tool_envs.records import EpisodeRecord, layout, read_episodes
from tool_envs.records.benchmark import holds_benchmark
from tool_envs.records.files import expand, find
from tool_envs.statistics.pairs import ScoredTwice, difference, pair
from tool_envs.statistics.slicing import WAYS, sliced_tags, slices_of
from tool_envs.statistics.turns import TurnTotals, pair_turns

_Pairs = list[ScoredTwice]
_Tags = dict[EpisodeKey, tuple[str, ...]]
_HEADER = ("", "episodes", "score A", "score B", "score B - A [95%]", "success B - A [95%]")
_TURN_HEADER = (
    "by kind of turn",
    "both reached",
    "passed A",
    "passed B",
    "B - A [95%]",
    "by calls alone [95%]",
)
_Source = Annotated[
    Path, typer.Argument(parser=expand, help="An evaluation's folder, or its episodes.jsonl.")
]


def compare(a: _Source, b: _Source, as_json: options.AsJson = False) -> None:
    """Show the difference (B - A), paired by episode or by a benchmark's item, with its 95% interval."""
    folders = [source.parent if source.name == layout.VERDICTS else source for source in (a, b)]
    if any(map(holds_benchmark, folders)):
        compare_benchmarks(folders[0], folders[1], as_json)
        return
    seen: _Tags = {}
    first, second = TurnTotals(), TurnTotals()
    pairs = pair(_records(a, seen, first), _records(b, seen, second))
    whole = difference(pairs.values())
    if as_json:
        say(whole.model_dump_json(indent=2))
        return
    say(f"A: {a}\nB: {b}\n")
    _print_tables(pairs, seen)
    say()
    if kinds := pair_turns(first, second):
        table(_TURN_HEADER, ([kind, *_cells(part)] for kind, part in kinds.items()))
        say()
    low, high = whole.mean_score_interval or (0.0, 0.0)
    if low > 0 or high < 0:
        say(f"B scores {'higher' if low > 0 else 'lower'} than A: the interval excludes 0.")
    else:
        say("These episodes show no difference in score: the interval includes 0.")
    if unpaired := len(seen) - len(pairs):
        say(f"Left out: {unpaired} episodes that do not have a score in both.")


def _print_tables(pairs: dict[EpisodeKey, ScoredTwice], tags: _Tags) -> None:
    by_task = defaultdict[str, _Pairs](list)
    ways = {way: defaultdict[str, _Pairs](list) for way in WAYS}
    for key, both in pairs.items():
        by_task[f"{key.env}/{key.task}"].append(both)
        for way, name in slices_of(key, tags[key]):
            ways[way][name].append(both)
    print_slices(
        list(pairs.values()),
        by_task,
        ways,
        header=_HEADER,
        cells=_cells,
        rank=lambda part: (difference(part).mean_score, -len(part)),
        worst="least gain",
    )


def _records(source: Path, seen: _Tags, turns: TurnTotals) -> Iterator[EpisodeRecord]:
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
        seen[record.key] = sliced_tags(record)
        turns.add(record)
        yield record


def _cells(pairs: _Pairs) -> list[str]:
    gain = difference(pairs)
    return [
        str(gain.episodes),
        f"{fmean(each.before for each in pairs):.3f}",
        f"{fmean(each.after for each in pairs):.3f}",
        estimate(gain.mean_score, gain.mean_score_interval, "+"),
        estimate(gain.success_rate, gain.success_rate_interval, "+"),
    ]
