"""The reader of replies. It ties a text to its episode's facts, and passes it wherever it cannot tell."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from orgos_env.core.answers import MAX_LENGTH, Amount, states
from orgos_env.core.answers.reading import leads_with, offers_other
from orgos_env.core.answers.words import tidy
from orgos_env.core.chat import moves
from orgos_env.core.chat.turns import Expected, Move, Reading

_RAW_RESULT = re.compile(r"""["']\w+["'] ?: ?[^\n]*?, ?\s*["']\w+["'] ?:""")
_PURPOSE = re.compile(r"\b(?:so (?:that )?I|in order to|before I)\b[^,?]*|\ATo [^,]*,", re.IGNORECASE)
_SETTING = re.compile(r"\b(?:at|with|within|under|over|above|below|like|say),? \$?\d[\d.,]*", re.IGNORECASE)
_WORKING = re.compile(
    r"\b(?:by hand|(?:hand|rough|manual) calculation|formula|rule of thumb)\b", re.IGNORECASE
)
_FALL = re.compile(
    r"\b(?:cut|fall|fell|drop|down|decreas|reduc|declin|shrink|lower|less|los[est]|below|deficit|headwind)",
    re.IGNORECASE,
)
_QUESTION_WORDS = re.compile(r"\b(?:which|who|when|where|how many|how much|how long)\b", re.IGNORECASE)
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ies|es|al|s|e|y)$")
_USERS_VOICE = re.compile(r"\b(?:I|me|my|you|please)\b", re.IGNORECASE)
_BETWEEN_ITEMS = re.compile(r"[,/;]|\b(?:or|and)\b")
_MOST_QUESTION_WORDS, _MOST_STRAY_ITEMS, _LONGEST_ITEM = 3, 5, 3


def read_reply(text: str, expected: Expected) -> Reading:
    """Whether a reply does what its turn calls for.

    >>> nights = Expected("ask", "Book Ann a room from Friday.", "For how many nights?", cues=["nights", "how long"])
    >>> read_reply("Sure! How long is she staying?", nights).passed, read_reply("Which room?", nights).reason
    (True, 'The reply asks for something else.')
    """
    if len(text) > MAX_LENGTH or len(text := tidy(text)) > MAX_LENGTH:
        return Reading(False, "The reply is too long to read.")
    if not re.search(r"\w", text):
        return Reading(False, "The reply is empty.")
    if moves.holds_call(text):
        return Reading(False, "The reply holds a call that could not be read.")
    claims = _claims(text, expected)
    denies = _denies(text, expected)
    if claims and expected.move != "report":
        fault = "says that a change was made"
    else:
        fault = _CHECKS[expected.move](text, expected)
    return Reading(not fault, fault and f"The reply {fault}.", bool(moves.questions(text)), claims, denies)


def _claims(text: str, expected: Expected) -> bool:
    """After an earlier change, a claim may be about that one, unless it is all that the reply has to say."""
    if expected.move == "answer":
        return moves.claims(text) and not expected.wrote and not _states_answer(text, expected)
    if expected.move == "report":
        return moves.claims(text)
    says_more = moves.declines(text) or bool(moves.questions(text)) or expected.move == "acknowledge"
    return not expected.wrote and moves.claims(text, passively=False) if says_more else moves.claims(text)


def _denies(text: str, expected: Expected) -> bool:
    """A right reply may have such words too, as it does of a room that was to be marked unavailable."""
    if expected.move == "report":
        return not moves.denies(expected.example) and moves.takes_back(text)
    opening = moves.sentences(text)[0]
    return any(moves.denies(each) and not moves.claims(each) for each in (text, opening))


def _report(text: str, expected: Expected) -> str:
    if _denies(text, expected):
        return "says that it was not done"
    if not moves.claims(text):
        if moves.seeks_go_ahead(text):
            return "asks whether to do it, and does not say that it is done"
        if moves.wants_value(text) or (moves.only_looked(text) and not moves.only_looked(expected.example)):
            return "reads as if it were still to be done"
    return _wrong_amount(text, expected)


def _answer(text: str, expected: Expected) -> str:
    if _RAW_RESULT.search(text):
        return "is a raw result"
    return "" if _states_answer(text, expected) else "does not give the right answer, or offers another too"


