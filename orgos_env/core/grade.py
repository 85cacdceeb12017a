"""The formulas of the score and the reward, which every simulator shares."""

from collections.abc import Mapping
from dataclasses import dataclass, field

_HARM_FACTOR = 0.5
_FAILURE_FACTOR = 0.6  # Below the least quality of a success, so every success outranks every failure.
_MOST_PENALTY = 0.04  # Much more, and GRPO reinforces doing nothing in a weak model.


@dataclass(frozen=True)
class Grade:
    """How an episode stands at one moment.

    Attributes:
        progress: 0 at reset, and 1 when all the goals hold.
        quality: How well the work was done. At least 0.65 in a successful episode.
        goals: Whether each goal holds. A name is `kind` or `kind: subject`, and the kind is the same on every
            seed, so that unmet goals can be counted across episodes.
        breakdown: The parts of the score. A simulator always gives the same keys.
        violations: The rules that were broken. A false claim about the outcome is one.
        damage: The records that were harmed, one entry each.
        errors: How often each error code was returned.
    """

    progress: float
    quality: float
    goals: Mapping[str, bool]
    breakdown: Mapping[str, float]
    violations: tuple[str, ...] = ()
    damage: tuple[str, ...] = ()
    errors: Mapping[str, int] = field(default_factory=dict)

    @property
    def harm(self) -> int:
        """Records damaged plus violations."""
        return len(self.damage) + len(self.violations)

    @property
    def success(self) -> bool:
        """Every goal holds, with no damage and no violation."""
        return all(self.goals.values()) and not self.harm

    @property
    def score(self) -> float:
        """From 0 to 1."""
        outcome = 1.0 if self.success else _FAILURE_FACTOR
        # Rounded, because weights that add up to 1 on paper need not do so in floating point.
        return round(self.progress * self.quality * _HARM_FACTOR**self.harm * outcome, 9)

    @property
    def reward(self) -> float:
        """What a trainer is paid: the score, less 0.02 for one harm and up to 0.04 for many.

        Harm only scales the score, so without the penalty it would be free wherever there is no progress.
        """
        penalty = _MOST_PENALTY * self.harm / (self.harm + 1)
        return round(self.score - penalty, 9)


def efficiency(calls: int, par: int, step_limit: int) -> float:
    """1 up to `par`, the call budget, then falling evenly to 0 at the step limit."""
    return 1.0 if calls <= par else (step_limit - calls) / (step_limit - par)
