"""The few lines that a reader wants first, worded once for the page and the terminal."""

from tool_envs.reporting.answers.benchmark import benchmark_table
from tool_envs.reporting.answers.claims import Conclusion, best_claim
from tool_envs.reporting.answers.table import COLUMNS, TURN_COLUMNS, kind_rows, stage_row
from tool_envs.reporting.answers.weakest import weakest_of
from tool_envs.reporting.source import Source, Sources

__all__ = ["COLUMNS", "TURN_COLUMNS", "Conclusion", "answer"]


def answer(source: Source, sources: Sources) -> Conclusion:
    """The best-founded claim that the source supports."""
    result = best_claim(source, sources)
    result.rows = [stage_row(stage) for stage in source.stages]
    result.kinds = {stage.name: rows for stage in source.stages if (rows := kind_rows(stage))}
    result.weakest = weakest_of(source.stages[-1].summary) if source.stages else []
    result.benchmark = benchmark_table(source.benchmark)
    result.notes += result.benchmark.harm if result.benchmark else []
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
