"""What a probe reports of each play, and what can be read off a played episode."""

import hashlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from orgos_env.core import Action, Episode, Grade


class Check:
    """An attempt as it ended, and what is wrong with that, if anything."""

    def __init__(self, episode: Episode, problem: str | None = None) -> None:
        self.episode, self.grade, self.problem = episode, episode.state.grade(), problem


class NoSubject(NamedTuple):
    """A probe's word that an episode has no possible subject for it."""

    reason: str


Findings = Iterator[Check | NoSubject]


def fails(grade: Grade) -> bool:
    return not grade.success


def expect(episode: Episode, holds: Callable[[Grade], bool], attempt: str, advice: str = "") -> Check:
    check = Check(episode)
    if not holds(grade := check.grade):
        outcome = "succeeds" if grade.success else "fails"
        unmet = [goal for goal, met in grade.goals.items() if not met]
        details = {"Unmet": unmet, "Violations": grade.violations, "Damage": grade.damage}
        why = "".join(f" {name}: {'; '.join(items)}." for name, items in details.items() if items)
        check.problem = f"{attempt} {outcome} and scores {grade.score:g}.{why}{advice}"
    return check


def sent(episode: Episode) -> list[Action]:
    return [step.action for step in episode.trace if step.action]


def accepted(episode: Episode) -> list[Action]:
    return [step.action for step in episode.trace if step.action and not step.error]


def fingerprint(episode: Episode) -> str:
    """A digest of all that the agent and the trainer have seen of an episode."""
    text = episode.render()
    for value in sorted(episode.state.unsteady(), key=lambda value: (-len(value), value)):
        text = text.replace(value, "")
    seen = (text, episode.state.view(), episode.grade(), episode.terminated, episode.truncated)
    return hashlib.blake2b(ascii(seen).encode(), digest_size=16).hexdigest()


def as_call(action: Action) -> dict[str, Any]:
    return {"operation": action.operation, "args": action.arguments()}
