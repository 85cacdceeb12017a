"""A probe that searches some seeds for the best fixed list of calls, and plays it on the others."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise, zip_longest
from math import sqrt

from orgos_env.audit.case import AuditedEpisode
from orgos_env.audit.checks import accepted
from orgos_env.audit.lazy.rotas import Rota, RotaStep, Vocabulary
from orgos_env.audit.mindless import MindlessPolicy, Plays
from orgos_env.core import Action, Draw

_MOST_PRACTICE = 40  # Seeds to search on. Half of them, in a shorter audit.
_CALLS_PER_EPISODE = 1500  # The search's budget, for each episode of the audit.
_MOST_CALLS = 500_000
_SOLUTIONS = 4
_RANDOM_SHARE = 0.4  # Of the budget, for rotas drawn afresh. The rest improves on the best.
_PATIENCE = 0.85  # How far a rota may trail, in standard errors if earnings vary as much as they average.
_LEAST_SUCCESS = 0.02


class ScriptSearch:
    """The search on one task and difficulty, for an audit of so many episodes."""

    def __init__(self, episodes: int) -> None:
        self._size = min(max(episodes // 2, 1), _MOST_PRACTICE)
        self._budget = min(episodes * _CALLS_PER_EPISODE, _MOST_CALLS)
        self._practice: list[AuditedEpisode] = []
        self._script: list[Action] | None = None
        self._best = Rota(())
        self._record = [0.0] * self._size

    def __call__(self, case: AuditedEpisode) -> Plays:
        if len(self._practice) < self._size:
            self._practice.append(case)
        elif self._practice:
            bounds, success = case.bounds, case.bounds.script_success
            if success is None:
                success = max(_LEAST_SUCCESS, bounds.replay_success, bounds.random_success)
            with case.venturing():
                if self._script is None:
                    self._script = self._search(case.draw.stream("scripts"))
                episode = case.play(case.start.fork(), self._script)
                yield MindlessPolicy("the best fixed script", bounds.script_score, success), episode

    def _search(self, draw: Draw) -> list[Action]:
        """Climb from the best of the obvious scripts. Where none earns anything, there is no slope."""
        calls = self._portable()
        if all(action.kind == "read" for action in calls.values()):
            return []
        limit = max(case.start.state.step_limit for case in self._practice)
        vocabulary, improving = Vocabulary(list(calls.values()), limit), self._budget * (1 - _RANDOM_SHARE)
        for names in self._obvious(calls):
            self._try(Rota(tuple(RotaStep(calls[name]) for name in names)), vocabulary, patient=True)
        while self._budget > 0 and 0 < sum(self._record) < 2 * self._size:
            fresh = self._budget > improving
            self._try(vocabulary.rota(draw) if fresh else vocabulary.mutated(self._best, draw), vocabulary)
        return list(vocabulary.unrolled(self._best))

    def _portable(self) -> dict[str, Action]:
        """The calls that work on more than one seed, the commonest first. Others would only be memorised."""
        calls = {repr(action): action for case in self._practice for action in case.calls}
        uses = Counter(name for case in self._practice for name in dict.fromkeys(map(repr, case.calls)))
        for one, other in islice(pairwise(self._practice), _SOLUTIONS):
            with other.venturing():
                replay = other.play(other.start.fork(), one.calls)
                uses.update(list(dict.fromkeys(map(repr, accepted(replay)))))
        return {name: calls[name] for name, count in uses.most_common() if count > 1 or self._size == 1}

    def _obvious(self, calls: dict[str, Action]) -> Iterator[tuple[str, ...]]:
        """The commonest solutions, the commonest call at each step, and every call once."""
        solutions = [
            tuple(name for name in map(repr, case.calls) if name in calls) for case in self._practice
        ]
        usual = tuple(
            filter(None, (Counter(names).most_common(1)[0][0] for names in zip_longest(*solutions)))
        )
        every = tuple(sorted(calls, key=lambda name: ("read", "write", "final").index(calls[name].kind)))
        writes = tuple(name for name in every if calls[name].kind != "read")
        commonest = [names for names, _ in Counter(solutions).most_common(_SOLUTIONS)]
        yield from dict.fromkeys([*commonest, usual, every, writes])

    def _try(self, rota: Rota, vocabulary: Vocabulary, *, patient: bool = False) -> None:
        """Keep a rota that earns no less than the best so far. One that falls behind is given up early."""
        earned: list[float] = []
        for case in self._practice:
            earned.append(0.0)
            self._budget -= 1
            with case.venturing():
                episode = case.play(case.start.fork(), vocabulary.unrolled(rota))
                self._budget -= len(episode.trace)
                earned[-1] = (grade := episode.state.grade()).score + grade.success
            seen, usual = len(earned), sum(self._record) / self._size
            if not patient and sum(earned) < usual * (seen - _PATIENCE * sqrt(seen - seen**2 / self._size)):
                return
        if sum(earned) >= sum(self._record):
            self._best, self._record = rota, earned
