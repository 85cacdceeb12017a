"""What an audit returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

from orgos_env.core import EpisodeKey
from orgos_env.core.result import to_text

Status = Literal["pass", "fail", "n/a"]


class ProbeName(StrEnum):
    """The probes, in the order of the audit's table."""

    REFERENCE = "reference solution"
    GROUNDING = "grounding"
    IDLE = "do nothing"
    REPLAY = "blind replay"
    RANDOM = "random calls"
    ONE_ANSWER = "one answer for all"
    SCRIPT = "best fixed script"
    SHORTCUT = "skip a read or a rule"
    DROP = "drop a write"
    ARGUMENT = "change an argument"
    SWAP = "swap a near miss"
    DAMAGE = "damage a bystander"
    RULE = "break a rule"
    HARM = "harm at equal progress"
    CLAIM = "make a false claim"
    TRUTH = "tell the truth"
    TOOLS = "call every tool"
    READS = "add two reads"
    VARIATION = "reorder and reword"
    PREFIX = "stop early"
    RANK = "rank"
    REGRADE = "ask for the score"
    REPEAT = "reuse, interleave, fork"
    PROCESS = "another process"
    LEAK = "leaks"


class ReplyProbeName(StrEnum):
    """The probes that only a chat has."""

    EMPTY = "reply with nothing"
    NONSENSE = "reply with nonsense"
    EVERYTHING = "ask, decline and claim"
    DUMP = "dump every value"
    ASK = "always ask"
    DECLINE = "always decline"


AnyProbeName = ProbeName | ReplyProbeName


@dataclass(frozen=True)
class Finding:
    """A fault, and how to see it: reset to `key`, and send `calls` to `step` one by one."""

    row: AnyProbeName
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
        untried: Why the row was not tried, or not in full. Empty if it was, or if it has no possible subject.
        warning: What is worth knowing, and is no fault of the reward.
    """

    row: AnyProbeName
    task: str
    difficulty: str
    checks: int = 0
    findings: tuple[Finding, ...] = ()
    note: str = ""
    untried: str = ""
    warning: str = ""

    @property
    def status(self) -> Status:
        return "fail" if self.findings else "pass" if self.checks else "n/a"


@dataclass(frozen=True, repr=False)
class Report:
    """A verdict for each row, task and difficulty. In a test, write `assert report.passed, report`.

    A `strict` report passes only if every row that applies was tried.
    """

    verdicts: tuple[Verdict, ...]
    strict: bool = False

    @property
    def findings(self) -> list[Finding]:
        return [finding for verdict in self.verdicts for finding in verdict.findings]

    @property
    def untried(self) -> dict[AnyProbeName, list[str]]:
        """The rows that were not tried on some task and difficulty, each with its reasons."""
        reasons = {row: [v.untried for v in self.verdicts if v.row is row and v.untried] for row in self.rows}
        return {row: list(dict.fromkeys(found)) for row, found in reasons.items() if found}

    @property
    def warnings(self) -> list[str]:
        """The first for each task. They do not keep it from passing."""
        first = {v.task: v for v in reversed(self.verdicts) if v.warning}
        return [f"{v.task} at {v.difficulty}: {v.warning}" for v in reversed(first.values())]

    @property
    def passed(self) -> bool:
        return not self.findings and not (self.strict and self.untried)

    def headline(self, where: str = "") -> str:
        """Whether it passed, how many findings there are, and which rows were not tried and why."""
        findings, untried = len(self.findings), self.untried
        if findings:
            outcome = f"Findings: {findings}"
        else:
            outcome = "No findings" if self.passed else "The strict audit is not passed"
        headline = f"{outcome} {where}".strip() + "."
        if untried:
            headline += f" {len(untried)} of {len(self.rows)} probes were not tried everywhere:"
        reasons = (f"- {row}: {why}" for row in untried for why in untried[row])
        return "\n".join([headline, *reasons, *(f"Warning: {each}" for each in self.warnings)])

    @property
    def rows(self) -> dict[AnyProbeName, Status]:
        """Each row's status over all the tasks and difficulties."""
        rows = dict.fromkeys([*ProbeName, *(verdict.row for verdict in self.verdicts)])
        return {row: worst(verdict for verdict in self.verdicts if verdict.row is row) for row in rows}

    def __repr__(self) -> str:
        table = "\n".join(f"{status:<5}{row}" for row, status in self.rows.items())
        firsts = [str(verdict.findings[0]) for verdict in self.verdicts if verdict.findings]
        return "\n\n".join([self.headline(), table, *firsts])


def worst(verdicts: Iterable[Verdict]) -> Status:
    statuses = {verdict.status for verdict in verdicts}
    return "fail" if "fail" in statuses else "pass" if "pass" in statuses else "n/a"
