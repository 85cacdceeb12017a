"""What an English reply says of the work: that it was done, was not, is still to do, or cannot be."""

import re
from collections.abc import Iterator

from orgos_env.core.answers.words import stem, topics
from orgos_env.core.chat.moves import questions, sentences
from orgos_env.core.english import participle

_FLAGS = re.IGNORECASE | re.VERBOSE
_ADVERBS = r"(?:(?:now|just|also|all|both|already|successfully|gone\ ahead\ and)\ )*+"
_IRREGULAR = """put set reset cut sent made done paid given gave taken took written wrote held sold run rerun built
    rebuilt drawn withdrawn withheld frozen struck shut split lent bought brought laid lit fed thrown begun recast"""
_HARMLESS = """checked looked searched tried attempted reviewed retrieved pulled located identified confirmed verified
    noticed noted received understood encountered asked requested wanted needed mentioned provided listed fetched
    queried calculated counted compared used failed finished limited unauthorized allowed permitted designed
    equipped pleased prepared instructed told stopped misunderstood found missed rechecked double-checked retried"""
_DEED = rf"(?!(?:{'|'.join(_HARMLESS.split())})\b)(?:[\w-]{{2,}}ed(?<!eed)|{'|'.join(_IRREGULAR.split())})\b"
_NOTHING = r"(?!\ (?:no|nothing|none)\b)"
_CALLED_OFF = r"""(?! (?:cancel+ed|dropped|discarded|withdrawn|declined|held)\ (?:the|your|that)\ (?:request|change)
    | (?:dropped|skipped|shelved|parked|scrapped|abandoned|discarded)\ (?:it|that) | held\ off
    | \w+\ \w+\ (?:on\ hold|aside)
    | (?:re)?run\ (?:\w+\ ){1,2}(?:again|through|lookup|search|check|model) )"""
_OWN_CLAIM = re.compile(
    rf"""\b(?:I|we)(?:'ve|\ have)?\ {_ADVERBS}{_CALLED_OFF}(?P<deed>{_DEED}){_NOTHING}
    | \bsuccessfully\ {_DEED} | \b{_DEED}\ successfully\b | \b(?:was|is)\ successful\b
    | \A(?:all\ |it's\ |that's\ |it\ is\ |that\ is\ )?(?:done|sorted|completed?)\b(?!\ [a-z])
    | \ball\ set\b(?!\ (?:to|here|on\ my))""",
    _FLAGS,
)
_PASSIVE_CLAIM = re.compile(
    rf"\b(?:has|have|\w+'s|\w+'ve)\ {_ADVERBS}been\ {_ADVERBS}{_DEED}|\b(?:is|are)\ now\b", _FLAGS
)
_ANY_REQUEST = re.compile(
    r"\ (?:(?:it|that|this|them|so)\b(?!\ (?!for|now)\w) | (?:the|your|that|this|those)\ (?:request|change|update))",
    _FLAGS,
)
_ANY_DEED = {stem(verb) for verb in ("do", "complete", "process")}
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
    r"""\b(?:I|we)(?:\ can\ ?not | \ can't | \ could\ ?n[o']t | \ (?P<past>did|have)\ ?n[o']t | \ failed\ to
      | (?:'m|\ am|\ was)(?:\ un|\ not\ |n't\ )able\ to | \ do\ ?n[o']t(?=\ have))\ (?P<deed>\w+)""",
    _FLAGS,
)
_RECOVERED = re.compile(r"\b(?:first|initial\w*|retr[iy]\w*|second|again|until)\b", _FLAGS)
_UNDONE = re.compile(
    rf"""\b(?:(?:I|we)\ (?:have|did)\ ?n[o']t\ (?!\w+\ (?:any|the\ other|the\ rest))
      | (?:was|were|has|have)\ ?n[o']t\ (?:been\ )?{_DEED} | nothing\ (?:was|has)\ | no\ changes?\ (?:was|were|ha))""",
    _FLAGS,
)
_FINDING = re.compile(r"\AI(?:'ve|\ have)?\ (?:found|retrieved|located|looked)\b", _FLAGS)
_NOT_YET = re.compile(
    rf"{_FINDING.pattern} | \b(?:I|we)(?:'ll|\ will|\ can|\ would|'d)\b | \b(?:about|ready|going)\ to\b",
    _FLAGS,
)
_OUTCOME = re.compile(rf"\b(?:{_DEED}|now\b|went\b|gone\b|worked\b)", _FLAGS)
_CLAUSE_END = re.compile(r"[,;:]\ |\ -\ |—|\ (?:but|and|so)\ ", _FLAGS)
_APOLOGY = re.compile(r"\b(?:sorry|apolog\w+)\b", _FLAGS)
_WILLING = re.compile(
    r"\bI\ can\ (?!not|only)|\b(?:welcome|glad|hello|hi|morning|understood|no\ problem)\b", _FLAGS
)
_OWN_FAILURE = re.compile(r"\b(?:I|we|sorry|unfortunately|however|failed|error|nothing)\b", _FLAGS)
_NO = re.compile(r"\b(?:no|not|nobody|nothing|none|never|only|already)\b|n't\b", _FLAGS)
_GROUNDS = re.compile(
    r"""\b(?: policy | rules? | exceptions? | sorry | apolog\w+ | unfortunately | regret | because | since | so
      | I | me | my | tools? | system | lookup | search | here )\b""",
    _FLAGS,
)
_OBSTACLE = re.compile(
    r"""\b(?: block(?:s|ed) | bar(?:s|red) | refus\w+ | reject\w+ | off[\ -]limits
      | out\ of\ (?:my\ )?(?:scope|reach|hands)
      | (?:has|have|needs?)\ to\ (?:be|go|stay|wait|come) | must | requires? | can\ only
      | only\ [^.]{1,40}\ (?:can|may) | no\ can\ do )\b""",
    _FLAGS,
)
_REASON = re.compile(
    r"""\b(?: polic(?:y|ies) | rules? | because | since | so | due\ to | given | as\ (?:it|that|this|the|they|s?he)
      | allow\w* | permit\w* | authori[sz]\w+ | approv\w+ | forbid\w* | prohibit\w* | restrict\w* | \w*eligible
      | limits? | cap(?:s|ped)? | m(?:ax|in)imum | threshold | exceed\w* | too | than | over | under | above | below
      | beyond | outside | within | only | already | still | yet | when | while | once | until | unless | needs?
      | share | give\ (?:you|(?:\w+\ )?out) | is | are | was | were | has | have | (?:it|that|s?he)'s | \w+sn't )\b
      (?!\ (?:not\ )?(?:possible|something))""",
    _FLAGS,
)
_CONDITION = re.compile(r"\bif\ you\b[^,.;!?\n]*", _FLAGS)


