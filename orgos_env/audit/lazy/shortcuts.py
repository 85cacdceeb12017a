"""Probes that do the work as the reference does, but skip a read or a rule."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from orgos_env.audit.case import AuditedEpisode
from orgos_env.audit.data import Place, choices, leaves, mapped, stated
from orgos_env.audit.lazy.lists import deceive, first_hit, first_page
from orgos_env.audit.mindless import MindlessPolicy, Plays
from orgos_env.core import Action, Episode, Result, Shortcut
from orgos_env.core.result import to_text

_FAR = 2**40  # The first episode learns from a seed that the audit will not reach.


class Shortcuts:
    """Plays them on one task and difficulty, and learns from each episode what is usual in the next."""

    def __init__(self) -> None:
        self._values: dict[tuple[str, Place], Counter[Any]] = defaultdict(Counter)
        self._rules: dict[str, Counter[str]] = defaultdict(Counter)

    def __call__(self, case: AuditedEpisode) -> Plays:
        own: dict[str, Callable[[AuditedEpisode], Episode | None]] = {
            Shortcut.FIRST_HIT: first_hit,
            Shortcut.FIRST_PAGE: first_page,
            Shortcut.USUAL_RULE: self._usual_rule,
        }
        if not case.previous:
            with case.venturing():
                self._learn(AuditedEpisode(case.env, case.key._replace(seed=case.key.seed ^ _FAR), None))
        for name, shortcut in case.traps.shortcuts.items():
            policy = MindlessPolicy(name, shortcut.score, shortcut.success)
            if shortcut.play:
                yield policy, case.run(0, lambda traps: traps.shortcuts[name].play)  # noqa: B023
            else:
                # With nothing to skip, the lazy policy is the reference.
                yield policy, own[name](case) or case.solved
        for name, play in () if case.traps.shortcuts else own.items():
            with case.venturing():
                if episode := play(case):
                    yield MindlessPolicy(name, 1.0, judged=False), episode
        self._learn(case)

    def _learn(self, case: AuditedEpisode) -> None:
        for action, result in zip(case.calls, case.results, strict=True):
            if action.operation in case.traps.rule_reads:
                for name in (action.operation, repr(action)):
                    self._rules[name][to_text(result)] += 1
            for path, value in _decisions(action):
                self._values[action.operation, path][value] += 1

    def _usual_rule(self, case: AuditedEpisode) -> Episode | None:
        def recall(_: Episode, action: Action) -> Result | None:
            if action.operation not in case.traps.rule_reads:
                return None
            seen = self._rules.get(repr(action)) or self._rules.get(action.operation)
            return dict(json.loads(seen.most_common(1)[0][0])) if seen else {}

        def usual(action: Action) -> Action:
            def change(path: Place, value: object) -> object:
                seen = self._values.get((action.operation, path))
                return seen.most_common(1)[0][0] if seen else value

            return case.varied(action, mapped(stated(action), change)) or action

        if case.traps.rule_reads:
            return deceive(case, recall)
        return case.play(case.start.fork(), map(usual, case.calls)) if self._values else None


def _decisions(action: Action) -> Iterator[tuple[Place, Any]]:
    """What a rule may have decided in a write: each value that is no id, name or free text."""
    names = set(action.references())
    for path, value in leaves(stated(action)) if action.kind != "read" else ():
        if path[0] not in action.prose and (
            choices(action, path) or (isinstance(value, str | bool) and value not in names)
        ):
            yield path, value
