"""The one place that knows the file formats, and how to read and write them."""

from tool_envs.records import layout
from tool_envs.records.exact import Row, to_dataset
from tool_envs.records.files import CutLineWarning, read_start, read_text
from tool_envs.records.formats import (
    FORMAT,
    Count,
    EpisodeRecord,
    MetricsRecord,
    Number,
    StopReason,
    StoredModel,
    TurnRecord,
)
from tool_envs.records.reading import read_episodes, read_json, read_lines, read_metrics, validate
from tool_envs.records.summaries import (
    Difference,
    Interval,
    Prices,
    RunSummary,
    Scores,
    Settings,
    Summary,
    TurnScores,
    Usage,
)
from tool_envs.records.tables import read_rows, write_rows
from tool_envs.records.writing import append_line, write_atomic, write_json, write_lines

__all__ = [
    "FORMAT",
    "Count",
    "CutLineWarning",
    "Difference",
    "EpisodeRecord",
    "Interval",
    "MetricsRecord",
    "Number",
    "Prices",
    "Row",
    "RunSummary",
    "Scores",
    "Settings",
    "StopReason",
    "StoredModel",
    "Summary",
    "TurnRecord",
    "TurnScores",
    "Usage",
    "append_line",
    "layout",
    "read_episodes",
    "read_json",
    "read_lines",
    "read_metrics",
    "read_rows",
    "read_start",
    "read_text",
    "to_dataset",
    "validate",
    "write_atomic",
    "write_json",
    "write_lines",
    "write_rows",
]
