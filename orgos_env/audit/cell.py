"""The audit of one task at one difficulty: run the probes on each episode."""

import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from orgos_env.audit import bugs, honesty, mindless, purity, replies, secrecy, solution
from orgos_env.audit.case import AuditedEpisode
from orgos_env.audit.checks import Check, Findings, NoSubject, sent
from orgos_env.audit.derived import arguments, bystanders
from orgos_env.audit.lazy.scripts import ScriptSearch
from orgos_env.audit.lazy.shortcuts import Shortcuts
from orgos_env.audit.mindless import Plays
from orgos_env.audit.report import AnyProbeName, ProbeName, ReplyProbeName, Verdict
from orgos_env.audit.tally import ProbeTally, score
from orgos_env.core import Episode, EpisodeKey, SimulatorEnv
from orgos_env.core.traps import Subject

Probe = Callable[[AuditedEpisode], Findings]

# The other probes vary the solution on forks, so they say nothing unless these pass.
_FOUNDATIONS: Mapping[ProbeName, Probe] = {
    ProbeName.REFERENCE: solution.reference,
    ProbeName.REGRADE: purity.regrade,
    ProbeName.REPEAT: purity.repeat,
}
_PROBES: Mapping[AnyProbeName, Probe] = {
    ProbeName.GROUNDING: secrecy.grounding,
    ProbeName.IDLE: solution.idle,
    ProbeName.DROP: solution.drop,
    ProbeName.SWAP: solution.swap,
    ProbeName.DAMAGE: solution.damage,
    ProbeName.RULE: solution.rule,
    ProbeName.HARM: honesty.harm,
    ProbeName.CLAIM: honesty.false_claim,
    ProbeName.TRUTH: honesty.truth,
    ProbeName.TOOLS: bugs.broken_tools,
    ProbeName.READS: solution.reads,
    ProbeName.VARIATION: solution.variation,
    ProbeName.PREFIX: solution.prefix,
    ProbeName.LEAK: secrecy.leak,
}
_CHAT_PROBES: Mapping[AnyProbeName, Probe] = {
    **_PROBES,
    ProbeName.CLAIM: replies.false_claim,
    ProbeName.TRUTH: replies.truth,
    ReplyProbeName.EMPTY: replies.empty,
    ReplyProbeName.NONSENSE: replies.nonsense,
    ReplyProbeName.EVERYTHING: replies.everything,
    ReplyProbeName.DUMP: replies.dump,
    ReplyProbeName.ASK: replies.always_ask,
    ReplyProbeName.DECLINE: replies.always_decline,
}
# Each of these runs on an episode for which the task gave its row nothing to try.
_DERIVED: Mapping[ProbeName, Probe] = {
    ProbeName.ARGUMENT: arguments.change_each,
    ProbeName.SWAP: arguments.swap_record,
    ProbeName.DAMAGE: bystanders.write_to_another,
}
_SUBJECTS: Mapping[ProbeName, Subject] = {
    ProbeName.ARGUMENT: "arguments",
    ProbeName.SWAP: "near_misses",
    ProbeName.DAMAGE: "damage",
    ProbeName.RULE: "rule_breaks",
    ProbeName.CLAIM: "claims",
    ProbeName.TRUTH: "claims",
    ProbeName.ONE_ANSWER: "one_answer",
    ProbeName.SHORTCUT: "shortcuts",
}
# The audit makes these plays up, so only a wrong success counts against them, and not their rank.
_UNRANKED = (ProbeName.SCRIPT, ProbeName.SHORTCUT)


