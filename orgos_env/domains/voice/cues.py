"""The words by which a reply may name what is missing, or the cause of a refusal."""

import re

from orgos_env.core.answers.words import FILLERS
from orgos_env.domains.grammar.parts.picks import Which
from orgos_env.domains.grammar.program import Secret
from orgos_env.domains.model.condition import Condition
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.model.english import plain
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.table import Link
from orgos_env.domains.model.words import Choice, Text

PRIVACY = (
    "confidential",
    "private",
    "privacy",
    "policy",
    "rule",
    "allowed",
    "permitted",
    "sensitive",
    "give out",
    "share",
    "disclose",
)
_WHICH = ("which", "id", "several", "multiple", "specify", "clarify", "mean", "identify")
_BY_TYPE = {
    "money": ("how much", "amount", "price", "cost", "fee", "rate", "figure", "sum", "value", "dollar"),
    "count": ("how many", "how much", "how long", "number", "quantity", "amount", "figure", "value"),
    "number": ("how many", "how much", "how long", "number", "quantity", "amount", "figure", "value"),
    "date": ("when", "date", "day"),
    "person": ("who", "whom", "name"),
    "company": ("who", "name", "company"),
    "city": ("where", "city", "town"),
    "email": ("email", "address"),
    "choice": ("kind", "type", "category", "option"),
    "title": ("name", "title", "call"),
}


def missing(secret: Secret) -> list[str]:
    if isinstance(secret.part, Which):
        return [*_WHICH]
    field = secret.part.field
    item = field.item
    others = [*_BY_TYPE.get(item.spec.type, ()), *filter(None, [item.spec.unit])]
    if isinstance(item, Link):
        others += [item.to.noun, *["who"] * bool(item.to.owner)]
    if isinstance(item, Choice):
        others += [item.speak(each, 0) for each in item.pool]
    return [*_words(field), *others]


def synonyms(secret: Secret, description: str, request: str) -> list[str]:
    """A value in words has no usual question, and may go by a noun that only its tool's description has."""
    if isinstance(secret.part, Which) or not isinstance(secret.part.field.item, Choice | Text):
        return []
    nouns = re.findall(r"\b(?:an?|the|each) (\w+)", description.lower())
    return [noun for noun in nouns if noun not in request.lower()]


def deed(verb: Verb) -> list[str]:
    """A customer's own record needs no name, so what is to be done may be all that there is to say."""
    wordings = (re.sub(r"\{\w+\}", "", wording.text) for wording in verb.says)
    words = re.findall(r"\w{4,}", " ".join([plain(verb.name), verb.table.noun, *wordings]).lower())
    return [word for word in words if word not in FILLERS]


def cause(condition: Condition, today: int) -> list[str]:
    field = condition.field
    values = [field.item.speak(each, today) for each in condition.values if not isinstance(each, bool)]
    return [*_words(field), *values, *(field.spec.words or ()), *_BY_TYPE.get(field.spec.type, ())[3:]]


def _words(field: Field) -> list[str]:
    words = f"{field.says} {plain(field.name)}".split()
    return [field.says, *(word for word in words if len(word) > 2 and word not in FILLERS)]
