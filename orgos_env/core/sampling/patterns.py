"""A text that matches a regular expression."""

import re
from random import Random
from typing import Any

_PLAINEST = "a1A"


class _Plainest(Random):
    """Chooses with no chance in it. A text such as 1111-11-11 is likelier than a random one to make sense."""

    def __init__(self, repeats: int) -> None:
        super().__init__(0)
        self._repeats = repeats

    def choice(self, seq: Any) -> Any:
        if not isinstance(seq[0], str):
            return seq[0]  # The branches of a choice.
        return min(
            seq, key=lambda letter: (letter not in _PLAINEST, not letter.isalnum(), letter.isspace(), letter)
        )

    def randint(self, a: int, b: int) -> int:
        return max(a, min(self._repeats, b))


def text_matching(pattern: str, repeats: int) -> str:
    r"""The first branch of each choice, with each repetition made as near to `repeats` times as it allows.

    >>> text_matching(r"^(ZD|JI)-\d{4}[^a-z]+$", 2)
    'ZD-111111'
    """
    from rstr.xeger import Xeger  # Few actions have a pattern.

    try:
        return Xeger(_Plainest(repeats), star_plus_limit=repeats).xeger(pattern)
    except re.error:  # Pydantic's dialect has more, such as \p{L}. The action must then give examples.
        return ""
