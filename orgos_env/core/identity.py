"""What tells a simulator from another of the same name, and from its own earlier versions."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, Self

from orgos_env.core.action import Action
from orgos_env.core.episode import Episode
from orgos_env.core.result import echo, to_text
from orgos_env.core.simulator import SPLITS, Simulator

_FEWEST_EPISODES, _RANDOM_CALLS = 24, 4
_WORD = re.compile(r"[\w-]+(?:\.\d+)?")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:[\d:.]+)?")


class Identity(NamedTuple):
    """Simulators with equal identities give the same episodes and scores. As text, it is `shop:1:5e0c41d7a9b3f268`."""

    name: str
    revision: int
    digest: str

    def __str__(self) -> str:
        return ":".join(map(str, self))

    @classmethod
    def parse(cls, text: object) -> Self:
        if not (found := re.fullmatch(r"(.+):(\d{1,18}):(\w+)", str(text).strip())):
            raise ValueError(f"{echo(str(text))} is not a simulator's name, revision and digest.")
        return cls(found[1], int(found[2]), found[3])

    def change_to(self, other: "Identity") -> str | None:
        """How the other differs, if it does. The first release stored a digest only for domains."""
        if self.name != other.name:
            return f"the simulator {self.name}, not {other.name}"
        if self.revision != other.revision:
            return f"revision {self.revision} of {self.name}, not {other.revision}"
        if self.digest and other.digest and self.digest != other.digest:
            return f"another simulator named {self.name}, or one that has been edited since"
        return None


@cache
def identity_of(simulator: Simulator) -> Identity:
    """It is the same in every process. Without a file's digest, it comes from the tools and a few episodes."""
    digest = simulator.digest
    if not digest:
        seen = [*map(_schema, simulator.catalog.values()), *_samples(simulator)]
        digest = hashlib.blake2b(ascii(seen).encode(), digest_size=8).hexdigest()
    return Identity(simulator.name, simulator.revision, digest)


def _schema(action_type: type[Action]) -> object:
    if action_type.exact_schema:
        return action_type.exact_schema.text
    # Pydantic's own schema would change with its version.
    fields = [
        (name, field.description, field.is_required(), action_type.choices.get(name))
        for name, field in action_type.model_fields.items()
    ]
    return action_type.operation, (action_type.__doc__ or "").split(), fields


def _samples(simulator: Simulator) -> Iterator[object]:
    """An episode of each task at each difficulty, and more where those are few."""
    cells = [(task, level) for level in simulator.difficulties for task in simulator.offered(level)]
    for seed in range(max(len(cells), _FEWEST_EPISODES) if cells else 0):
        key = simulator.key(seed, *cells[seed % len(cells)], SPLITS[seed % len(SPLITS)])
        try:
            start = Episode(simulator, key)
            yield key, start.state.briefing, start.state.step_limit
            yield _outline(start.fork().play(start.reference()))
            yield _outline(_at_random(start))
        except Exception as fault:  # It is raised again if that episode is ever played.
            yield type(fault).__name__


def _at_random(episode: Episode) -> Episode:
    """Wrong play shows the part of the grading that the reference never meets."""
    draw = episode.key.draw().stream("identity")
    for _ in range(_RANDOM_CALLS):
        if not episode.done:
            episode.step(episode.random_action(draw))
    return episode


def _outline(episode: Episode) -> object:
    """A play without what may differ between two runs: the clock, new ids, and the order of a set."""
    unsteady = sorted(episode.state.unsteady(), key=lambda value: (-len(value), value))
    words: list[str] = []
    has_written = False
    for action, message, _ in episode.trace:
        text = f"{action.operation} {to_text(action.arguments())} {message}" if action else message
        for value in unsteady:
            text = text.replace(value, "")
        has_written = has_written or (action is not None and action.kind != "read")
        found = _WORD.findall(_TIMESTAMP.sub("", text))
        words += filter(str.isalpha, found) if has_written else found
    grade = episode.state.grade()
    return sorted(words), round(grade.score, 6), grade.harm, sorted(grade.goals.values())
