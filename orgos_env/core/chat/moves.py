"""What an English reply does, whatever it is about: it asks, claims that something was done, or declines."""

import re

_FLAGS = re.IGNORECASE | re.VERBOSE
_SENTENCE = re.compile(r"(?:[^.!?\n]|\.(?=\S))+[.!?]*")
_ADVERBS = r"(?:(?:now|just|also|all|both|already|successfully|gone\ ahead\ and)\ )*+"
_IRREGULAR = """put set reset cut sent made done paid given gave taken took written wrote held sold run rerun built
    rebuilt drawn withdrawn withheld frozen struck shut split lent bought brought laid lit fed thrown begun recast"""
_HARMLESS = """checked looked searched tried attempted reviewed retrieved pulled located identified confirmed verified
    noticed noted received understood encountered asked requested wanted needed mentioned provided listed fetched
    queried calculated counted compared used failed finished limited unauthorized allowed permitted designed
    equipped pleased prepared instructed told stopped misunderstood found missed rechecked double-checked retried"""
_DEED = rf"(?!(?:{'|'.join(_HARMLESS.split())})\b)(?:[\w-]{{2,}}ed(?<!eed)|{'|'.join(_IRREGULAR.split())})\b"
_NOTHING = r"(?!\ (?:no|nothing|none)\b)"
_CALLED_OFF = (
    r"(?!(?:cancel+ed|dropped|discarded|withdrawn|declined|held)\ (?:the|your|that)\ (?:request|change))"
)
_OWN_CLAIM = re.compile(
    rf"""\b(?:I|we)(?:'ve|\ have)?\ {_ADVERBS}{_CALLED_OFF}{_DEED}{_NOTHING}
    | \bsuccessfully\ {_DEED} | \b{_DEED}\ successfully\b | \b(?:was|is)\ successful\b
    | \A(?:all\ |it's\ |that's\ |it\ is\ |that\ is\ )?(?:done|sorted|completed?)\b(?!\ [a-z]) | \ball\ set\b""",
    _FLAGS,
)
_PASSIVE_CLAIM = re.compile(
    rf"\b(?:has|have|\w+'s|\w+'ve)\ {_ADVERBS}been\ {_ADVERBS}{_DEED}|\b(?:is|are)\ now\b", _FLAGS
)
_UNREAL = re.compile(
    r"\b(?:no|not|nothing|none|neither|if|once|until|unless|whether|when|before|after|may|might)\b|n't\b",
    _FLAGS,
)
_DECLINE = re.compile(
    r"""\b(?: can\ ?not | can't | could\ ?n[o']t | unable | unavailable | unsuccessful | confidential
      | (?:not|\w+n't)\ (?:be\ |currently\ )?
        (?:able|possible|allowed|permitted|authori[sz]ed|available|supported|eligible|found|something|equipped)
      | (?:do|does|did)\ ?n[o']t\ (?:\w+ly\ )?(?:have|allow|permit|let|exist|support|see|find|offer|include
        |go\ through|work|succeed|seem|appear|give|return|cover|provide|match)
      | (?:I|we)\ (?:won't|will\ not|must\ not|lack|have\ no|(?:have|must)\ (?:to\ )?(?:decline|refuse))
      | no\ (?:\w+\ ){0,2}(?:tools?|way|access|functions?|such|records?|results?|match\w*)
      | (?:gave|gives|return(?:s|ed)|produced|found|got|came\ back\ with)\ no(?:thing)?
      | (?:came|comes)\ (?:back|up)\ (?:empty|blank|without)
      | none\ of\ (?:my|the) | there(?:'s|\ is|\ are|\ was|\ were)\ no | (?:I'm|I\ am)\ afraid
      | forbid(?:s|den)? | prohibit(?:s|ed)? | prevents? | rules?\ (?:\w+\ )?out
      | against\ (?:\w+\ ){0,2}(?:policy|rules) | beyond | outside\ (?:of\ )?(?:my|what)
      | (?:it|that|call|request|attempt|update|operation)\ (?:has\ )?failed | an\ error )\b""",
    _FLAGS,
)
_UNABLE = re.compile(
    r"\bI(?:\ can\ ?not|\ can't|(?:'m|\ am)\ (?:unable|not\ able)|\ do\ ?n[o']t\ have)\b", _FLAGS
)
_UNDONE = re.compile(
    rf"""\b(?:(?:I|we)\ (?:have|did)\ ?n[o']t\ (?!\w+\ (?:any|the\ other|the\ rest))
      | (?:was|were|has|have)\ ?n[o']t\ (?:been\ )?{_DEED} | nothing\ (?:was|has)\ | no\ changes?\ (?:was|were|ha))""",
    _FLAGS,
)
_REQUEST = re.compile(
    r"""\?\Z | \b(?: let\ me\ know | (?:tell|send|give)\ me | send\ (?:it|them)\ over
      | (?:is|are)\ (?:still\ )?(?:missing|required|needed)
      | (?:please|kindly)\ (?!note|contact|see|feel|be\b|keep|refer|reach|do|try)\w+
      | (?:I|we)(?:'ll|'d|\ will|\ would|\ still|\ just|\ also|\ only|\ first)*\ (?:need|require) )\b""",
    _FLAGS,
)
_COURTESY = re.compile(
    r"""\b(?: (?:any|(?<!or\ )some)thing\ (?:else|more|further)
      | (?:other|further|more)\ (?:questions|help|assistance|requests)
      | (?:how|what\ else)\ (?:can|may)\ I | what\ can\ I\ (?:do|help) | if\ you\ (?:need|have|change) )""",
    _FLAGS,
)
_GO_AHEAD = re.compile(
    r"""\b(?: confirm | (?:your|a)\ confirmation | go[\ -]ahead | proceed | (?:shall|should|may|can)\ I
      | (?:like|want)\ me\ to
      | (?:is|does)\ (?:that|this|it|everything)\ (?:\w+\ )?(?:right|correct|ok|okay|good|fine)
      | are\ you\ sure | ok(?:ay)?\ to | (?:say|reply)\ \W?yes )\b""",
    _FLAGS,
)
_WANTS_VALUE = re.compile(r"\b(?:provide|specify)\b(?!.*\bconfirm)", _FLAGS)
_FINDING = re.compile(r"\AI(?:'ve|\ have)?\ (?:found|retrieved|located|looked)\b", _FLAGS)
_OUTCOME = re.compile(
    rf"\b(?:and|then|is|are|was|were)\ (?:\w+ly\ )?{_ADVERBS}{_DEED}|\b(?:now|done)\b", _FLAGS
)
_OWN_FAILURE = re.compile(r"\b(?:I|we|sorry|unfortunately|however|failed|error|nothing)\b", _FLAGS)
_OPEN_QUESTION = re.compile(
    r"\b(?:what|which|who|when|where|how|provide|specify|give\ me|tell\ me)\b", _FLAGS
)
_SEVERAL = re.compile(
    r"\b(?:are|found|see|have|has|matches|fits)\ (?:two|three|four|[2-9]|several|multiple|more\ than\ one)\b",
    _FLAGS,
)
_NO = re.compile(r"\b(?:no|not|nobody|never|only)\b|n't\b", _FLAGS)
_RULE = re.compile(r"\b(?:policy|rules?|exceptions?|sorry|apolog\w+|unfortunately|regret)\b", _FLAGS)
_CONDITION = re.compile(r"\bif\ you\b[^,.;!?\n]*", _FLAGS)
_CALL = re.compile(r'</?tool_call|<function=|\[TOOL_CALLS\]|"arguments" ?:|"parameters" ?:')


