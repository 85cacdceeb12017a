"""Numbers in a text, in digits or in words, with their units."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from orgos_env.core.answers.units import fits, unit_at
from orgos_env.core.answers.values import Amount, Mention
from orgos_env.core.answers.words import tidy

_SMALL = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NAMES = dict(zip((_SMALL + _TENS).split(), (*range(20), *range(20, 100, 10)), strict=True))
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALE = "|".join(_SCALES)
_BELOW_20 = "|".join(_SMALL.split())
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_BELOW_20})\b)?|{_BELOW_20})\b"
_DIGITS = r"(?:{grouped}\d{{1,40}})(?:\.\d{{1,40}})?|\.\d{{1,40}}"
_NUMBER = r"""
    (?<![A-Za-z\d_.])(?<![A-Za-z]-)
    (?P<sign>(?<![\w%-])-|minus\ |negative\ )?
    (?:(?:us)?(?P<currency>[$€£¥₹]|usd|eur|gbp)\ ?(?P<late_sign>-)?)?
    (?: (?P<digits>(?:{digits})(?:e[-+]?\d{{1,3}})?) (?:/(?P<divisor>[1-9]\d{{0,8}}))? (?!\.?\d)
        (?:\ (?P<scale>{scale})\b)?
      | (?P<words>{small}(?:(?:\ (?:{scale})\b){{1,2}}(?:(?:\ and)?\ {small})?){{0,6}})
      | (?P<nothing>no(?=\ \w)|none)\b )
    (?:\ (?:out\ )?of\ (?:the\ )?\d+\b)?
"""
_GROUPED, _UNGROUPED = (
    re.compile(
        _NUMBER.format(digits=_DIGITS.format(grouped=grouped), scale=_SCALE, small=_BELOW_100),
        re.IGNORECASE | re.VERBOSE,
    )
    for grouped in (r"[1-9]\d{0,2}(?:,\d{3}){1,12}(?!\d)|", "")
)
_ENDLESS = 12  # A float with more digits than this came of a division, and nobody would say them all.


class Figure(NamedTuple):
    value: Fraction
    places: int = 0


class Numbers:
    """Finds the numbers that could be an amount in a unit: those with that unit, or with none that is known."""

    def __init__(self, unit: str = "", *, grouped: bool = True) -> None:
        first, _, rest = tidy(unit).partition(" ")
        self.scale, self._written = (_SCALES[first], rest) if first in _SCALES else (1, tidy(unit))
        self._unit = unit_at(self._written)[0] or self._written
        self._pattern = _GROUPED if grouped else _UNGROUPED

    def find(self, text: str) -> Iterator[Mention]:
        taken = 0
        for found in self._pattern.finditer(text):
            if found.start() < taken:
                continue
            unit, taken = self._unit_after(text, found.end())
            if re.match(r"[A-Za-z_]", text[taken : taken + 1]):
                continue  # It is part of a code, such as 12B.
            if found["currency"]:
                unit = unit_at(found["currency"])[0]
            if not unit or not self._unit or fits(unit, self._unit):
                weak = bool(found["nothing"]) or found[0].lower() == "one"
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
        digits = Decimal((found["digits"] or "0").replace(",", ""))
        value = Fraction(digits) / int(found["divisor"] or 1) + _spelled(found["words"] or "")
        if found["scale"]:
            value *= _SCALES[found["scale"].casefold()]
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


def is_figure(figure: Figure, amount: Amount) -> bool:
    """Whether a figure is the amount, or a fair rounding of one that never ends."""
    exact = Decimal(str(amount.number))
    if figure.value == Fraction(exact):
        return True
    if isinstance(amount.number, int) or len(exact.normalize().as_tuple().digits) <= _ENDLESS:
        return False
    error = abs(figure.value - Fraction(exact))
    rounded = figure.places >= 2 and error <= Fraction(1, 2 * 10**figure.places) and error * 20 <= abs(exact)
    return rounded or error <= 4 * math.ulp(amount.number) or error * 10**15 <= abs(exact)
