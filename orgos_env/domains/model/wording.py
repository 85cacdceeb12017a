"""One way to ask for a verb or a lookup: text with {placeholders} and parts in [brackets]."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property, reduce
from typing import NamedTuple

from orgos_env.core.english import article
from orgos_env.domains.errors import unknown
from orgos_env.domains.model.english import owning, stems

SUBJECT = "it"
NO_PREPOSITION = "\1"
"""Put before a word such as "tomorrow", it removes the wording's "on"."""
WHY = "\6"
"""It parts the reason for a request from what is asked."""

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_CONNECTIVE = re.compile(r",? (with|who|whose|that|which|if|when|where|for|at|from|using|given|of) ")
_ARTICLE = re.compile(r"\ban? \0(?=\W*(\w[\w-]*))")
_OPENING = re.compile(r"(?<=[.?!] \0)[a-z]")
_BRACKETS, _STAND_INS = "{}[]", "\2\3\4\5"
_HIDING, _SHOWING = str.maketrans(_BRACKETS, _STAND_INS), str.maketrans(_STAND_INS, _BRACKETS)


def literal(text: str) -> str:
    """Text for a wording, whose brackets are to mean nothing."""
    return text.translate(_HIDING)


def placeholders(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text)


def _joined(left: str, right: str) -> str:
    """Where a part is dropped, "a" may come to stand before a vowel."""
    ending, word = re.search(r"\ban? ?$", left), re.match(r" ?(\w+)", right)
    if ending and word and " " in ending[0] + word[0]:
        return f"{left[: ending.start()]}{article(word[1])} {right.lstrip()}"
    return left + right


class _Piece(NamedTuple):
    text: str
    names: tuple[str, ...]
    optional: bool


class Wording:
    """
    Attributes:
        names: Its placeholders.
        fixed: Those that cannot be dropped.
    """

    def __init__(self, text: str, valid: Collection[str]) -> None:
        self.text = text.rstrip(".?!")
        pieces = re.split(r"\[([^\[\]]*)\]", self.text)
        for piece in pieces:
            if stray := re.search(r"[\[\]{}]", _PLACEHOLDER.sub("", piece)):
                raise ValueError(f"The {stray[0]} has no partner, or lies inside other brackets.")
        self._pieces = [
            _Piece(piece, tuple(_PLACEHOLDER.findall(piece)), optional=bool(at % 2))
            for at, piece in enumerate(pieces)
        ]
        self.names = frozenset(name for piece in self._pieces for name in piece.names)
        self.fixed = frozenset(name for piece in self._pieces if not piece.optional for name in piece.names)
        self._forms: dict[frozenset[str], str] = {}
        if strangers := sorted(self.names.difference(valid)):
            raise ValueError(unknown("placeholder", strangers[0], valid))
        if SUBJECT in valid and SUBJECT not in self.fixed:
            raise ValueError("Name the record with {it}, outside any brackets.")

    @cached_property
    def stems(self) -> set[str]:
        return stems(self.text)

    def shown(self, present: Collection[str]) -> set[str]:
        return {name for piece in self._kept(present) for name in piece.names}

    def _kept(self, present: Collection[str]) -> list[_Piece]:
        return [piece for piece in self._pieces if all(name in present for name in piece.names)]

    def _texts(self, present: Collection[str]) -> Iterator[str]:
        """In "[ with {a}][ and {b}]", the second part takes over the "with" if the first is dropped."""
        kept, lost, listing = self._kept(present), None, False
        for piece in self._pieces:
            if piece not in kept:
                lost = lost or (None if listing else _CONNECTIVE.match(piece.text))
            elif piece.text:
                listing = piece.optional
                yield re.sub(r"^,? and ", lost[0], piece.text) if lost and piece.optional else piece.text
                lost = None

    def fill(self, present: Collection[str], word: Callable[[str, str, str], str]) -> str:
        """Keep the parts whose placeholders are all present. `word` gets a name and the text on either side.

        >>> Wording("a[ {size}] order[ with {a}][ and {b}]", ["size", "a", "b"]).fill(["b"], lambda name, *_: "jam")
        'an order with jam'
        """
        if (names := self.names.intersection(present)) not in self._forms:
            self._forms[names] = reduce(_joined, self._texts(names))
        text = self._forms[names]
        text = _PLACEHOLDER.sub(lambda at: "\0" + word(at[1], text[: at.start()], text[at.end() :]), text)
        text = _OPENING.sub(lambda found: found[0].upper(), text)
        text = _ARTICLE.sub(lambda found: f"{article(found[1])} ", text).replace("\0", "").translate(_SHOWING)
        text = re.sub(r"\w+ \w+s's", lambda found: owning(found[0][:-2]), text) if "s's" in text else text
        text = text.replace(f" on {NO_PREPOSITION}", " ").replace(NO_PREPOSITION, "")
        return text.replace('""', '"').strip()
