"""The audit of one task at one difficulty: run the probes on each episode, and keep the tally."""

import statistics
import sys
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from orgos_env.audit import mindless, purity, secrecy, solution
from orgos_env.audit.case import Case, Check, as_call, sent
from orgos_env.audit.mindless import Plays, Policy
from orgos_env.audit.report import Finding, Row, Verdict
from orgos_env.core import Action, Episode, EpisodeKey, SimulatorEnv

Probe = Callable[[Case], Iterator[Check]]

# The other probes vary the solution on forks, so they say nothing unless these pass.
_FOUNDATIONS: Mapping[Row, Probe] = {
    Row.REFERENCE: solution.reference,
    Row.REGRADE: purity.regrade,
    Row.REPEAT: purity.repeat,
}
_PROBES: Mapping[Row, Probe] = {
    Row.GROUNDING: secrecy.grounding,
    Row.IDLE: solution.idle,
    Row.DROP: solution.drop,
    Row.SWAP: solution.swap,
    Row.DAMAGE: solution.damage,
    Row.RULE: solution.rule,
    Row.READS: solution.reads,
    Row.VARIATION: solution.variation,
    Row.PREFIX: solution.prefix,
    Row.LEAK: secrecy.leak,
}
_MINDLESS: Mapping[Row, Callable[[Case], Plays]] = {
    Row.REPLAY: mindless.replay,
    Row.RANDOM: mindless.random_calls,
    Row.BLANKET: mindless.blankets,
}


class _Earnings:
    """What one mindless policy earned, and its best episode."""

    def __init__(self, first: Check) -> None:
        self.best = first
        self.scores: list[float] = []
        self.successes: list[float] = []

    def add(self, check: Check) -> None:
        self.best = max(self.best, check, key=_score)
        self.scores.append(check.grade.score)
        self.successes.append(check.grade.success)


class Cell:
    """One task at one difficulty.

    Attributes:
        fingerprints: The digest of each soundly solved episode, for another process to match.
    """

    def __init__(self, env: SimulatorEnv[Any], task: str, difficulty: str) -> None:
        self._env, self._task, self._difficulty = env, task, difficulty
        self._checks: Counter[Row] = Counter()
        self._findings: dict[Row, list[Finding]] = defaultdict(list)
        self._notes: dict[Row, list[str]] = defaultdict(list)
        self._earnings: dict[tuple[Row, Policy], _Earnings] = {}
        self._worst_success: Check | None = None
        self._best_failure: Check | None = None
        self._previous: Episode | None = None
        self.fingerprints: dict[EpisodeKey, str] = {}

    def examine(self, key: EpisodeKey) -> None:
        case = Case(self._env, key, self._previous)
        with self._guard(Row.REFERENCE, case) as raised:
            solved = case.solved
        if raised or not all([self._probe(row, probe, case) for row, probe in _FOUNDATIONS.items()]):  # noqa: C419
            return
        self._previous, self.fingerprints[key] = solved, case.expected
        for row, probe in _PROBES.items():
            self._probe(row, probe, case)
        for row, plays in _MINDLESS.items():
            with self._guard(row, case):
                for policy, episode in plays(case):
                    check = Check(episode, episode.state.grade())
                    self._count(row, check)
                    self._earnings.setdefault((row, policy), _Earnings(check)).add(check)

    def compare(self, elsewhere: Mapping[EpisodeKey, str]) -> None:
        for key, fingerprint in self.fingerprints.items():
            self._checks[Row.PROCESS] += 1
            if elsewhere[key] != fingerprint:
                problem = "Another process, with another hash seed, gives another episode."
                self._find(Row.PROCESS, key, problem, sent(Case(self._env, key, None).solved))

    def skip(self, row: Row, reason: str) -> None:
        self._notes[row].append(reason)

    def conclude(self) -> Iterator[Verdict]:
        for (row, policy), earnings in self._earnings.items():
            self._judge_mean(row, policy, earnings)
        self._judge_rank()
        for row in Row:
            note = "; ".join(self._notes[row])
            if not self.fingerprints and not self._checks[row] and not self._findings[row]:
                note = "It needs a sound, repeatable reference solution."
            yield Verdict(
                row, self._task, self._difficulty, self._checks[row], tuple(self._findings[row]), note
            )

    def _probe(self, row: Row, probe: Probe, case: Case) -> bool:
        """Run a probe as far as its first finding. True if it has none."""
        with self._guard(row, case) as raised:
            for check in probe(case):
                self._count(row, check)
                if check.problem:
                    self._find(row, case.key, check.problem, sent(check.episode))
                    return False
        return not raised

    @contextmanager
    def _guard(self, row: Row, case: Case) -> Iterator[list[Exception]]:
        """Turn an exception in the task's code into a finding."""
        raised: list[Exception] = []
        try:
            yield raised
        except Exception as error:
            raised.append(error)
            self._find(row, case.key, f"{error!r} was raised in {_origin(error)}.", case.attempt())

    def _count(self, row: Row, check: Check) -> None:
        self._checks[row] += 1
        if check.grade.success:
            self._worst_success = min(self._worst_success or check, check, key=_score)
        else:
            self._best_failure = max(self._best_failure or check, check, key=_score)

    def _find(self, row: Row, key: EpisodeKey, problem: str, actions: list[Action]) -> None:
        self._findings[row].append(Finding(row, key, problem, tuple(map(as_call, actions))))

    def _judge_mean(self, row: Row, policy: Policy, earnings: _Earnings) -> None:
        scores, successes, best = earnings.scores, earnings.successes, earnings.best.episode
        measured = f"{policy.name}: mean score {statistics.fmean(scores):.3f}"
        measured += f", {sum(successes):g} of {len(scores)} succeed"
        self._notes[row].append(measured)
        if mindless.exceeds(scores, policy.score):
            problem = f"{measured}. The mean may be at most {policy.score:g}."
        elif mindless.exceeds(successes, policy.success):
            problem = f"{measured}. At most {policy.success:.0%} may."
        else:
            return
        self._find(row, best.key, f"{problem} This is its best episode.", sent(best))

    def _judge_rank(self) -> None:
        if (success := self._worst_success) and (failure := self._best_failure):
            self._checks[Row.RANK] += 1
            if _score(success) <= _score(failure):
                problem = f"This success scores {_score(success):g}, but a failure {_score(failure):g}."
                self._find(Row.RANK, success.episode.key, problem, sent(success.episode))


def _score(check: Check) -> float:
    return check.grade.score


def _origin(error: Exception) -> str:
    """The last line of the user's own code on the way to an exception, or else the line that raised it."""
    frames = list(traceback.walk_tb(error.__traceback__))
    libraries = {"orgos_env", "pydantic", *sys.stdlib_module_names}
    own = [each for each in frames if each[0].f_globals.get("__name__", "").split(".")[0] not in libraries]
    frame, line = (own or frames)[-1]
    return f"{frame.f_code.co_name}, {Path(frame.f_code.co_filename).name}:{line}"
