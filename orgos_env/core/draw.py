"""An episode's identity, and the private random generator derived from it."""

import hashlib
from _random import Random  # The base of `random.Random`: the same numbers, and quicker to make.
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import repeat
from math import floor  # Faster than `int`.
from operator import itemgetter
from typing import NamedTuple, TypeVar

T = TypeVar("T")


@cache
def _remainders(size: int) -> tuple[bytes, bytes]:
    """Each byte's remainder, and the bytes to drop so that all remainders are equally likely."""
    return bytes(byte % size for byte in range(256)), bytes(range(256 - 256 % size, 256))


class Draw:
    """A random generator that is a pure function of its identity, on any platform.

    The identity is hashed whole, so neighbouring seeds share nothing.

    >>> Draw("dice", 7).integer(1, 6) == Draw("dice", 7).integer(1, 6)
    True
    """

    __slots__ = ("_identity", "_random")

    def __init__(self, *identity: str | int) -> None:
        self._identity = identity
        digest = hashlib.blake2b(ascii(identity).encode(), digest_size=16).digest()
        self._random = Random(int.from_bytes(digest))

    def stream(self, name: str | int) -> "Draw":
        """An independent generator, whatever has been or will be drawn from this one."""
        return Draw(*self._identity, name)

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        return low + (high - low) * self._random.random()

    def chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def integer(self, low: int, high: int) -> int:
        """An integer from `low` to `high`, both included."""
        if high < low:
            raise ValueError(f"No integer lies between {low} and {high}.")
        return low + floor(self._random.random() * (high - low + 1))

    def choice(self, pool: Sequence[T]) -> T:
        return pool[floor(self._random.random() * len(pool))]

    def choices(self, pool: Sequence[T], count: int) -> list[T]:
        """`count` items, with repeats. Several times faster than as many calls of `choice`."""
        positions = self._positions(len(pool), count)
        return [*itemgetter(*positions)(pool)] if count > 1 else [pool[at] for at in positions]

    def sample(self, pool: Sequence[T], count: int) -> list[T]:
        """`count` items from different positions, in random order."""
        size = len(pool)
        if count > size:
            raise ValueError(f"Cannot draw {count} of {size} items.")
        if 2 * count > size:
            return self.shuffled(pool)[:count]
        batch = count + 2 * count * count // (size or 1)
        positions = self._positions(size, batch)
        if batch > count or len({*positions}) < count:
            found = dict.fromkeys(positions)
            while len(found) < count:
                found |= dict.fromkeys(self._positions(size, batch))
            positions = [*found][:count]
        return [*itemgetter(*positions)(pool)] if count > 1 else [pool[at] for at in positions]

    def _positions(self, size: int, count: int) -> Sequence[int]:
        if not 0 < size <= 256:
            uniform, scale = self._random.random, float(size)
            return [floor(uniform() * scale) for _ in repeat(None, count)]
        # Building a world is mostly this, and bytes do it without a step of Python for each number.
        positions, (table, dropped) = b"", _remainders(size)
        while len(positions) < count:
            positions += (
                self._random.getrandbits(16 * count).to_bytes(2 * count, "little").translate(table, dropped)
            )
        return positions[:count]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        # An item's key is the next number, and `next` ignores the item, which it takes for a default.
        return sorted(items, key=partial(next, iter(self._random.random, None)))


class EpisodeKey(NamedTuple):
    """All that an episode is a function of."""

    env: str
    task: str
    difficulty: str
    split: str
    seed: int

    def draw(self) -> Draw:
        # The simulator's name stays out, so that a subclass that adds an app keeps its parent's worlds.
        return Draw(self.task, self.difficulty, self.split, self.seed)
