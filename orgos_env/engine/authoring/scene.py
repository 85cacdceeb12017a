"""What a workflow has at hand when it plants its records."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from orgos_env.core import Draw
from orgos_env.engine.authoring.declining import Reason
from orgos_env.engine.authoring.difficulty import Difficulty
from orgos_env.engine.authoring.remarks import dated_stop
from orgos_env.engine.authoring.rule import Rule
from orgos_env.engine.data.world import R, World

T = TypeVar("T", bound=Hashable)


@dataclass
class Scene:
    """The world as a workflow finds it, with the generator to draw from.

    Attributes:
        limits: The number or drawn option in each of the episode's rules, under the final policy.
        longest: The most minutes that the episode can last.
        earlier_calls: The most calls that the reference spends on the requests before this one.
    """

    world: World
    draw: Draw
    difficulty: Difficulty
    limits: Mapping[Rule, Any]
    longest: int
    earlier_calls: int = 0
    split: str = "train"
    _taken: set[Hashable] = field(init=False, default_factory=set)

    def unique(self, pool: Sequence[T]) -> T:
        """A value that no earlier call has returned."""
        value = self.draw.choice(pool)
        if value in self._taken:
            value = self.draw.choice([other for other in pool if other not in self._taken])
        self._taken.add(value)
        return value

    def stop(self, record: R, reason: Reason, *, in_force: bool) -> R:
        """Give a record a remark about a stop on work, which its dates show to be in force or lifted."""
        remark = dated_stop(reason, in_force, self.split, self.draw)
        return self.world.put(self.world.latest(record)._replace(remark=remark))
