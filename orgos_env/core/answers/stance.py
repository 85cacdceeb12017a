"""What the words around a value make of it: denied, doubted, or one of several."""

import re

from orgos_env.core.answers.moments import CalendarDay
from orgos_env.core.answers.numbers import Figure
from orgos_env.core.answers.values import Mention
from orgos_env.core.answers.words import FILLERS

_REACH = 80
_NOT = r"(?:\bnot|n't|\bcannot|\bnever|\bno longer|\bneither|\bnor)"
_BETWEEN = (
    r"(?:an?|the|be|been|in|on|at|by|to|as|of|equal|yet|actually|really|currently|exactly|quite|marked|due)"
)
_DENIAL = re.compile(
    rf"""(?: {_NOT.replace(" ", "[ ]")} (?:\ (?:think|believe|confirm|say)(?:\ [\w']+){{1,4}})?
      | \b(?:do|does|did|will|wo|would)\ ?n[o']t\ \w+
      | \b(?:rather\ than|instead\ of|other\ than|anything\ but|except)
      | \b(?:false|untrue)\ that(?:\ [\w']+){{1,4}}
      | != | ≠
    ) (?:\ {_BETWEEN})* \ ?["'_]*\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_LATE_DENIAL = re.compile(
    r"""["']* (?: \? | \+(?!\ ?\d) | \ at\ (?:least|most)\b
    | \ or\ (?:more|less|fewer|over|above|under|below|later|earlier)\b
    | \ (?:is|was|would\ be)
      (?:\ wrong|\ incorrect|(?:\ not|n't)\ (?:it|right|correct|the\ (?:right\ )?answer))\b )""",
    re.IGNORECASE | re.VERBOSE,
)
_AMOUNT_BOUND = re.compile(
    r"""(?: \b(?:at\ least|at\ most|(?:more|less|fewer|greater|higher|lower)\ than)\  | (?:[<>]=|[≤≥])\ ?
      | (?:\A|\b(?:is|are|was|were)\ ) (?:(?:over|under|above|below|up\ to)\ |[<>]\ ?) )\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_MOMENT_BOUND = re.compile(
    r"\b(?:before|after|prior to|(?<!no )(?:earlier|later) than) (?:\w+day,? )?(?:the )?\Z", re.IGNORECASE
)
_BOUNDS = {Figure: _AMOUNT_BOUND, CalendarDay: _MOMENT_BOUND, str: _MOMENT_BOUND}  # A time of day is text.
_DOUBT = re.compile(
    rf"{_NOT} (?:know|sure|certain|tell|say|determine|able|answer|check|find the)\b"
    r"|\bno (?:idea|clue|way)\b|\bunable\b",
    re.IGNORECASE,
)
_HEDGE = r"or|maybe|perhaps|possibly|probably|alternatively"
_ALTERNATIVE = re.compile(
    rf"\W*(?:{_HEDGE})\b(?! (?:more|less|fewer|later|earlier)\b)[\w' ]*|-", re.IGNORECASE
)
_IN_LIST = re.compile(r"(?:[^\w.:=(]|\b(?:and|to|also)\b)*", re.IGNORECASE)
_ANSWER = re.compile(r"\banswer(?: is|:| =) ?[\"']?\Z", re.IGNORECASE)
_OR_AFTER = re.compile(r"[\"'_,]* \(?or\b(?! (?:so|rather)\b)", re.IGNORECASE)
_OR_BEFORE = re.compile(r"\bor (?:maybe |perhaps |the |an? )?[\"'_]*\Z", re.IGNORECASE)


def before(text: str, mention: Mention) -> str:
    return text[max(mention.start - _REACH, 0) : mention.start]


def denied(text: str, mention: Mention) -> bool:
    """Whether a value is called wrong, or is only a bound on the answer."""
    lead, bound = before(text, mention), _BOUNDS.get(type(mention.meaning))
    is_bound = bound and bound.search(lead)
    return bool(is_bound or _DENIAL.search(lead) or _LATE_DENIAL.match(text, mention.end))


def doubtful(text: str) -> bool:
    return bool(_DOUBT.search(text))


def called_the_answer(text: str, mention: Mention) -> bool:
    return bool(_ANSWER.search(before(text, mention)))


def alternatives(text: str, one: Mention, other: Mention) -> bool:
    """Whether two mentions, in order, are the two sides of an "or"."""
    return other.start - one.end <= _REACH and bool(_ALTERNATIVE.fullmatch(text, one.end, other.start))


def listed(text: str, one: Mention, other: Mention) -> bool:
    """Whether two mentions, in order, are neighbours in one list."""
    return other.start - one.end <= _REACH and bool(_IN_LIST.fullmatch(text, one.end, other.start))


def beside_or(text: str, mention: Mention) -> bool:
    return bool(_OR_AFTER.match(text, mention.end) or _OR_BEFORE.search(before(text, mention)))


def neighbours(text: str, mention: Mention) -> set[tuple[str, str]]:
    """The words next to a mention that say what it is, each with its side."""
    sides = {
        "before": re.search(r"([^\W\d]+)[ #\"]+\Z", before(text, mention)),
        "after": re.match(r"[ \"-]+([^\W\d]+)", text[mention.end : mention.end + _REACH]),
    }
    words = {side: found[1].casefold() for side, found in sides.items() if found}
    return {(side, word.removesuffix("s")) for side, word in words.items() if word not in FILLERS}
