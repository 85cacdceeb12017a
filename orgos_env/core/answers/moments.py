"""Dates and times of day in a text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from orgos_env.core.answers.values import Mention

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?:\.?,?[ -](?P<year>\d{4}))?"
_DATES = [
    re.compile(rf"(?<![\w.-]){form}(?![:.]?\d)", re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/](?P<year>\d{4}|(?<=/)\d\d)",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
        rf"{_DAY}(?: of |[ -]){_MONTH}{_YEAR}",
        rf"{_MONTH}\.? (?:the )?{_DAY}\b{_YEAR}",
    )
]
_TIME = re.compile(
    r"""(?<![\d:.+])(?<!:\d\d-)(?P<hour>\d\d?)
    (?: :(?P<minute>\d\d) (?: :(?P<second>\d\d)(?:\.\d+)? )? | (?=\ ?[ap]\.?m\b|\ o'clock) )
    (?: \ ?(?P<half>[ap])\.?m\b )? (?!\d)
    | \b(?P<name>noon|midday|midnight)\b""",
    re.IGNORECASE | re.VERBOSE,
)


class CalendarDay(NamedTuple):
    year: int | None
    month: int
    day: int


def days(text: str) -> Iterator[Mention]:
    for form in _DATES:
        for found in form.finditer(text):
            name, day = found["month"], int(found["day"])
            month = int(name) if name.isdigit() else _MONTHS.index(name[:3].casefold()) + 1
            if month > 12:
                month, day = day, month
            year = int(f"20{found['year']}"[-4:]) if found["year"] else None
            yield Mention(*found.span(), CalendarDay(year, month, day))


def times(text: str) -> Iterator[Mention]:
    """Each time of day, as text in ISO form."""
    for found in _TIME.finditer(text):
        hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
        if found["name"]:
            hour = 0 if found["name"].lower() == "midnight" else 12
        elif found["half"]:
            hour = hour % 12 + 12 * (found["half"].lower() == "p")
        yield Mention(*found.span(), f"{hour:02}:{minute:02}:{second:02}")
