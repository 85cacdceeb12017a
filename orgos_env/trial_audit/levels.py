"""What each difficulty switches on."""

from typing import Literal, NamedTuple, get_args

ErrorType = Literal["age", "timeline", "window", "citation", "exception", "equity"]
ERROR_TYPES: tuple[ErrorType, ...] = get_args(ErrorType)


class Level(NamedTuple):
    patients: int
    proposals: tuple[int, int]
    """The fewest and the most."""
    step_limit: int
    errors: tuple[ErrorType, ...]
    amended: bool = False
    feedback: bool = False
    """Whether a receipt says if the decision was right."""


LEVELS = {
    "easy": Level(40, (5, 7), 50, ("age", "timeline"), feedback=True),
    "medium": Level(60, (6, 10), 80, ("age", "timeline", "window", "citation")),
    "hard": Level(80, (8, 12), 120, ERROR_TYPES),
    "expert": Level(80, (8, 12), 120, ERROR_TYPES, amended=True),
}
