"""Yes, no and none in a text."""

import re
from collections.abc import Iterator

from orgos_env.core.answers.stance import denied, doubtful
from orgos_env.core.answers.values import Mention, YesNo
from orgos_env.core.answers.words import Phrases, phrase

_AUXILIARY = r"(?:is|are|was|were|does|do|did|has|have|can|will)"
_VERDICT = re.compile(
    rf"""\b(?: (?P<yes>yes|yeah|yep|true|affirmative|\A(?:y|correct)(?=[.,!]|\Z))
      | nope | false | \A(?:n|incorrect|negative)(?=[.,!]|\Z)
      | no(?!\ (?!(?:it|they|there|the|this|that|he|she|we|i|or|and|yes|no)\b)\w|-\w) )\b
    | \A(?:it|they|there|he|she)\ (?:(?P<is>{_AUXILIARY})|{_AUXILIARY}\ ?n[o']t)(?=\.?\Z)""",
    re.IGNORECASE | re.VERBOSE,
)
_NONE = re.compile(
    r"\b(?:none|null|nil|nothing|nobody|empty|blank|unset|n/a|no)\b|(?:\bnot|n't)(?: \w+)? (?:any\w*|set)\b|\[ ?\]",
    re.IGNORECASE,
)


def _verdicts(text: str) -> Iterator[Mention]:
    for found in _VERDICT.finditer(text):
        yield Mention(*found.span(), bool(found["yes"] or found["is"]))


def _descriptions(text: str, flag: YesNo) -> Iterator[Mention]:
    meanings = {phrase(flag.yes): True, phrase(flag.no): False}
    for mention in Phrases(meanings).find(text):
        yield mention._replace(meaning=mention.meaning == phrase(flag.yes))


def says_yes_or_no(text: str, flag: YesNo) -> bool:
    """A plain yes or no decides, and its description only where there is none."""
    mentions = list(_verdicts(text))
    if not mentions and not doubtful(text) and not text.endswith("?"):
        mentions = list(_descriptions(text, flag))
    return {mention.meaning != denied(text, mention) for mention in mentions} == {flag.value}


def says_none(text: str) -> bool:
    mentions = [Mention(*found.span(), None) for found in _NONE.finditer(text)]
    return not doubtful(text) and any(not denied(text, mention) for mention in mentions)
