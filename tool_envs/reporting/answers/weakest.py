"""Where a stage does worst, for each way of dividing its episodes that has too many parts to take in."""

from typing import NamedTuple

from tool_envs.records import Summary
from tool_envs.reporting.slices import SliceScore, slice_scores

_NAMED = 3


class Weakest(NamedTuple):
    way: str
    total: int
    means: dict[str, float]

    @property
    def label(self) -> str:
        return f"Weakest of {self.total} {self.way}s"

    def __str__(self) -> str:
        return f"{self.label}: {', '.join(f'{name} {mean:.2f}' for name, mean in self.means.items())}."


def weakest_of(stage: Summary) -> list[Weakest]:
    found = []
    for way, slices in slice_scores([stage]).items():
        (scores,) = slices.stages
        best = max(score.mean for score in scores.values())
        usual = best if stage.mean_score is None else min(best, stage.mean_score)
        low = sorted((_at_most(score), name) for name, score in scores.items() if score.mean < usual)
        if way != "difficulty" and slices.total > _NAMED and low:
            named = sorted((scores[name].mean, name) for _, name in low[:_NAMED])
            found.append(Weakest(way, slices.total, {name: mean for mean, name in named}))
    return found


def _at_most(score: SliceScore) -> float:
    """By its mean alone, a slice of one failed episode would always be named."""
    return score.interval[1] if score.interval else score.mean
