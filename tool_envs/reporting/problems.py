"""What went wrong in episodes: named for one, and counted by stage for all."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tool_envs.records import EpisodeRecord, Scores

_MOST_ROWS = 10
_GOAL, _ERROR, _OTHER = "missed goal", "error", "episode"
_ENDINGS = {"step_limit": "step limit", "token_limit": "token limit", "policy_error": "no score"}


class ProblemRow(NamedTuple):
    name: str
    problem: str
    """As `problems_of` names it."""
    counts: list[int]


class ProblemTable(NamedTuple):
    title: str
    unit: str
    rows: list[ProblemRow]
    left_out: int


def _harms(record: EpisodeRecord) -> list[str]:
    # A domain's violation starts with its kind, such as "false closing".
    named = (re.match("([a-z ]+): ", each) for each in record.violations)
    kinds = [f"violation: {found[1]}" if found else "violation" for found in named]
    return [*dict.fromkeys(kinds), *["damage"] * bool(record.damage)]


def problems_of(record: EpisodeRecord) -> list[str]:
    goals = dict.fromkeys(goal.partition(": ")[0] for goal in record.unmet_goals)
    errors = [code for code, count in record.errors.items() if count]
    ending = [_ENDINGS[record.stop_reason]] if record.stop_reason in _ENDINGS else []
    # As in a summary, an episode without a score counts only as that.
    scored = {_GOAL: goals, _ERROR: errors, _OTHER: _harms(record) + ending}
    kinds = {_OTHER: ending} if record.score is None else scored
    return [f"{kind}: {name}" for kind, names in kinds.items() for name in names]


def problem_tables(stages: Sequence[tuple[Scores, Sequence[EpisodeRecord]]]) -> list[ProblemTable]:
    """A column for each stage. What is commonest at the last stage comes first."""
    others = [
        Counter(harm for record in records if record.score is not None for harm in _harms(record))
        + Counter({name: scores.stop_reasons.get(reason, 0) for reason, name in _ENDINGS.items()})
        for scores, records in stages
    ]
    tables = (
        _table("Missed goals", "episodes", _GOAL, [scores.unmet_goals for scores, _ in stages]),
        _table("Errors", "calls", _ERROR, [scores.errors for scores, _ in stages]),
        _table("Harm and early endings", "episodes", _OTHER, others),
    )
    return [table for table in tables if table.rows]


def _table(title: str, unit: str, kind: str, stages: Sequence[Mapping[str, int]]) -> ProblemTable:
    names = sorted({name for counts in stages for name, count in counts.items() if count})
    rows = [ProblemRow(name, f"{kind}: {name}", [counts.get(name, 0) for counts in stages]) for name in names]
    rows.sort(key=lambda row: row.counts[::-1], reverse=True)
    return ProblemTable(title, unit, rows[:_MOST_ROWS], len(rows[_MOST_ROWS:]))
