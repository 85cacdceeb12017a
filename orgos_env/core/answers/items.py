"""The right answer as a list of items, and which of them a mention means."""

import math
import re
from collections.abc import Sequence, Set
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction

from orgos_env.core.answers.moments import CalendarDay
from orgos_env.core.answers.numbers import Figure, is_endless, is_rounding
from orgos_env.core.answers.values import Amount, AnyOrder, YesNo
from orgos_env.core.answers.words import Phrase, phrase

Item = Amount | date | time | Phrase
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d\S*)?|(?P<clock>\d\d:\d\d(?::\d\d)?)")


def values_of(value: object) -> list[object]:
    if isinstance(value, AnyOrder):
        return list(value.items)
    if isinstance(value, list | tuple | Set):
        return list(value)
    return [] if value is None or value == "" else [value]


def items_of(value: object) -> list[Item]:
    match value:
        case bool() | YesNo():
            return [("yes",) if getattr(value, "value", value) else ("no",)]
        case None:
            return [("none",)]
        case float() | Decimal() if not math.isfinite(value):
            return [phrase(str(value))]
        case int() | float() | Decimal():
            return [Amount(value)]
        case datetime():
            clock = value.time().replace(microsecond=0)
            return [value.date(), clock] if clock != time() else [value.date()]
        case Amount() | date() | time():
            return [value]
        case str():
            if iso := _ISO.fullmatch(value):
                with suppress(ValueError):
                    return items_of((time if iso["clock"] else datetime).fromisoformat(value))
            return [phrase(value)]
    raise TypeError(
        f"An answer is one value or a flat list of them, and cannot hold a {type(value).__name__}."
    )


def essence(meaning: object) -> object:
    """What an item and all the ways to write it share."""
    match meaning:
        case Amount(number):
            return Fraction(str(number))
        case Figure(value):
            return value
        case CalendarDay() | date():
            return meaning.month, meaning.day
        case time():
            return meaning.isoformat("seconds")[:8]
    return meaning


class Items:
    """
    Attributes:
        places: For each item, the place of the first that equals it.
    """

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self._endless = [
            (at, item) for at, item in enumerate(items) if isinstance(item, Amount) and is_endless(item)
        ]
        self._by_essence: dict[object, list[int]] = {}
        for at, item in enumerate(items):
            self._by_essence.setdefault(essence(item), []).append(at)
        self.places = [self.place_of(item) for item in items]

    def place_of(self, meaning: object) -> int | None:
        year = getattr(meaning, "year", None)
        for at in self._by_essence.get(essence(meaning), ()):
            if year in (None, getattr(self._items[at], "year", None)):
                return at
        if isinstance(meaning, Figure):
            return next((at for at, amount in self._endless if is_rounding(meaning, amount)), None)
        return None
