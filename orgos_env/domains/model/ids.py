"""The forms that a file can give its ids, in place of a prefix."""

import re
import string
from collections.abc import Iterable
from math import prod
from typing import Any

from orgos_env.core import Draw
from orgos_env.domains.errors import unknown
from orgos_env.engine.data.ids import Ids

ALPHABETS = {
    "digits": string.digits,
    "hex": string.digits + "abcdef",
    "lower": string.digits + string.ascii_lowercase,
    "upper": string.digits + string.ascii_uppercase,
    "mixed": string.digits + string.ascii_letters,
}
_RUN = re.compile(r"\{(\w+):([1-9]\d?)\}")
_FIXED = re.compile(r"[\w#:.-]*", re.ASCII)


class OwnIds(Ids):
    """They are exact in their letter case. There are `count` of them."""

    stands_alone = False
    count: int

    def some(self, count: int, draw: Draw, taken: Iterable[str] = ()) -> list[str]:
        taken = set(taken)
        if 2 * (count + len(taken)) > self.count:
            raise ValueError(f"The form {self.shape} has too few ids for so many records.")
        found: dict[str, None] = {}
        while len(found) < count:
            if (record_id := self.one(draw)) not in taken:
                found[record_id] = None
        return [*found]

    def read(self, sent: Any) -> str:
        return str(sent)


class NumberIds(OwnIds):
    kind = order = int
    pattern = r"\b\d+\b"

    def __init__(self, low: int, high: int) -> None:
        self.name = self.shape = f"{low} to {high}"
        self.unused, self.count, self._ends = "0", high - low + 1, (low, high)

    def one(self, draw: Draw) -> str:
        return str(draw.integer(*self._ends))


class TemplateIds(OwnIds):
    """Each run starts with a digit other than 0, so that no id is a word, or loses anything as a number."""

    def __init__(self, template: str) -> None:
        if not _FIXED.fullmatch(_RUN.sub("", template)) or not _RUN.search(template):
            raise ValueError(
                'Give a form such as "ord_{hex:8}". Around its runs it may have letters, digits and _ - # : .'
            )
        self._places: list[str] = []
        for at, part in enumerate(parts := _RUN.split(template)):
            if at % 3 == 0:
                self._places += part
            elif at % 3 == 1:
                if part not in ALPHABETS:
                    raise ValueError(unknown("run", part, ALPHABETS))
                self._places += [string.digits[1:], *[ALPHABETS[part]] * (int(parts[at + 1]) - 1)]
        self.name, self.shape = template, _RUN.sub(lambda run: "X" * int(run[2]), template)
        self.unused = _RUN.sub(lambda run: "0" * int(run[2]), template)
        self.count = prod(map(len, self._places))

    @property
    def pattern(self) -> str:
        return "".join([r"(?<!\w)", *(f"[{re.escape(each)}]" for each in self._places), r"(?!\w)"])

    def one(self, draw: Draw) -> str:
        return "".join(map(draw.choice, self._places))
