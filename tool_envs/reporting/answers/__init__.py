"""The few lines that a reader wants first, worded once for the page and the terminal."""

from collections.abc import Sequence

from tool_envs.reporting.answers.claims import Answer, best_claim
from tool_envs.reporting.answers.table import COLUMNS, stage_row
from tool_envs.reporting.slices import slice_scores
from tool_envs.reporting.source import Evaluated, Source

__all__ = ["COLUMNS", "Answer", "answer"]

_NAMED = 3


def answer(source: Source, sources: Sequence[Source]) -> Answer:
    """The best-founded claim that the source supports."""
    result = best_claim(source, sources)
    result.rows = [stage_row(stage) for stage in source.stages]
    result.weakest = _weakest(source.stages[-1:])
    if source.is_run and source.summary is None:
        result.notes.append("This run has not finished. The report shows what it has written so far.")
    for stage in source.stages:
        if lost := stage.summary.policy_errors:
            note = f"{stage.name}: {lost} left unscored, because the policy could not be reached."
            if (floor := stage.summary.mean_score_with_errors_as_zero) is not None:
                note += f" Counted as 0, they make the mean score {floor:.2f}."
            result.notes.append(note)
    result.notes += source.summary.notes if source.summary else []
    return result


def _weakest(stage: Sequence[Evaluated]) -> list[str]:
    """A line for each way of dividing the episodes that has too many parts to take in at a glance."""
    lines = []
    for way, slices in slice_scores(stage).items():
        (scores,) = slices.stages
        best = max(score.mean for score in scores.values())
        low = sorted((score.mean, name) for name, score in scores.items() if score.mean < best)[:_NAMED]
        if way != "difficulty" and slices.total > _NAMED and low:
            named = ", ".join(f"{name} {mean:.2f}" for mean, name in low)
            lines.append(f"Weakest of {slices.total} {way}s: {named}.")
    return lines
