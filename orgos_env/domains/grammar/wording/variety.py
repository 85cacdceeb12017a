"""Which wordings each split gets."""

from collections.abc import Sequence
from typing import TypeVar

from orgos_env.core import Draw

T = TypeVar("T")


def one_of(draw: Draw, options: Sequence[T], transfer: bool) -> T:
    """Of three or more wordings, the last is kept for the `transfer` split, which favours it."""
    if len(options) < 3:
        return draw.choice(options)
    return options[-1] if transfer and draw.chance(0.6) else draw.choice(options[:-1])
