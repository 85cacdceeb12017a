"""The values that Python's own types cannot express, and a value's place in a text."""

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple


@dataclass(frozen=True)
class Amount:
    """A number with its unit, such as "kg", "square metres", "%" or "$"."""

    number: int | float | Decimal
    unit: str = ""


@dataclass(frozen=True)
class YesNo:
    """A yes or a no, with the words that say each without it, such as "insured" and "uninsured"."""

    value: bool
    yes: str = ""
    no: str = ""


@dataclass(frozen=True)
class AnyOrder:
    """A list whose order does not matter. Unlike a set, it can hold an item twice."""

    items: Collection[object]


class Mention(NamedTuple):
    """A stretch of text that could be an answer.

    Attributes:
        meaning: Equal for two mentions of one value.
        weak: Whether its words have other uses, as "one" has. It can be the answer, but alone it is no rival.
    """

    start: int
    end: int
    meaning: object
    weak: bool = False
