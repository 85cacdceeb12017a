"""What each difficulty switches on."""

from typing import Literal, NamedTuple, get_args

ErrorType = Literal["age", "timeline", "window", "citation", "exception", "equity"]
ERROR_TYPES: tuple[ErrorType, ...] = get_args(ErrorType)


class Level(NamedTuple):
    patients: int
    proposals: tuple[int, int]
    """The fewest and the most."""
    fewest_sound: int
    step_limit: int
    errors: tuple[ErrorType, ...]
    amended: bool = False
    feedback: bool = False
    """Whether the result of a decision says if it was right."""


LEVELS = {
    "easy": Level(40, (6, 7), 2, 50, ("age", "timeline"), feedback=True),
    "medium": Level(60, (8, 10), 3, 80, ("age", "timeline", "window", "citation")),
    "hard": Level(80, (10, 12), 3, 120, ERROR_TYPES),
    "expert": Level(80, (10, 12), 3, 120, ERROR_TYPES, amended=True),
}
