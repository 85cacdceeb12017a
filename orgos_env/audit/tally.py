"""Keeping count of one row on one task and difficulty, and turning the count into a verdict."""

import statistics
from collections.abc import Mapping

from orgos_env.audit.checks import Check, as_call, sent
from orgos_env.audit.mindless import MindlessPolicy, exceeds
from orgos_env.audit.report import AnyProbeName, Finding, ProbeName, Verdict
from orgos_env.core import Action, EpisodeKey

_UNSOLVED = "It needs a sound, repeatable reference solution."
_TWO_EPISODES = "It needs two episodes with a sound reference solution."
_UNLESS = ", or say in `Traps.not_applicable` why there are none."
_NO_CLAIMS = f"Give the calls that report an outcome in `Traps.claims`{_UNLESS}"
_LACKS: Mapping[AnyProbeName, str] = {
    ProbeName.REPLAY: _TWO_EPISODES,
    ProbeName.SCRIPT: _TWO_EPISODES,
    ProbeName.ONE_ANSWER: f"Give such policies in `Traps.one_answer`{_UNLESS}",
    ProbeName.SHORTCUT: f"Name the policies that must fail in `Traps.shortcuts`{_UNLESS}",
    ProbeName.SWAP: f"No look-alike was found. Give some in `Traps.near_misses`{_UNLESS}",
    ProbeName.DAMAGE: f"No bystander was found. Give ways to harm one in `Traps.damage`{_UNLESS}",
    ProbeName.RULE: f"Give ways to break one in `Traps.rule_breaks`{_UNLESS}",
    ProbeName.CLAIM: _NO_CLAIMS,
    ProbeName.TRUTH: _NO_CLAIMS,
}


class _Earnings:
    """What one mindless policy earned, and its best episode."""

    def __init__(self, first: Check) -> None:
        self.best = first
        self.scores: list[float] = []
        self.successes: list[float] = []

    def add(self, check: Check) -> None:
        self.best = max(self.best, check, key=score)
        self.scores.append(check.grade.score)
        self.successes.append(check.grade.success)


class ProbeTally:
    """One row's count.

    Attributes:
        absences: For each episode that had no possible subject, the reason.
        untried: Why some of the row's plays could not be made.
        warning: What the verdict mentions, though it is no finding.
    """

    def __init__(self, row: AnyProbeName) -> None:
        self._row = row
        self._findings: list[Finding] = []
        self._earnings: dict[MindlessPolicy, _Earnings] = {}
        self.checks, self.untried, self.warning = 0, "", ""
        self.absences: dict[EpisodeKey, str] = {}

    def find(self, key: EpisodeKey, problem: str, actions: list[Action]) -> None:
        self._findings.append(Finding(self._row, key, problem, tuple(map(as_call, actions))))

    def earn(self, policy: MindlessPolicy, check: Check) -> None:
        self.checks += policy.judged
        self._earnings.setdefault(policy, _Earnings(check)).add(check)

    def verdict(self, task: str, difficulty: str, solved: int) -> Verdict:
        """`solved` is the number of episodes whose reference solution was sound."""
        note = "; ".join([self._judge(policy, earnings) for policy, earnings in self._earnings.items()])
        untried = self.untried
        if not self.checks and not self._findings:
            if not solved:
                untried = _UNSOLVED
            elif len(self.absences) < solved:
                untried = untried or _LACKS.get(self._row, "It found nothing to try.")
            note = note or untried or next(iter(self.absences.values()))
        return Verdict(
            self._row, task, difficulty, self.checks, tuple(self._findings), note, untried, self.warning
        )

    def _judge(self, policy: MindlessPolicy, earnings: _Earnings) -> str:
        scores, successes, best = earnings.scores, earnings.successes, earnings.best.episode
        measured = f"{policy.name}: mean score {statistics.fmean(scores):.3f}"
        measured += f", {sum(successes):g} of {len(scores)} succeed"
        if exceeds(scores, policy.score):
            problem = f"{measured}. The mean may be at most {policy.score:g}."
        elif exceeds(successes, policy.success):
            problem = f"{measured}. At most {policy.success:.0%} may."
        else:
            return measured
        self.find(best.key, f"{problem} This is its best episode.", sent(best))
        return measured


def score(check: Check) -> float:
    return check.grade.score