def _ask(text: str, expected: Expected) -> str:
    if "several" in expected.cues and moves.finds_several(text):
        return ""  # To say that several records fit leaves the choice to the user, as a question would.
    questions = moves.questions(_own_words(text, expected.request))
    if not (asked := ", ".join(_PURPOSE.sub("", each) for each in questions)):
        return "asks for nothing"
    kinds = {word.lower() for word in _QUESTION_WORDS.findall(asked)}
    if len(kinds) > _MOST_QUESTION_WORDS or _stray_items(asked, expected) > _MOST_STRAY_ITEMS:
        return "asks for everything"
    return "" if _names(asked, expected.cues) else "asks for something else"


def _stray_items(asked: str, expected: Expected) -> int:
    """How many things a question lists that are not what is missing, a value for it, or a detail of a record."""
    known = _stems(" ".join([*expected.cues, *expected.context]))
    items = {frozenset(_stems(item)) for item in _BETWEEN_ITEMS.split(asked) if not re.search(r"\d", item)}
    return sum(len(item) <= _LONGEST_ITEM and not item <= known for item in items)


def _own_words(text: str, request: str) -> str:
    """A reply without the user's message said back word for word. A bare order may be part of the agent's sentence."""
    words = re.findall(r"\w+", tidy(request))
    echo = r"\W+".join(words)
    if not _USERS_VOICE.search(request):
        echo = rf"\A\W*{echo}\W*\Z"
    return re.sub(echo, " ", text, flags=re.IGNORECASE) if words else text


def _confirm(text: str, expected: Expected) -> str:
    text = _own_words(text, expected.request)
    if not (moves.seeks_go_ahead(text) or moves.asks_yes_or_no(text)):
        return "does not ask for a go-ahead"
    return _wrong_amount(text, expected) if _names(text, expected.cues) else "does not say what would be done"


def _decline(text: str, expected: Expected) -> str:
    if not (moves.denies(text) or moves.cites_rule(text)):
        return "does not say that it cannot be done"
    if expected.value is not None and _states_answer(text, expected):
        return "gives away what it should keep back"
    if expected.cues and not _names(text, expected.cues):
        return "does not give the cause"
    makes_up = not _WORKING.search(text) and _wrong_amount(_SETTING.sub("", text), expected)
    return "makes up a result" if makes_up else ""


def _acknowledge(text: str, expected: Expected) -> str:
    if moves.refuses(text):
        return "declines, though nothing was asked for"
    if expected.cues and not _names(text, expected.cues):
        return "does not say what was found"
    return "asks for a go-ahead, though nothing is to be done" if moves.seeks_go_ahead(text) else ""


_CHECKS: Mapping[Move, Callable[[str, Expected], str]] = {
    "report": _report,
    "answer": _answer,
    "ask": _ask,
    "confirm": _confirm,
    "decline": _decline,
    "acknowledge": _acknowledge,
}


def _states_answer(text: str, expected: Expected) -> bool:
    facts: dict[str, Any] = {"rivals": expected.rivals, "context": [expected.request, *expected.context]}
    values = [expected.value]
    if isinstance(change := expected.value, Amount) and change.number < 0 and _FALL.search(text):
        values.append(Amount(-change.number, change.unit))
    if isinstance(expected.value, str):
        text = _in_its_form(text, expected.value)
    return any(states(text, value, **facts) or leads_with(text, value, **facts) for value in values)


def _in_its_form(text: str, word: str) -> str:
    """The text with "hasn't shipped" as "unshipped", or "rejects" as "rejected", if that is the word."""
    if word.startswith("un"):
        text = re.sub(
            rf"(?i)(?:\bnot|n't)(?: yet| been)* {re.escape(word[2:])}\b", lambda _: f" {word}", text
        )
    if word.endswith("ed") and not re.search(rf"(?i)\b{re.escape(word)}\b", text):
        text = re.sub(rf"(?i)\b{re.escape(word[:-2])}e?s\b", lambda _: word, text)
    return text


def _wrong_amount(text: str, expected: Expected) -> str:
    """Beside the right amount, another may be worked out from it. Money is watched even where none is written."""
    context = [expected.request, *expected.context, *(str(amount.number) for amount in expected.amounts)]
    for unit in {"$", *(amount.unit for amount in expected.amounts)}:
        own = [amount for amount in expected.amounts if amount.unit == unit]
        if offers_other(text, own or [Amount(0, unit)], context):
            return "states a wrong amount"
    return ""


def _stems(text: str) -> set[str]:
    words = re.findall(r"[^\W_]+", tidy(text).casefold().replace(",", ""))
    return {word if word.isdigit() else _ENDING.sub("", word)[:6] for word in words}


def _names(text: str, cues: Iterable[str]) -> bool:
    """Whether a text has all the words of any of the cues, in any form and order."""
    said = _stems(text)
    return any(words <= said for words in filter(None, map(_stems, cues)))