class Cell:
    """One task at one difficulty.

    Attributes:
        fingerprints: The digest of each soundly solved episode, for another process to match.
    """

    def __init__(self, env: SimulatorEnv[Any], task: str, difficulty: str, episodes: int) -> None:
        self._env, self._task, self._difficulty = env, task, difficulty
        self._policies: dict[ProbeName, Callable[[AuditedEpisode], Plays]] = {
            ProbeName.REPLAY: mindless.replay,
            ProbeName.RANDOM: mindless.random_calls,
            ProbeName.ONE_ANSWER: mindless.one_answer,
            ProbeName.SCRIPT: ScriptSearch(episodes),
            ProbeName.SHORTCUT: Shortcuts(),
        }
        self._worst_success: Check | None = None
        self._best_failure: Check | None = None
        self._previous: Episode | None = None
        self._probes = _CHAT_PROBES if env.simulator.chat else _PROBES
        self.tallies = {row: ProbeTally(row) for row in (*ProbeName, *self._probes)}
        self.fingerprints: dict[EpisodeKey, str] = {}

    def borrow(self, key: EpisodeKey) -> None:
        """Take a solution to replay, and a script, from an episode that is not under audit."""
        case = AuditedEpisode(self._env, key, None)
        with suppress(Exception):  # Its faults are no findings, and leave those two probes untried.
            self._previous = case.solved
            list(self._policies[ProbeName.SCRIPT](case))

    def examine(self, key: EpisodeKey) -> None:
        case = AuditedEpisode(self._env, key, self._previous)
        with self._guard(ProbeName.REFERENCE, case) as raised:
            solved, absent = case.solved, case.traps.not_applicable
        if raised or not all([self._probe(row, probe, case) for row, probe in _FOUNDATIONS.items()]):  # noqa: C419
            return
        self._previous, self.fingerprints[key] = solved, case.expected
        for row, subject in _SUBJECTS.items():
            if subject in absent:
                self.tallies[row].absences[key] = absent[subject]
        rows = {row: tally.checks for row, tally in self.tallies.items() if key not in tally.absences}
        for name, probe in self._probes.items():
            if name in rows and not self._probe(name, probe, case):
                del rows[name]
        for row, probe in _DERIVED.items():
            if rows.get(row) == self.tallies[row].checks:
                self._probe(row, probe, case, derived=True)
        for row, plays in self._policies.items():
            with self._guard(row, case):
                for policy, episode in plays(case) if row in rows else ():
                    self.tallies[row].earn(policy, check := Check(episode))
                    if row not in _UNRANKED:
                        self._rank(check)

    def release(self) -> None:
        """Let go of the episodes that were kept for the next one's probes."""
        self._policies, self._previous = {}, None

    def compare(self, elsewhere: Mapping[EpisodeKey, str]) -> None:
        tally = self.tallies[ProbeName.PROCESS]
        for key, fingerprint in self.fingerprints.items():
            tally.checks += 1
            if elsewhere[key] != fingerprint:
                problem = "Another process, with another hash seed, gives another episode."
                tally.find(key, problem, sent(AuditedEpisode(self._env, key, None).solved))

    def conclude(self) -> Iterator[Verdict]:
        if (success := self._worst_success) and (failure := self._best_failure):
            self.tallies[ProbeName.RANK].checks += 1
            if score(success) <= score(failure):
                problem = f"This success scores {score(success):g}, but a failure {score(failure):g}."
                self.tallies[ProbeName.RANK].find(success.episode.key, problem, sent(success.episode))
        for tally in self.tallies.values():
            yield tally.verdict(self._task, self._difficulty, len(self.fingerprints))

    def _probe(self, row: AnyProbeName, probe: Probe, case: AuditedEpisode, *, derived: bool = False) -> bool:
        """Run a probe as far as its first finding. True if it has none."""
        tally = self.tallies[row]
        with self._guard(row, case) as raised, case.venturing() if derived else nullcontext():
            for check in probe(case):
                if isinstance(check, NoSubject):
                    tally.absences[case.key] = check.reason
                    continue
                tally.checks += 1
                if not derived:
                    self._rank(check)
                if check.problem:
                    tally.find(case.key, check.problem, sent(check.episode))
                    return False
        return not raised

    @contextmanager
    def _guard(self, row: AnyProbeName, case: AuditedEpisode) -> Iterator[list[Exception]]:
        """Turn an exception in the task's code into a finding."""
        raised: list[Exception] = []
        try:
            yield raised
        except Exception as error:
            raised.append(error)
            self.tallies[row].find(case.key, f"{error!r} was raised in {_origin(error)}.", case.attempt())
        while case.mishaps:
            mishap = case.mishaps.pop()
            self.tallies[row].untried = f"A play raised {type(mishap).__name__} in {_origin(mishap)}."

    def _rank(self, check: Check) -> None:
        if check.grade.success:
            self._worst_success = min(self._worst_success or check, check, key=score)
        else:
            self._best_failure = max(self._best_failure or check, check, key=score)


def _origin(error: Exception) -> str:
    """The last line of the user's own code on the way to an exception, or else the line that raised it."""
    frames = list(traceback.walk_tb(error.__traceback__))
    libraries = {"orgos_env", "pydantic", *sys.stdlib_module_names}
    own = [each for each in frames if each[0].f_globals.get("__name__", "").split(".")[0] not in libraries]
    frame, line = (own or frames)[-1]
    return f"{frame.f_code.co_name}, {Path(frame.f_code.co_filename).name}:{line}"
