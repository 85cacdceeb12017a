"""The numbers of the model.

Only the four basic operations are applied to them, which round alike on every platform.
"""

from collections.abc import Iterable
from math import ceil, fsum
from typing import NamedTuple


class Pace(NamedTuple):
    """What one tick of a type of task takes and gives."""

    drain: float
    rate: float


PACES = {
    "email": Pace(0.04, 0.35),
    "call": Pace(0.055, 0.28),
    "report": Pace(0.07, 0.22),
    "meeting": Pace(0.09, 0.30),
    "code_review": Pace(0.10, 0.20),
}
WEIGHTS = {"critical": 1.5, "high": 1.2, "normal": 1.0, "low": 0.7}

EXPERTISE_GAIN = 1.25
FOCUS_GAIN = 2.0
FOCUS_DRAIN = 2.5
SWITCH_DRAIN = 0.05
BREAK_ENERGY = 0.22
BREAK_RELIEF = 0.18

NEAR = 4
"""A deadline is near from this many ticks before it."""
NEAR_STRESS = 0.06
OVERDUE_STRESS = 0.12

RESTED = 0.9
TIRED = 0.4
BURNOUT = 0.07
GRACE = 3
"""The ticks that a worker can go on unharmed once seen to need a break: enough to give the whole team one."""

_TYPICAL_ENERGY = 0.65
_LEAST_PACE = 0.15


def fatigue_level(energy: float) -> str:
    return "low" if energy >= 0.7 else "medium" if energy >= TIRED else "high"


def stress_level(stress: float) -> str:
    return "low" if stress < 0.35 else "medium" if stress < 0.7 else "critical"


def vigour(energy: float, stress: float) -> float:
    """The share of a task's full rate that a worker achieves."""
    return max(_LEAST_PACE, energy) * (1 - 0.45 * stress)


def estimate(task_type: str, size: float) -> int:
    """The ticks that an amount of work takes at typical energy, which reveals nothing of any worker."""
    return ceil(size / (PACES[task_type].rate * _TYPICAL_ENERGY))


def stamina(task_type: str) -> int:
    """The ticks of a type of task that take a worker from full energy to high fatigue."""
    return round((1 - TIRED) / PACES[task_type].drain)


def needs_breaks(energies: Iterable[float], work: Iterable[tuple[str, float]]) -> bool:
    """Whether the work (types, and sizes net of expertise) is beyond a team without breaks, under any orders.

    Count work as size * drain / rate. A tick that takes a worker from energy `a` down to `b` then does at
    most (a * a - b * b) / 2 + 0.1 * (a - b) of it, in focus or not, and each tick of grace at most 0.03 more.
    """
    supply = fsum(energy * energy / 2 + 0.1 * energy + 0.03 * GRACE for energy in energies)
    return fsum(size * PACES[kind].drain / PACES[kind].rate for kind, size in work) > supply