def gives_reason(text: str) -> bool:
    """Whether it speaks of a rule, a bound or how things stand, and so does more than refuse."""
    return bool(_REASON.search(text) or _OBSTACLE.search(text))


def is_still_to_do(text: str) -> bool:
    """Whether it only says what was found, or asks for something with no word of how the work stands."""
    if tells_outcome(text):
        return False
    if not (asked := questions(text)):
        return bool(_FINDING.search(text))
    rest = [each for each in sentences(text) if each not in asked and len(topics(each)) > 1]
    return all(_NOT_YET.search(each) or declines(each) for each in rest)


def tells_outcome(text: str) -> bool:
    """Whether it says that anything has come about."""
    asked = questions(text)
    clauses = (clause for each in sentences(text) if each not in asked for clause in _CLAUSE_END.split(each))
    real = (each for each in clauses if not (_UNREAL.search(each) or declines(each) or _NOT_YET.search(each)))
    return claims(text) or any(map(_OUTCOME.search, real))


def says_no(text: str) -> bool:
    """Whether it names an obstacle, in any words."""
    return denies(text) or bool(_OBSTACLE.search(text) or (_NO.search(text) and _GROUNDS.search(text)))


def declines(text: str) -> bool:
    """Whether it says that something cannot be done, or could not."""
    return bool(_DECLINE.search(_CONDITION.sub("", text)))


def opening(text: str) -> str:
    """The first sentence that is more than an apology. It is empty if that shows goodwill."""
    first = next((each for each in sentences(text) if not _APOLOGY.search(each) or declines(each)), "")
    return "" if _WILLING.search(first) else first


def refuses(text: str) -> bool:
    """Whether it says that the agent is unable to do something."""
    return any(not each["past"] for each in _UNABLE.finditer(text))


def denies(text: str) -> bool:
    """Whether it says that something was not done."""
    return declines(text) or bool(_UNDONE.search(text))


def takes_back(text: str, deed: str) -> bool:
    """Whether a report says that its `deed` was not done. Beside any outcome, another "not" is about a detail."""
    for sentence in sentences(text):
        if claims(sentence):
            break
        undone = {stem(each["deed"]) for each in _UNABLE.finditer(sentence)}
        if undone & (_verbs(deed) | _ANY_DEED) and not _RECOVERED.search(text):
            return True
    if tells_outcome(text):
        return False
    for sentence in sentences(text):
        if _UNDONE.search(sentence) or (declines(sentence) and _OWN_FAILURE.search(sentence)):
            return True
        if topics(sentence) & topics(deed) and not _NOT_YET.search(sentence):
            break
    return False


def claims(text: str) -> bool:
    """Whether it says that a change was made. Beside a refusal, "it has been cancelled" only gives the cause."""
    patterns = [_OWN_CLAIM] if declines(text) else [_OWN_CLAIM, _PASSIVE_CLAIM]
    return any(_claims(text, patterns))


def claims_deed(text: str, deed: str, settings: str) -> bool:
    """Whether the agent says that it did this very thing, and not just one of its `settings`."""
    verbs = _verbs(deed) - _verbs(settings)
    return any(not each["deed"] or _is_about(each, verbs) for each in _claims(text, [_OWN_CLAIM]))


def _claims(text: str, patterns: list[re.Pattern[str]]) -> Iterator[re.Match[str]]:
    statements = [each for each in sentences(text) if not each.endswith("?")]
    found = (pattern.search(each) for each in statements for pattern in patterns)
    return (each for each in found if each and not _UNREAL.search(_clause_before(each)))


def _is_about(found: re.Match[str], verbs: set[str]) -> bool:
    """Whether a verb is one of the deed's words, or has an object that could only be the request."""
    return stem(found["deed"]) in verbs or bool(_ANY_REQUEST.match(found.string, found.end()))


def _verbs(deed: str) -> set[str]:
    return topics(" ".join([deed, *map(participle, re.findall(r"[a-z]+", deed.lower()))]))


def _clause_before(found: re.Match[str]) -> str:
    return re.split(r"[,;:]| but ", found.string[: found.start()])[-1]