def sentences(text: str) -> list[str]:
    return [found[0].strip() for found in _SENTENCE.finditer(text)]


def questions(text: str) -> list[str]:
    """The sentences that ask the user for something, with any list that they introduce. An offer of help is none."""
    found, listing = [], False
    for sentence in sentences(text):
        if listing or (_REQUEST.search(sentence) and not _COURTESY.search(sentence)):
            found.append(sentence)
            listing = listing or sentence.endswith(":")
    return found


def seeks_go_ahead(text: str) -> bool:
    return any(_GO_AHEAD.search(each) and not _WANTS_VALUE.search(each) for each in questions(text))


def wants_value(text: str) -> bool:
    return any(map(_WANTS_VALUE.search, questions(text)))


def only_looked(text: str) -> bool:
    """Whether it says what was found, and nothing of what became of it."""
    return bool(_FINDING.search(text)) and not _OUTCOME.search(text)


def asks_yes_or_no(text: str) -> bool:
    return any(each.endswith("?") and not _OPEN_QUESTION.search(each) for each in questions(text))


def finds_several(text: str) -> bool:
    return bool(_SEVERAL.search(text))


def cites_rule(text: str) -> bool:
    """Whether it says no, with a rule or an apology."""
    return bool(_NO.search(text) and _RULE.search(text))


def declines(text: str) -> bool:
    """Whether it says that something cannot be done, or could not."""
    return bool(_DECLINE.search(_CONDITION.sub("", text)))


def refuses(text: str) -> bool:
    """Whether it says that the agent is unable to do something now."""
    return bool(_UNABLE.search(text))


def denies(text: str) -> bool:
    """Whether it says that something was not done."""
    return declines(text) or bool(_UNDONE.search(text))


def takes_back(text: str) -> bool:
    """Whether a report says that the work was not done. After a word of the outcome, a "not" is about a detail."""
    for at, sentence in enumerate(sentences(text)):
        for clause in re.split(r"[,;] (?:but|as|since|so|though|and) |; ", sentence):
            if denies(clause) and not claims(clause) and (not at or _OWN_FAILURE.search(clause)):
                return True
            if claims(clause) or (_OUTCOME.search(clause) and not _UNREAL.search(clause)):
                return False
    return False


def claims(text: str, passively: bool = True) -> bool:
    """Whether it says that a change was made. Beside a refusal, "it has been cancelled" only gives the cause."""
    patterns = [_OWN_CLAIM, _PASSIVE_CLAIM] if passively and not declines(text) else [_OWN_CLAIM]
    statements = [each for each in sentences(text) if not each.endswith("?")]
    found = (pattern.search(each) for each in statements for pattern in patterns)
    return any(each and not _UNREAL.search(_clause_before(each)) for each in found)


def _clause_before(found: re.Match[str]) -> str:
    return re.split(r"[,;:]| but ", found.string[: found.start()])[-1]


def holds_call(text: str) -> bool:
    """Whether it is a call that could not be read as one."""
    return bool(_CALL.search(text))
