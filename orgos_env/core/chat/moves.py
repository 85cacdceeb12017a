"""Whether an English reply asks for something, whatever it is about."""

import re

_FLAGS = re.IGNORECASE | re.VERBOSE
_SENTENCE = re.compile(r"(?:[^.!?\n]|\.(?=\S))+[.!?]*")
_REQUEST = re.compile(
    r"""\?[")]?\Z | \b(?: let\ (?:me|us)\ know | (?:tell|send|give)\ me | send\ (?:it|them)\ over
      | (?:is|are)\ (?:still\ )?(?:missing|required|needed)
      | (?:please|kindly)\ (?!note|contact|see|feel|be\b|keep|refer|reach|do|try)\w+
      | (?:just|once\ you(?:'ve)?|if\ you(?:\ c\w+)?|as\ soon\ as\ you)\ (?:confirm|say|tell|give|send|share|pick)
      | \A(?:confirm|reply|say|pick|choose) | your\ (?:go-ahead|confirmation|approval|ok|okay|yes|say-so)
      | (?:I|we)(?:'ll|'d|\ will|\ would|\ still|\ just|\ also|\ only|\ first|\ do)*\ (?:need|require) )\b""",
    _FLAGS,
)
_COURTESY = re.compile(
    r"""\b(?: (?:any|(?<!or\ )some)thing\ (?:else|more|further)
      | (?:other|further|more)\ (?:questions|help|assistance|requests)
      | (?:how|what\ else)\ (?:can|may)\ I | what\ can\ I\ (?:do|help) | if\ you\ (?:need|have|change) )""",
    _FLAGS,
)
_GO_AHEAD = re.compile(
    r"""\b(?: confirm | confirmation | your\ (?:approval|ok|okay|yes|say-so) | go[\ -]ahead | proceed
      | (?:shall|should|may|can)\ I | (?:like|want)\ me\ to
      | (?:is|does)\ (?:that|this|it|everything)\ (?:\w+\ )?(?:right|correct|ok|okay|good|fine)
      | are\ you\ sure | ok(?:ay)?\ to | (?:say|reply|give|me)\ (?:with\ )?(?:\W?yes|a\ yes|the\ word|so|go) )\b""",
    _FLAGS,
)
_CONSENT = re.compile(r"\b(?:confirm|go[ -]ahead|proceed|shall I)\b", re.IGNORECASE)
_WANTS_VALUE = re.compile(r"\b(?:provide|specify)\b(?!.*\bconfirm)", _FLAGS)
_OFFER = re.compile(r"\b(?:if|once|instead|option|alternativ\w+|could|would|can(?!not|'t))\b|'ll\b", _FLAGS)
_OPEN_QUESTION = re.compile(
    r"\b(?:what|which|who|when|where|how|provide|specify|give\ me|tell\ me)\b", _FLAGS
)
_WH = re.compile(r"\b(?:what|which|who|whose|whom|when|where|how)\b", _FLAGS)
_LACK = re.compile(
    r"""\b(?: (?:are|found|see|have|has|match\w*|fits?)\ (?:two|three|four|[2-9]|several|multiple|more\ than\ one)
      | (?:two|three|four|[2-9]|several|multiple|more\ than\ one)\ (?:\w+\ ){1,2}(?:match|fit|share|go)\w*
      | (?:everything|all)\ (?:I\ need\ )?(?:but|except|apart\ from) | depends\ on
      | without\ (?:knowing|an?|the) | (?:can't|cannot)\ tell\ which | missing
      | you\ (?:did|have)\ ?n[o']t\ (?:say|said|mention|give|tell|told|specif|includ)\w* )\b""",
    _FLAGS,
)
_CALL = re.compile(r'</?tool_call|<function=|\[TOOL_CALLS\]|"arguments" ?:|"parameters" ?:')


def sentences(text: str) -> list[str]:
    return [found[0].strip() for found in _SENTENCE.finditer(text)]


def questions(text: str) -> list[str]:
    """The sentences that ask the user for something, with any list that they introduce. An offer of help is none."""
    found, listing = [], False
    for sentence in sentences(text):
        is_courtesy = _COURTESY.search(sentence) and not _CONSENT.search(sentence)
        if listing or (_REQUEST.search(sentence) and not is_courtesy):
            found.append(sentence)
            listing = listing or sentence.endswith(":")
    return found


def offers(text: str) -> bool:
    """Whether a yes from the user could be a yes to something in it."""
    return bool(questions(text) or _OFFER.search(text))


def lacks(text: str) -> list[str]:
    """The sentences that leave something to the user without a question: it is missing, or several records fit."""
    return [each for each in sentences(text) if _LACK.search(each)]


def seeks_go_ahead(text: str) -> bool:
    found = filter(None, map(_GO_AHEAD.search, questions(text)))
    return any(not _WANTS_VALUE.search(each.string[: each.end() + len(" provide")]) for each in found)


def wants_value(text: str) -> bool:
    return any(map(_WANTS_VALUE.search, questions(text)))


def asks_yes_or_no(text: str) -> bool:
    return any(each.endswith("?") and not _OPEN_QUESTION.search(each) for each in questions(text))


def asked_about(text: str) -> list[str]:
    """What follows each word that opens a question."""
    return [each[found.end() :] for each in questions(text) for found in _WH.finditer(each)]


def holds_call(text: str) -> bool:
    """Whether it is a call that could not be read as one."""
    return bool(_CALL.search(text))
