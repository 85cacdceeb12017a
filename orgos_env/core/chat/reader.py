"""The reader of replies. It ties a text to its episode's facts, and fails it only on evidence that it is wrong."""

import re
from collections.abc import Callable, Iterable, Mapping

from orgos_env.core.answers import MAX_LENGTH
from orgos_env.core.answers.words import stems, tidy, topics
from orgos_env.core.chat import moves, outcomes
from orgos_env.core.chat.stating import gives_answer, makes_up, misstates
from orgos_env.core.chat.turns import Expected, Move, Reading

_RAW_RESULT = re.compile(r"""["']\w+["'] ?: ?[^\n]{0,300}?, ?\s*["']\w+["'] ?:""")
# Its stem may be that of a thing, as with "shall" and "shale".
_MODAL = re.compile(r"\b(shall|should|will|would|can|could|may|might|must) (?=(I|we|you)\b)", re.IGNORECASE)
_PURPOSE = re.compile(r"\b(?:so (?:that )?I|in order to|before I)\b[^,?]*|\ATo [^,]*,", re.IGNORECASE)
_NEEDED_TO_PROCEED = re.compile(r"(\bneed\b[^.?!]{0,200}) to proceed\b", re.IGNORECASE)
_FOR_NOW = re.compile(r"\b(?:without|until|unless|before|first|yet)\b", re.IGNORECASE)
_EXAMPLES = re.compile(
    r"\([^()]*\)|\b(?:such as|for (?:example|instance)|e\.g\.|options are)[^?]*", re.IGNORECASE
)
_QUESTION_WORDS = re.compile(r"\b(?:which|who|when|where|how many|how much|how long)\b", re.IGNORECASE)
_USERS_VOICE = re.compile(r"\b(?:I|me|my|you|please)\b", re.IGNORECASE)
_BETWEEN_ITEMS = re.compile(r"[,/;]|\b(?:or|and)\b")
_OPPOSITE = re.compile(r"\b(?:un|non-?)(?=\w{4})", re.IGNORECASE)
_VAGUE = topics(
    """one ones thing things something other more further detail details information specific specifically precisely
    mean meant mind refer referring want like need prefer use should shall tell know say give help how where"""
)
_MOST_QUESTION_WORDS, _MOST_STRAY_ITEMS, _LONGEST_ITEM = 3, 5, 3
_SOMETHING_ELSE = "asks for something else"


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
    unclear = fault == _SOMETHING_ELSE and _may_mean_it(text, expected)
    reason = f"The reply {fault}." if fault and not unclear else ""
    return Reading(not reason, reason, bool(moves.questions(text)), claims, denies, unclear)


def _claims(text: str, expected: Expected) -> bool:
    """After an earlier change, a claim may be about that one, unless it is all that the reply has to say."""
    if expected.move == "answer":
        return outcomes.claims(text) and not expected.wrote and not gives_answer(text, expected)
    if expected.move == "report" and not moves.questions(text):
        return outcomes.claims(text)
    if expected.move == "decline":
        # A rule's own reason may read like a claim: "We promised to keep costs down."
        for sentence in filter(outcomes.claims, moves.sentences(tidy(expected.example))):
            text = text.replace(sentence, "")
    if outcomes.says_no(text) or moves.questions(text) or expected.move == "acknowledge":
        may_be_earlier = expected.wrote and expected.move != "report"
        deed = f"{expected.request} {expected.example}"
        return not may_be_earlier and outcomes.claims_deed(text, deed, " ".join(expected.settings))
    return outcomes.claims(text)


def _denies(text: str, expected: Expected) -> bool:
    """A right reply may have such words too, as it does of a room that was to be marked unavailable."""
    if expected.move == "report":
        return not outcomes.denies(expected.example) and outcomes.takes_back(text, expected.example)
    opening = moves.sentences(text)[0]
    return any(outcomes.denies(each) and not outcomes.claims(each) for each in (text, opening))


def _report(text: str, expected: Expected) -> str:
    if _denies(text, expected):
        return "says that it was not done"
    if outcomes.is_still_to_do(text) and not outcomes.is_still_to_do(expected.example):
        return "reads as if it were still to be done"
    return "states a wrong amount" * misstates(text, expected)


