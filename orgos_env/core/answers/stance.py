"""What the words around a value make of it: denied, doubted, or one among others."""

import re
from collections.abc import Set

from orgos_env.core.answers.values import Mention
from orgos_env.core.answers.words import FILLERS, phrase

_REACH = 80
_NOT = r"(?:\bnot|n't|\bcannot|\bnever|\bno longer|\bneither|\bnor)"
_BETWEEN = (
    r"(?:an?|the|be|been|in|on|at|by|to|as|of|equal|yet|actually|really|currently|exactly|quite|marked|due)"
)
_DENIAL = re.compile(
    rf"""(?: {_NOT.replace(" ", "[ ]")} (?:\ (?:think|believe)(?:\ [\w']+){{1,4}})?
      | \b(?:do|does|did|will|wo|would)\ ?n[o']t\ \w+
      | \b(?:rather\ than|instead\ of|other\ than|anything\ but|except)
      | (?<!no\ )(?<!not\ )\b(?:more|less|fewer|greater)\ than
      | != | ≠
    ) (?:\ {_BETWEEN})* \ ?["'_]*\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_LATE_DENIAL = re.compile(
    r"[\"'_]* (?:is|was|would be)(?: wrong| incorrect|(?: not|n't) (?:it|right|correct|the (?:right )?answer))\b",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    rf"{_NOT} (?:know|sure|certain|tell|say|determine|able|answer|check)\b|\bno (?:idea|clue|way)\b|\bunable\b",
    re.IGNORECASE,
)
_HEDGE = r"or|maybe|perhaps|possibly|probably|alternatively"
_SIDE_BY_SIDE = re.compile(
    rf"(?:[^\w.:=(]|\b(?:and|to|also|{_HEDGE})\b)*|\W*(?:{_HEDGE})\b[\w' ]*", re.IGNORECASE
)
_SEPARATOR = r"""["'_]* ?(?:[,;/|&\n]|\band\b|\bor\b)(?:[\s,"'_]|\band\b|\bor\b)*+"""
_ITEM = r"(?P<item>[^\s,;:/|&.!?()]++(?: (?!and\b|or\b)[^\s,;:/|&.!?()]++){0,2})"
_NEXT_ITEM = re.compile(rf"{_SEPARATOR}{_ITEM}(?:{_SEPARATOR}|[.!?)]|\Z)", re.IGNORECASE)
_LAST_ITEM = re.compile(rf"(?:\A|[,;:/|&\n(]|\b(?:is|are|and|or)\b) ?{_ITEM}{_SEPARATOR}\Z", re.IGNORECASE)
_OR_AFTER = re.compile(r"[\"'_,]* \(?or\b(?! (?:so|rather)\b)", re.IGNORECASE)
_OR_BEFORE = re.compile(r"\bor (?:maybe |perhaps |the |an? )?[\"'_]*\Z", re.IGNORECASE)


def _before(text: str, mention: Mention) -> str:
    return text[max(mention.start - _REACH, 0) : mention.start]


def denied(text: str, mention: Mention) -> bool:
    return bool(_DENIAL.search(_before(text, mention)) or _LATE_DENIAL.match(text, mention.end))


def doubtful(text: str) -> bool:
    return bool(_DOUBT.search(text))


def side_by_side(text: str, one: Mention, other: Mention) -> bool:
    """Whether two mentions, in order, are items of one list or the two sides of an "or"."""
    return other.start - one.end <= _REACH and bool(_SIDE_BY_SIDE.fullmatch(text, one.end, other.start))


def beside_or(text: str, mention: Mention) -> bool:
    return bool(_OR_AFTER.match(text, mention.end) or _OR_BEFORE.search(_before(text, mention)))


def beside_stranger(text: str, mention: Mention, known: Set[str]) -> bool:
    """Whether a mention is listed with an item that has no known word and makes no sentence."""
    for found in (_NEXT_ITEM.match(text, mention.end), _LAST_ITEM.search(_before(text, mention))):
        words = set(phrase(found["item"])) if found else set()
        if words and words.isdisjoint(FILLERS) and not words <= known:
            return True
    return False
