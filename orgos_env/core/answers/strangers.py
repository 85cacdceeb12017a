"""Texts that are offered beside an answer, though nobody named them as rivals."""

import re
from collections.abc import Sequence, Set

from orgos_env.core.answers.stance import before, beside_or
from orgos_env.core.answers.values import Mention
from orgos_env.core.answers.words import FILLERS, Phrase, phrase

_SEPARATOR = r"""["']* ?(?:[,;/|&\n]|\band\b|\bor\b)(?:[ ,"']|\band\b|\bor\b|(?<!\n)\n)*+"""
_ITEM = r"(?P<item>[^\s,;:/|&.!?()]++(?: (?!and\b|or\b)[^\s,;:/|&.!?()]++){0,2})"
_NEXT_ITEM = re.compile(rf"{_SEPARATOR}{_ITEM}(?:{_SEPARATOR}|[.!?)]|\Z)", re.IGNORECASE)
_LAST_ITEM = re.compile(rf"(?:\A|[,;:/|&\n(]|\b(?:is|are|and|or)\b) ?{_ITEM}{_SEPARATOR}\Z", re.IGNORECASE)
_NEXT_NAME = re.compile(r" ([A-Z][a-z]+)\b")
_LAST_NAME = re.compile(r"\w ([A-Z][a-z]+) \Z")


def offers_stranger(text: str, hits: Sequence[Mention], rivals: Sequence[Phrase], context: str) -> bool:
    answers = {phrase(text[hit.start : hit.end]) for hit in hits}
    if len(answers) == 1 and any(beside_or(text, hit) for hit in hits):
        return True
    if all(any(map(str.isdigit, "".join(words))) for words in answers):
        return False  # Other ids are known by their form.
    known = FILLERS | {word for words in (phrase(context), *answers) for word in words}
    has_rivals = not answers.issuperset(rivals)
    words = {word for word in phrase(text) if not word.isdigit()}
    bare = is_bare(text)
    if not has_rivals and ((bare and not words <= known) or any(_in_name(text, hit, known) for hit in hits)):
        return True
    longest = 3 if bare else max(map(len, answers))
    return any(_in_list(text, hit, known, longest) for hit in hits)


def lists_stranger(text: str, nones: Sequence[Mention], context: str) -> bool:
    """Whether a word for none is only one item of a list."""
    known = FILLERS | {"0", "zero", *phrase(context)}
    known |= {word for none in nones for word in phrase(text[none.start : none.end])}
    return any(_in_list(text, none, known, 3 if is_bare(text) else 1) for none in nones)


def is_bare(text: str) -> bool:
    """Whether a text is values alone, and no sentence."""
    return (FILLERS - {"and", "or"}).isdisjoint(phrase(text)) and ":" not in text and not text.endswith(".")


def _in_name(text: str, hit: Mention, known: Set[str]) -> bool:
    """Whether a hit is only a part of a name, as York is of New York."""
    beside = (_NEXT_NAME.match(text, hit.end), _LAST_NAME.search(before(text, hit)))
    return text[hit.start].isupper() and any(found[1].casefold() not in known for found in beside if found)


def _in_list(text: str, hit: Mention, known: Set[str], longest: int) -> bool:
    """Whether a hit is listed with an item that looks like it, and makes no sentence."""
    is_name = text[hit.start : hit.end].istitle() and hit.start > 0
    for found in filter(None, (_NEXT_ITEM.match(text, hit.end), _LAST_ITEM.search(before(text, hit)))):
        words = phrase(found["item"])
        is_alike = len(words) <= longest and (found["item"].istitle() or not is_name)
        if is_alike and FILLERS.isdisjoint(words) and not known >= set(words):
            return True
    return False