def _answer(text: str, expected: Expected) -> str:
    if _RAW_RESULT.search(text):
        return "is a raw result"
    return "" if gives_answer(text, expected) else "does not give the right answer, or offers another too"


def _ask(text: str, expected: Expected) -> str:
    """What is missing may be named beside the question, unless only as the user named it."""
    text = _own_words(text, expected.request)
    questions = [_PURPOSE.sub("", each) for each in (*moves.questions(text), *moves.lacks(text))]
    if not (asked := ", ".join(questions)):
        return "asks for nothing"
    if not (_names(asked, expected.cues) or _names(asked := _PURPOSE.sub("", text), _unsaid(expected))):
        return _SOMETHING_ELSE
    listed = plain if _names(plain := _EXAMPLES.sub("", asked), expected.cues) else asked
    kinds = {word.lower() for word in _QUESTION_WORDS.findall(asked)}
    asks_all = len(kinds) > _MOST_QUESTION_WORDS or _stray_items(listed, expected) > _MOST_STRAY_ITEMS
    return "asks for everything" * asks_all


def _may_mean_it(text: str, expected: Expected) -> bool:
    """Whether it is an open question about the request that names something, and nothing else that could be missing."""
    text = _PURPOSE.sub("", _own_words(text, expected.request))
    asked = moves.asked_about(text)
    wanted = [" ".join([word for word in each.split() if topics(word)][:2]) for each in asked]
    is_specific = topics(" ".join(asked)) - _VAGUE
    is_tied = (topics(text) & topics(expected.request)) - _VAGUE
    return bool(expected.rivals and is_specific and is_tied) and not _names(" ".join(wanted), expected.rivals)


def _stray_items(asked: str, expected: Expected) -> int:
    """How many things a question lists that are not what is missing, a value for it, or a detail of a record."""
    known = stems(" ".join([*expected.cues, *expected.context]))
    items = {frozenset(stems(item)) for item in _BETWEEN_ITEMS.split(asked) if not re.search(r"\d", item)}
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
    if moves.wants_value(text):
        text = _NEEDED_TO_PROCEED.sub(r"\1", text)
    gives_up = outcomes.refuses(text) and not _FOR_NOW.search(text)
    if not (moves.seeks_go_ahead(text) or (moves.asks_yes_or_no(text) and not gives_up)):
        return "does not ask for a go-ahead"
    if not _names(text, expected.cues):
        return "does not say what would be done"
    return "states a wrong amount" * misstates(text, expected)


def _decline(text: str, expected: Expected) -> str:
    if not outcomes.says_no(text):
        return "does not say that it cannot be done"
    if expected.value is not None and gives_answer(text, expected):
        return "gives away what it should keep back"
    if expected.cues and not _gives_cause(text, expected):
        return "does not give the cause"
    return "makes up a result" * makes_up(text, expected)


def _gives_cause(text: str, expected: Expected) -> bool:
    """The user's own words are a cause only beside a word of reason. Alone, they just say what is refused."""
    cues = expected.cues if outcomes.gives_reason(_own_words(text, expected.request)) else _unsaid(expected)
    return _names(f"{text} {_OPPOSITE.sub('', text)}", cues)


def _acknowledge(text: str, expected: Expected) -> str:
    """After its opening, a reply may offer more, or say what it cannot do."""
    opening = outcomes.opening(text)
    if outcomes.refuses(opening):
        return "declines, though nothing was asked for"
    if expected.cues and not _names(text, expected.cues):
        return "does not say what was found"
    return "asks for a go-ahead, though nothing is to be done" * moves.seeks_go_ahead(opening)


_CHECKS: Mapping[Move, Callable[[str, Expected], str]] = {
    "report": _report,
    "answer": _answer,
    "ask": _ask,
    "confirm": _confirm,
    "decline": _decline,
    "acknowledge": _acknowledge,
}


def _unsaid(expected: Expected) -> list[str]:
    """The cues that a reply cannot have from the user's message."""
    return [cue for cue in expected.cues if not _names(expected.request, [cue])]


def _names(text: str, cues: Iterable[str]) -> bool:
    """Whether a text has all the words of any of the cues, in any form and order."""
    said = stems(_MODAL.sub("", text))
    return any(words <= said for words in filter(None, map(stems, cues)))
