"""A business rule. Apps do not enforce it: a write that breaks one goes through, and is a violation."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from orgos_env.engine.data.operations import Operation
from orgos_env.engine.data.world import Change, World


def _never(world: World, change: Change, limit: int) -> bool:
    return False


@dataclass(frozen=True, eq=False)
class Rule:
    """A rule with one number in it, which a policy change can alter. It holds only where a briefing states it.

    Attributes:
        text: The rule as a sentence, with a place for the number.
        affects: The reads that show a record under the rule, and the writes that depend on it. The first of
            them brings the notice of a change in mid-episode.
        broken_by: Whether a change to the world breaks the rule, given its number.
        options: If there are any, each episode draws one in place of the number. See `drawn`.
    """

    text: str
    standing: int
    changed: int
    affects: Collection[type[Operation]]
    broken_by: Callable[[World, Change, int], bool] = _never
    options: Sequence[Any] = ()

    @classmethod
    def drawn(
        cls,
        text: str,
        options: Iterable[Any],
        affects: Collection[type[Operation]] = (),
        broken_by: Callable[[World, Change, int], bool] = _never,
    ) -> Self:
        """A rule that differs from one episode to the next, so that it has to be read.

        An option is a number, a word, or a tuple whose items the text places as `{0[0]}`, `{0[1]}` and so on.
        The rule can change in mid-episode only if it `affects` something.
        """
        if len(pool := tuple(options)) < 2:
            raise ValueError(f"The rule {text!r} needs at least two options.")
        return cls(text, pool[len(pool) // 2], pool[0], affects, broken_by, pool)

    def wording(self, limit: Any) -> str:
        return self.text.format(limit)
