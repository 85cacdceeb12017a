"""The table of a source's stages."""

from typing import NamedTuple

from tool_envs.records import Interval
from tool_envs.reporting.source import Evaluated
from tool_envs.statistics.turns import turn_rows

COLUMNS = ("Stage", "Episodes", "Mean score", "Success rate")
TURN_COLUMNS = ("Kind of turn", "Reached", "Passed", "By calls alone")


class TableCell(NamedTuple):
    """A value in the table of stages, and its interval or a remark."""

    value: str
    aside: str = ""


def span(interval: Interval | None, form: str) -> str:
    return f"{interval[0]:{form}} to {interval[1]:{form}}" if interval else ""


def _cell(value: float | None, interval: Interval | None, form: str) -> TableCell:
    return TableCell("-") if value is None else TableCell(f"{value:{form}}", span(interval, form))


def kind_rows(stage: Evaluated) -> list[tuple[TableCell, ...]]:
    return [
        (
            TableCell(kind),
            TableCell(f"{scores.count:,}"),
            _cell(scores.passed, scores.passed_interval, ".0%"),
            _cell(scores.calls_right, scores.calls_right_interval, ".0%"),
        )
        for kind, scores in turn_rows(stage.summary).items()
    ]


def stage_row(stage: Evaluated) -> tuple[TableCell, ...]:
    scores = stage.summary
    return (
        TableCell(stage.name),
        TableCell(f"{scores.episodes:,}" if scores.episodes else "-", "" if stage.finished else "so far"),
        _cell(scores.mean_score, scores.mean_score_interval, ".2f"),
        _cell(scores.success_rate, scores.success_rate_interval, ".0%"),
    )
