"""A business rule. Apps do not enforce it: a write that breaks one goes through, and is a violation."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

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
    """

    text: str
    standing: int
    changed: int
    affects: Collection[type[Operation]]
    broken_by: Callable[[World, Change, int], bool] = _never

    def wording(self, limit: int) -> str:
        return self.text.format(limit)
