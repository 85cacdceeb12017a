"""Yes, no and none in a text."""

import re
from collections.abc import Iterator, Set
from itertools import chain

from orgos_env.core.answers.stance import before, denied, doubtful
from orgos_env.core.answers.strangers import lists_stranger
from orgos_env.core.answers.values import Mention, YesNo
from orgos_env.core.answers.words import Phrase, Phrases, phrase, topics

_AUXILIARY = r"(?:is|are|was|were|does|do|did|has|have|can|will)"
_VERDICT = re.compile(
    rf"""\b(?: (?P<yes>yes|yeah|yep|true|affirmative|\Aindeed
        |\A(?:y|(?:that(?:'s|\ is)\ )?(?:correct|right))(?=[.,!]|\Z))
      | nope | false | \A(?:(?:I'm\ )?afraid\ |unfortunately,?\ |sadly,?\ )?not(?!\ (?:sure|certain|known|clear|only))
      | \A(?:n|incorrect|negative)(?=[.,!]|\Z)
      | no(?!\ (?!(?:it|they|there|the|this|that|he|she|we|i|or|and|yes|no|because|since)\b)\w|-\w|\.\ ?\d) )\b
    | \A(?:it|they|there|he|she)\ (?:(?P<is>{_AUXILIARY})|{_AUXILIARY}\ ?n[o']t)(?=[.,;:!]|\Z)""",
    re.IGNORECASE | re.VERBOSE,
)
_NEGATED = re.compile(
    r"(?:\b(?:not|no|never|cannot)|n't)\b(?:(?! (?:but|and|so)\b)[^.,;:!?])*\Z", re.IGNORECASE
)
_BOTH = re.compile(r"\b(?:yes\W+(?:or |and )?no|no\W+(?:or |and )?yes)\b(?! \w)", re.IGNORECASE)
_CLAUSE_END = re.compile(r"(?<=[.!?;:])\s|\n| but |, and ")
_SOUGHT = re.compile(r"\b(?:checked|looked|searched|ran|whether|if)\b|\?", re.IGNORECASE)
_NEGATIVE = re.compile(
    r"\b(?:not?|never|none|nothing|cannot|a?waiting|yet to|still needs?)\b|n't\b", re.IGNORECASE
)
_OPPOSITE = re.compile(r"\b(?:un|in|non-?)(?=\w{4})", re.IGNORECASE)
_QUESTION = re.compile(r"\b(\w++)\?")
_NONE = re.compile(
    r"\b(?:none|null|nil|nothing|nobody|empty|blank|unset|n/a|no(?= \w|\.?\Z))\b|\A(?:0|zero)\b"
    r"|(?:\bnot|n't)(?: \w+)? (?:any\w*|set)\b|\[ ?\]",
    re.IGNORECASE,
)


def _verdicts(text: str) -> Iterator[bool]:
    for found in _VERDICT.finditer(text):
        if not text.startswith("?", found.end()):
            yield bool(found["yes"] or found["is"]) != denied(text, Mention(*found.span(), None))


def _descriptions(text: str, yes: Phrase, no: Phrase) -> Iterator[bool]:
    for mention in Phrases([yes, no]).find(text):
        yield (mention.meaning == yes) != bool(_NEGATED.search(before(text, mention)))


def says_yes_or_no(text: str, flag: YesNo, context: str) -> bool:
    """A plain yes or no decides. Without one its description does, or else the question's last word."""
    verdicts = set(_verdicts(text))
    if doubtful(text) and verdicts != {True}:
        return False
    if not verdicts and not text.endswith("?"):
        asked = _QUESTION.search(context)
        yes = flag.yes or (asked[1] if asked else "")
        verdicts = set(_descriptions(text, phrase(yes), phrase(flag.no)))
    return verdicts == {flag.value}


def opens_with_verdict(text: str, flag: YesNo, about: Set[str]) -> bool:
    """The first verdict decides. Without one, the first clause with words of what it is `about` does."""
    said = next(_verdicts(text), None)
    if said is None and not doubtful(text):
        said = next(
            chain(_descriptions(text, phrase(flag.yes), phrase(flag.no)), _affirmations(text, about)), None
        )
    return said == flag.value and not _BOTH.search(text)


def _affirmations(text: str, about: Set[str]) -> Iterator[bool]:
    """After "I looked for a storm", a "none" is about the storm."""
    is_raised = False
    for clause in _CLAUSE_END.split(text):
        plainly, oppositely = (bool(about & topics(each)) for each in (clause, _OPPOSITE.sub("", clause)))
        is_raised = is_raised or plainly or oppositely
        if is_raised and _NEGATIVE.search(clause):
            yield False
        elif (plainly or oppositely) and not _SOUGHT.search(clause):
            yield plainly


def says_none(text: str, context: str) -> bool:
    mentions = (Mention(*found.span(), None) for found in _NONE.finditer(text))
    nones = [mention for mention in mentions if not denied(text, mention)]
    return bool(nones) and not doubtful(text) and not lists_stranger(text, nones, context)
