"""How one user types, all through a conversation."""

import re
from collections.abc import Iterable

from orgos_env.core import Draw
from orgos_env.core.english import small
from orgos_env.toollist.voice.speech import wording

_BARE_SHARE, _CASUAL_SHARE = 0.4, 0.15


class Manner:
    def __init__(self, draw: Draw) -> None:
        self._marks = wording("quotes", draw)
        self._quotes_words, self._is_casual = not draw.chance(_BARE_SHARE), draw.chance(_CASUAL_SHARE)

    def typed(self, message: str, values: Iterable[str]) -> str:
        """`values` are the texts that the message may have in quotes. None of them is changed."""
        if self._is_casual and re.match(r"[A-Z][a-z]+,? (?![A-Z])", message):
            message = small(message).removesuffix(".")
        for value in values:
            message = message.replace(f'"{value}"', self._quoted(value))
        return message

    def _quoted(self, value: str) -> str:
        if not self._quotes_words and re.fullmatch(r"[\w-]+", value):
            return value
        marks = '""' if {*self._marks} & {*value} else self._marks
        return marks[0] + value + marks[1]
