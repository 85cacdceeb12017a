"""The numbers of the model.

Only the four basic operations are applied to them, which round alike on every platform.
"""

DRAINS = {"email": 0.04, "call": 0.055, "report": 0.07, "meeting": 0.09, "code_review": 0.10}
"""The energy that one tick of each type of task takes."""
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
LEAST_SAFE_ENERGY = 0.4
MOST_SAFE_STRESS = 0.7
SETBACK_ENERGY = 0.3
SETBACK_STRESS = 0.85
BURNOUT_TICKS = 4
"""The ticks of overwork in a row that burn a worker out."""


def fatigue_level(energy: float) -> str:
    return "low" if energy >= 0.7 else "medium" if energy >= LEAST_SAFE_ENERGY else "high"


def stress_level(stress: float) -> str:
    return "low" if stress < 0.35 else "medium" if stress <= MOST_SAFE_STRESS else "critical"


def stamina(task_type: str) -> int:
    """The ticks of a type of task that take a worker from full energy to high fatigue."""
    return round((1 - LEAST_SAFE_ENERGY) / DRAINS[task_type])
