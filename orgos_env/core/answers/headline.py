"""In a reply that says more than its answer, the part that gives the answer."""

import re
from collections.abc import Callable

_SENTENCES = re.compile(r"(?<=[.!?])\s+|\n")
_CLAUSES = re.compile(r"[,;] | \(|\) | - | — ")
_COLON = re.compile(r": ")
_VERDICT = re.compile(
    r"(?<!this )(?<!that )"
    r"\b(?:answer|total|sum|altogether|overall|(?:high|low|larg|small|cheap|great|bigg|long|short)e(?:st|r))\b"
    r"(?! than\b)",
    re.IGNORECASE,
)


def headline(text: str, has_candidate: Callable[[str], bool]) -> str:
    """The first sentence with a candidate for the answer, and in that the first such clause.

    One that calls its candidate the total, the highest or the like goes before the others.
    """
    for separator in (_SENTENCES, _CLAUSES, _COLON):
        parts = [part for part in separator.split(text) if has_candidate(part)] or [text]
        text = next(filter(_VERDICT.search, parts), parts[0])
    return text
