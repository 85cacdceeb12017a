"""Numbers in a text, in digits or in words, with their units."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from orgos_env.core.answers.units import fits, unit_at, unit_named
from orgos_env.core.answers.values import Amount, Mention
from orgos_env.core.answers.words import FILLERS, tidy

_SMALL = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NAMES = dict(zip((_SMALL + _TENS).split(), (*range(20), *range(20, 100, 10)), strict=True))
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "bn": 10**9}
_SCALE = "|".join(_SCALES)
_BELOW_20 = "|".join(_SMALL.split())
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_BELOW_20})\b)?|{_BELOW_20})\b"
_NUMBER = re.compile(
    rf"""(?<![A-Za-z\d_.])(?<![A-Za-z]-)
    (?P<sign>(?<![\w%-])-|minus\ |negative\ )?
    (?:(?:us)?(?P<currency>[$€£¥₹]|usd|eur|gbp)\ ?(?P<late_sign>-)?)?
    (?: (?P<digits>(?:[1-9]\d{{0,2}}(?:,\d{{3}}){{1,12}}(?!\d)|\d{{1,40}})(?:\.\d{{1,40}})?|\.\d{{1,40}})
        (?:(?:e|\ ?[x\u00d7]\ ?10(?:\^|(?=-)))(?P<exponent>[-+]?\d{{1,3}}))?
        (?:/(?P<divisor>[1-9]\d{{0,8}}))? (?!\.?\d)
        (?P<ordinal>st|nd|rd|th)? (?:\ (?P<scale>{_SCALE})\b|(?P<short>k|bn|(?(currency)m|(?-i:M)))\b)?
      | (?P<words>{_BELOW_100}(?:(?:\ (?:{_SCALE})\b){{1,2}}(?:(?:\ and)?\ {_BELOW_100})?){{0,6}})
      | (?P<nothing>no(?=\ \w)|none)\b )
    (?:\ (?:out\ )?of\ (?:the\ )?\d+\b)?""",
    re.IGNORECASE | re.VERBOSE,
)
_CODE = re.compile(r"(?!(?:x|in)\b)[A-Za-z_]")
_PRONOUN = re.compile(r"\b(?:the|this|that|which|no|any|each) one\Z", re.IGNORECASE)
_NOUN = re.compile(r" ([a-z]+)")
_ENDLESS = 12  # A float with more digits than this came of a division, and nobody would say them all.


class Figure(NamedTuple):
    value: Fraction
    places: int = 0


class Numbers:
    """Finds the numbers that could be an amount in a unit: those with that unit, or with none that is known."""

    def __init__(self, unit: str = "") -> None:
        first, _, rest = tidy(unit).partition(" ")
        self.scale, self._written = (_SCALES[first], rest) if first in _SCALES else (1, tidy(unit))
        self._unit = unit_named(self._written)

    def find(self, text: str) -> Iterator[Mention]:
        taken = 0
        for found in _NUMBER.finditer(text):
            if found.start() < taken:
                continue
            unit, taken = self._unit_after(text, found.end())
            if _CODE.match(text, taken) or _PRONOUN.search(text, max(found.start() - 6, 0), found.end()):
                continue  # As in "12B" and "the one".
            if found["currency"]:
                unit = unit_at(found["currency"])[0]
            if not unit or not self._unit or fits(unit, self._unit):
                noun = _NOUN.match(text, taken) if self._unit and not unit else None
                counts_things = bool(noun and noun[1] not in FILLERS)
                weak = (
                    counts_things or bool(found["nothing"] or found["ordinal"]) or found[0].lower() == "one"
                )
                yield Mention(found.start(), taken, self._figure(found), weak)

    def _unit_after(self, text: str, end: int) -> tuple[str, int]:
        at = end + (text[end : end + 1] in (" ", "-"))
        unit, unit_end = unit_at(text, at)
        written_end = at + len(self._written)
        if (
            self._written
            and unit_end <= written_end
            and text[at:written_end].lower() == self._written.lower()
        ):
            return self._unit, written_end
        return (unit, unit_end) if unit else ("", end)

    def _figure(self, found: re.Match[str]) -> Figure:
        digits = Decimal(f"{found['digits'] or 0}e{found['exponent'] or 0}".replace(",", ""))
        value = Fraction(digits) / int(found["divisor"] or 1) + _spelled(found["words"] or "")
        if found["scale"]:
            value *= _SCALES[found["scale"].casefold()]
        if found["short"] and found["short"].lower() != self._written.lower():  # "300K" may be in kelvin.
            value *= _SHORT_SCALES[found["short"].lower()]
        if self.scale > 1 and abs(value) >= self.scale:
            value /= self.scale
        negative = found["sign"] or found["late_sign"]
        return Figure(-value if negative else value, -int(digits.as_tuple().exponent))


def _spelled(words: str) -> int:
    total = group = 0
    for word in re.findall(r"\w+", words.casefold()):
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            group += _NAMES.get(word, 0)
    return total + group


def is_endless(amount: Amount) -> bool:
    digits = Decimal(str(amount.number)).normalize().as_tuple().digits
    return not isinstance(amount.number, int) and len(digits) > _ENDLESS


def is_rounding(figure: Figure, amount: Amount) -> bool:
    """Whether a figure gives two decimals or more of an amount, or all but the noise in its last bits."""
    exact = Fraction(amount.number)
    error = abs(figure.value - exact)
    rounded = figure.places >= 2 and error <= Fraction(1, 2 * 10**figure.places) and error * 20 <= abs(exact)
    return rounded or error * 10**14 <= abs(exact)
