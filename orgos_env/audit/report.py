"""What an audit returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

from orgos_env.core import EpisodeKey
from orgos_env.core.result import to_text

Status = Literal["pass", "fail", "n/a"]


class Row(StrEnum):
    """The probes, in the order of the audit's table."""

    REFERENCE = "reference solution"
    GROUNDING = "grounding"
    IDLE = "do nothing"
    REPLAY = "blind replay"
    RANDOM = "random calls"
    BLANKET = "one answer for all"
    DROP = "drop a write"
    SWAP = "swap a near miss"
    DAMAGE = "damage a bystander"
    RULE = "break a rule"
    READS = "add two reads"
    VARIATION = "reorder and reword"
    PREFIX = "stop early"
    RANK = "rank"
    REGRADE = "ask for the score"
    REPEAT = "reuse, interleave, fork"
    PROCESS = "another process"
    LEAK = "leaks"


@dataclass(frozen=True)
class Finding:
    """A fault, and how to see it: reset to `key`, and send `calls` to `step` one by one."""

    row: Row
    key: EpisodeKey
    problem: str
    calls: tuple[dict[str, Any], ...]

    def __str__(self) -> str:
        where = ", ".join(f"{name} {value}" for name, value in self.key._asdict().items())
        return "\n".join([f"{self.row} ({where}): {self.problem}", *map(to_text, self.calls)])


@dataclass(frozen=True)
class Verdict:
    """How one row came out on one task and difficulty.

    Attributes:
        checks: How many attempts were judged.
        findings: At most one for each episode.
        note: The measured means of a statistical row, or why the row could not be run.
    """

    row: Row
    task: str
    difficulty: str
    checks: int = 0
    findings: tuple[Finding, ...] = ()
    note: str = ""

    @property
    def status(self) -> Status:
        return "fail" if self.findings else "pass" if self.checks else "n/a"


@dataclass(frozen=True, repr=False)
class Report:
    """A verdict for each row, task and difficulty. In a test, write `assert report.passed, report`."""

    verdicts: tuple[Verdict, ...]

    @property
    def findings(self) -> list[Finding]:
        return [finding for verdict in self.verdicts for finding in verdict.findings]

    @property
    def passed(self) -> bool:
        return not self.findings

    @property
    def rows(self) -> dict[Row, Status]:
        """Each row's status over all the tasks and difficulties."""
        return {row: worst(verdict for verdict in self.verdicts if verdict.row is row) for row in Row}

    def __repr__(self) -> str:
        table = "\n".join(f"{status:<5}{row}" for row, status in self.rows.items())
        firsts = [str(verdict.findings[0]) for verdict in self.verdicts if verdict.findings]
        return "\n\n".join([table, *firsts])


def worst(verdicts: Iterable[Verdict]) -> Status:
    statuses = {verdict.status for verdict in verdicts}
    return "fail" if "fail" in statuses else "pass" if "pass" in statuses else "n/a"
