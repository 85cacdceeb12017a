"""What a trial came to."""

from collections.abc import Collection
from statistics import fmean
from typing import NamedTuple

from tool_envs.records import EpisodeRecord


class Outcome(NamedTuple):
    """The score and the success of one trial, or their means over several."""

    score: float
    success: float


def average(outcomes: Collection[Outcome]) -> Outcome:
    return Outcome(fmean([o.score for o in outcomes]), fmean([o.success for o in outcomes]))


def outcome_of(record: EpisodeRecord) -> Outcome | None:
    return None if record.score is None else Outcome(record.score, bool(record.success))
