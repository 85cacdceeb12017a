"""The types of field that hold a quantity: counts, decimals, money and dates."""

import math
import re
from collections.abc import Sequence
from datetime import date, datetime
from functools import cached_property, lru_cache
from typing import Any

from orgos_env.core import Draw
from orgos_env.core.english import is_plural
from orgos_env.domains.model.english import plain
from orgos_env.domains.model.field import Field
from orgos_env.domains.spec import DAY_LIMIT

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_RATE = re.compile(r"\b(rate|price|limit|per|average|threshold|cap)\b")
_MOST_VALUES = 1000
_NEAR_DAYS = 120


def round_values(low: int, high: int) -> range:
    """The roundest numbers between two ends, of which there are still a few.

    >>> [*round_values(50, 150)], [*round_values(2, 5)]
    ([50, 100, 150], [2, 3, 4, 5])
    """
    steps = (step * 10**power for power in range(15, -1, -1) for step in (50, 25, 10, 5))
    spaced = (range(-(-low // step) * step, high + 1, step) for step in steps if step <= high - low)
    return next((values for values in spaced if len(values) >= 3), range(low, high + 1))


class Quantity(Field):
    """It is held as a whole number of its smallest steps, so that sums and shares are exact.

    Attributes:
        scale: How many of those steps make one.
        strides: How many of them may lie between two values that are drawn.
    """

    ranked = True
    scale = 1
    strides: Sequence[int] = [step * 10**power for power in range(19) for step in (1, 5)]

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        if self.spec.unit and self.spec.unit not in self.says:
            self.hint = f"in {self.spec.unit}"

    @cached_property
    def pool(self) -> range:
        return self.grid(self.spec.range or self.spec.days or ())

    @property
    def signed(self) -> bool:
        """Whether it can be negative."""
        return any(pool[0] < 0 for pool in (self.pool, *self.pools.values()))

    def grid(self, ends: Sequence[float]) -> range:
        """Round values between two ends."""
        low, high = math.ceil(round(ends[0] * self.scale, 3)), math.floor(round(ends[1] * self.scale, 3))
        if low > high:
            raise ValueError(f"No value of this type lies between {ends[0]:g} and {ends[1]:g}.")
        step = next(step for step in self.strides if high - low <= step * _MOST_VALUES)
        usual = 5 if self.spec.unit == "minutes" and low % 5 == high % 5 == 0 and high - low >= 30 else 0
        if (wanted := round((self.spec.step or usual) * self.scale)) > step and high - low >= wanted:
            step = wanted
        return range(-(-low // step) * step, high + 1, step)

    def quoted_as(self, value: int) -> int:
        """A computed value in the field's own steps, and not below zero if the field never is."""
        step = max(round((self.spec.step or 0) * self.scale), 1)
        return round((value if self.signed else max(value, 0)) / step) * step

    def rounded(self, value: int) -> int:
        """A nearby value that is round enough for a threshold or an adjustment."""
        return round(value / self._round_step) * self._round_step

    @cached_property
    def _round_step(self) -> int:
        span = self.pool[-1] - self.pool[0]
        size: int = max(10 ** int(math.log10(max(span, 10) / 10)), self.pool.step)
        return size * 5 if span >= 50 * size else size

    def written(self, value: Any) -> int:
        if type(value) not in (int, float) or not abs(value) <= 1e12:
            raise ValueError("Give a number.")
        return round(float(value) * self.scale)

    def decode(self, sent: float, today: int) -> float:
        if sent < 0 and not self.signed:
            raise ValueError("It cannot be negative.")
        steps = round(float(sent) * self.scale, 3)
        return int(steps) if steps.is_integer() else steps

    def figure(self, value: float) -> str:
        number = value / self.scale
        comma = "," if max(abs(number), self.pool[-1] / self.scale) >= 10_000 else ""
        return f"{number:{comma}.8f}".rstrip("0").rstrip(".")

    def speak(self, value: float, today: int) -> str:
        unit = self.spec.unit
        if unit and value == self.scale and is_plural(unit) and len(unit) > 3 and "/" not in unit:
            unit = re.sub(r"(?<=[cs]h)es\b|s\b", "", unit, count=1)
        return f"{self.figure(value)}{' ' * (unit != '%')}{unit}" if unit else self.figure(value)


class Count(Quantity):
    """It `counts` if its name is what it counts, as in "5 nights"."""

    annotation: Any = int

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.counts = is_plural(self.says) and self.spec.unit in (None, self.says)
        self.additive = self.counts if self.spec.additive is None else self.spec.additive
        self.title = f"number of {self.says}" if self.counts else self.says

    def stated(self, draw: Draw, governing: Any = None) -> int:
        # Wordings put a plural after the number.
        value: int = self.draw(draw, governing)
        return 2 if value in (0, 1) and 2 in self.pools.get(governing, self.pool) else value


class Number(Quantity):
    annotation = float
    encodes = True

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        governed = [ends for each in (self.spec.when or {}).values() for ends in each.values()]
        spans = [ends[1] - ends[0] or abs(ends[0]) or 1 for ends in (self.spec.range, *governed) if ends]
        decimals = len(f"{self.spec.step or 1:.6f}".rstrip("0").partition(".")[2])
        self.scale = 10 ** min(max(1, decimals, math.ceil(math.log10(30 / min(spans)))), 6)
        self.additive = bool(self.spec.additive)

    def encode(self, value: float, today: int) -> float:
        return value / self.scale


class Fraction(Number):
    """People say it as a percentage, and the API takes it as a part of 1."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.hint = "as a fraction"

    def encode(self, value: float, today: int) -> float:
        return value / (100 * self.scale)

    def decode(self, sent: float, today: int) -> float:
        return super().decode(100 * sent, today)


class Money(Quantity):
    scale = 100
    strides = (1, 5, 25, *(step * 10**power for power in range(2, 15) for step in (1, 5)))

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.additive = not _RATE.search(self.says) if self.spec.additive is None else self.spec.additive
        self.encodes = self.style.money == "decimal"
        self.annotation, self.suffix = (float, "") if self.encodes else (int, "cents")
        self.hint = "in dollars" if self.encodes else "in cents"

    def encode(self, value: float, today: int) -> float:
        return value / 100 if self.encodes else value

    def decode(self, sent: float, today: int) -> float:
        cents = super().decode(sent if self.encodes else sent / 100, today)
        if not isinstance(cents, int):
            raise ValueError("It cannot hold a part of a cent.")
        return cents

    def speak(self, value: float, today: int) -> str:
        return f"{'-' * (value < 0)}${abs(value) / 100:,.2f}".removesuffix(".00")


@lru_cache(maxsize=4096)
def _written_day(ordinal: int, form: str) -> str:
    day = date.fromordinal(ordinal)
    return day.isoformat() if form == "iso" else f"{day.month:02}/{day.day:02}/{day.year:04}"


def weekday(ordinal: int) -> str:
    return _WEEKDAYS[date.fromordinal(ordinal).weekday()]


def spoken_day(ordinal: int, year: bool = True) -> str:
    day = date.fromordinal(ordinal)
    return f"{day.day} {_MONTHS[day.month - 1]}" + f" {day.year}" * year


class Day(Quantity):
    """It is held as days from today."""

    encodes = signed = True
    strides = (1, 7, 31, 367)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.hint = "as YYYY-MM-DD" if self.style.dates == "iso" else "as MM/DD/YYYY"

    def _name_in_words(self) -> str:
        words = re.sub(r" (on|at)$", "", plain(self.name))
        return words if re.search(r"date|day|deadline", words) else f"{words} date"

    def rounded(self, value: int) -> int:
        return value

    def written(self, value: Any) -> int:
        if value != "today" and (type(value) is not int or abs(value) > DAY_LIMIT):
            raise ValueError('Give a date as a number of days from today, or as "today".')
        return 0 if value == "today" else int(value)

    def encode(self, value: int, today: int) -> str:
        return _written_day(today + value, self.style.dates)

    def decode(self, sent: Any, today: int) -> int:
        try:
            day = datetime.strptime(sent, "%Y-%m-%d" if self.style.dates == "iso" else "%m/%d/%Y")
        except ValueError:
            raise ValueError(f"Write the date {self.hint}.") from None
        return day.toordinal() - today

    def speak(self, value: float, today: int) -> str:
        ordinal = today + int(value)
        near = abs(value) <= _NEAR_DAYS and date.fromordinal(ordinal).year == date.fromordinal(today).year
        return spoken_day(ordinal, year=not near)


def mark(field: Field) -> str:
    """What tells a quantity's values from others in a text. A bare number has nothing."""
    if isinstance(field, Day | Money):
        return field.spec.type
    return field.spec.unit or (field.says if isinstance(field, Count) and field.counts else "")
