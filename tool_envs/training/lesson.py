"""Which demonstrations the warm start sees, and in what order."""

import math
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from orgos_env.core import Draw
from tool_envs.models.rendering import tokens_of
from tool_envs.records import Row
from tool_envs.speed import shared_length
from tool_envs.training.episodes import SAMPLE, Episodes
from tool_envs.training.recipe import WarmStart

_WINDOW = 50  # Batches whose rows are sorted together.


def lesson(settings: WarmStart, episodes: Episodes, tokenizer: Any, seed: int) -> list[list[Row]]:
    """The bundles of demonstrations, up to the limits on their number and their tokens."""
    size = settings.episodes or SAMPLE
    bundles = [[demo] for demo in episodes.given_demos] or episodes.bundles("warm_start", size)
    if settings.tokens is None:
        return bundles
    lengths = [length_of(bundle, tokenizer) for bundle in bundles]
    while sum(lengths) < settings.tokens and not (settings.episodes or settings.file):
        size = math.ceil(1.2 * size * settings.tokens / sum(lengths))
        bundles = episodes.bundles("warm_start", size)
        lengths = [length_of(bundle, tokenizer) for bundle in bundles]
    # The stages come in order, so a cut at the end would take from the last alone.
    order = Draw("lesson", seed).shuffled(range(len(bundles)))
    count = bisect(list(accumulate(lengths[row] for row in order)), settings.tokens)
    return [bundles[row] for row in order[: max(count, 1)]]


def length_of(bundle: Sequence[Row], tokenizer: Any) -> int:
    """Its tokens. Those that all its rows start with count once."""
    rows = [tokens_of(tokenizer, demo["messages"], tools=demo["tools"] or None) for demo in bundle]
    return sum(map(len, rows)) - (len(rows) - 1) * shared_length(rows)


def by_like_length(lengths: Sequence[int], size: int, seed: int) -> list[int]:
    """A random order in which each batch of `size` rows has little padding.

    transformers' `group_by_length` draws from the global generator, so a resumed run would repeat some rows.
    """
    draw = Draw("batches", seed)
    rows = draw.shuffled(range(len(lengths)))
    whole, batches = len(rows) - len(rows) % size, []
    for start in range(0, whole, _WINDOW * size):
        window = sorted(rows[start : min(start + _WINDOW * size, whole)], key=lengths.__getitem__)
        batches += [window[at : at + size] for at in range(0, len(window), size)]
    return [row for batch in draw.shuffled(batches) for row in batch] + rows[whole:]
