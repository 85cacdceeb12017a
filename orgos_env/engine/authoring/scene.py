"""What a workflow has at hand when it plants its records."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import TypeVar

from orgos_env.core import Draw
from orgos_env.engine.authoring.difficulty import Difficulty
from orgos_env.engine.authoring.rule import Rule
from orgos_env.engine.data.world import World

T = TypeVar("T", bound=Hashable)


@dataclass
class Scene:
    """The world as a workflow finds it, with the generator to draw from.

    Attributes:
        limits: The number in each of the episode's rules, under the final policy.
        longest: The most minutes that the episode can last.
        earlier_calls: The most calls that the reference spends on the requests before this one.
    """

    world: World
    draw: Draw
    difficulty: Difficulty
    limits: Mapping[Rule, int]
    longest: int
    earlier_calls: int = 0
    _taken: set[Hashable] = field(init=False, default_factory=set)

    def unique(self, pool: Sequence[T]) -> T:
        """A value that no earlier call has returned."""
        value = self.draw.choice(pool)
        if value in self._taken:
            value = self.draw.choice([*filterfalse(self._taken.__contains__, pool)])
        self._taken.add(value)
        return value
