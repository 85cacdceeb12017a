"""Choosing the episodes that fit on the page."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, zip_longest

from orgos_env.core import Draw, EpisodeKey
from tool_envs.reporting.transcripts.entry import Transcript
from tool_envs.statistics.slicing import easiest_first


def choose(transcripts: Iterable[Transcript], budget: int) -> list[Transcript]:
    """As many as fit in `budget` bytes, in order of split, task, difficulty and seed.

    An episode comes with all its stages, in order, so that they can be compared. Each combination of task, difficulty
    and outcomes takes its turn, so that a rare failure is not lost among many successes.
    """
    episodes: defaultdict[EpisodeKey, list[Transcript]] = defaultdict(list)
    for transcript in transcripts:
        episodes[transcript.key].append(transcript)
    kinds: defaultdict[frozenset[tuple[object, ...]], list[EpisodeKey]] = defaultdict(list)
    for key in sorted(episodes, key=lambda key: Draw(*key).uniform()):
        kinds[frozenset((each.place, *each.kind) for each in episodes[key])].append(key)
    chosen = []
    for key in filter(None, chain.from_iterable(zip_longest(*kinds.values()))):
        if (size := sum(transcript.size for transcript in episodes[key])) <= budget:
            chosen.append(key)
            budget -= size
    chosen.sort(key=lambda key: (key.split, key.env, key.task, easiest_first(key.difficulty), key.seed))
    return [transcript for key in chosen for transcript in episodes[key]]
