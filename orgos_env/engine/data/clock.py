"""Spans of time, as results show them."""

import re

__all__ = ["DAY", "HOUR", "age", "minutes"]

HOUR = 60
DAY = 24 * HOUR


def age(minutes: int) -> str:
    """A span in at most two units.

    >>> age(25), age(190), age(9 * DAY + 5)
    ('25m', '3h10m', '9d')
    """
    if minutes >= DAY:
        return f"{minutes // DAY}d"
    return f"{minutes // HOUR}h{minutes % HOUR}m" if minutes >= HOUR else f"{minutes}m"


def minutes(span: str) -> int:
    """The minutes in a span that `age` wrote."""
    return sum(
        int(count) * {"d": DAY, "h": HOUR, "m": 1}[unit] for count, unit in re.findall(r"(\d+)(\w)", span)
    )
