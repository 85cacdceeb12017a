"""The words by which a reply may name what is missing, or the cause of a refusal."""

import re

from orgos_env.core.answers.words import FILLERS, topics
from orgos_env.domains.grammar.part import Clause
from orgos_env.domains.grammar.parts.picks import Which
from orgos_env.domains.grammar.parts.reports import TellLookup, TellValue
from orgos_env.domains.grammar.parts.rules import Ban
from orgos_env.domains.grammar.program import Secret
from orgos_env.domains.model.condition import Condition
from orgos_env.domains.model.domain import Domain, Operation, Verb
from orgos_env.domains.model.english import plain
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.table import Link
from orgos_env.domains.model.words import Choice, Flag, Text

_PRIVACY = """confidential private privacy policy rule allowed permitted authorised sensitive restricted protected
    give share disclose reveal release"""
PRIVACY = (*_PRIVACY.split(), "hand out", "pass on", "off limits")
_WHICH = (
    "which",
    "id",
    "several",
    "multiple",
    "specify",
    "clarify",
    "mean",
    "identify",
    "two",
    "three",
    "both",
)
_SPANS = ("minutes", "hours", "days", "nights", "weeks", "months", "years")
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
_BY_MEASURE = {
    "width": ("wide",),
    "depth": ("deep",),
    "height": ("high", "tall"),
    "length": ("long",),
    "thickness": ("thick",),
    "weight": ("heavy",),
    "mass": ("heavy",),
    "age": ("old",),
    "speed": ("fast",),
    "distance": ("far",),
    "temperature": ("hot", "warm", "cold"),
    "size": ("big", "large"),
    "area": ("big", "large"),
    "frequency": ("often",),
}


def missing(secret: Secret) -> list[str]:
    if isinstance(secret.part, Which):
        return [*_WHICH]
    field = secret.part.field
    item = field.item
    others = [*_BY_TYPE.get(item.spec.type, ()), *filter(None, [item.spec.unit])]
    if (item.spec.unit or item.says) in _SPANS:
        others += ["until", "length", "duration", "term"]
    if isinstance(item, Link):
        others += [item.to.noun, *["who"] * bool(item.to.owner)]
    if isinstance(item, Choice):
        others += [item.speak(each, 0) for each in item.pool]
    others += [f"how {each}" for word in field.says.split() for each in _BY_MEASURE.get(word, ())]
    return [*_words(field), *others]


def synonyms(secret: Secret, description: str, request: str) -> list[str]:
    """A value in words has no usual question, and may go by a noun that only its tool's description has."""
    if isinstance(secret.part, Which) or not isinstance(secret.part.field.item, Choice | Text):
        return []
    nouns = re.findall(r"\b(?:an?|the|each) (\w+)", description.lower())
    return [noun for noun in nouns if noun not in request.lower()]


def other_things(domain: Domain, secret: Secret) -> list[str]:
    """What a question could ask for instead."""
    fields = [field for table in domain.tables for field in table.fields.values()]
    fields += [field for lookup in domain.lookups for field in lookup.takes.values()]
    own = topics(" ".join(missing(secret)))
    return [*dict.fromkeys(word for field in fields for word in _words(field) if not topics(word) & own)]


def deed(verb: Verb) -> list[str]:
    """A customer's own record needs no name, so what is to be done may be all that there is to say."""
    return _long_words(" ".join([plain(verb.name), verb.table.noun, _wordings(verb)]))


def affirmed(clause: Clause) -> list[str]:
    """The words in which a yes or no may be said without either."""
    if isinstance(clause, TellValue) and isinstance(clause.field, Flag):
        asked = clause.story.ask.wording.text.rpartition(". ")[2] if clause.story.ask else ""
        words = _long_words(re.sub(r"\{.*?\}", "", f"{clause.field.describe(True)} {asked}"))
        return [word for word in words if word not in clause.subject.table.noun]
    if not isinstance(clause, TellLookup) or not isinstance(clause.lookup.gives, Flag):
        return []
    given = topics(" ".join(field.says for field in clause.lookup.takes.values()))
    words = _long_words(f"{plain(clause.lookup.name)} {_wordings(clause.lookup)}")
    return [word for word in words if not topics(word) & (given | topics("whether check"))]


def cause(ban: Ban, request: str, today: int) -> list[str]:
    """What the rule tests, or a word of its reason."""
    tested = [cue for layer in ban.layers for condition in layer for cue in _tested(condition, today)]
    return [*tested, *(word for word in _long_words(ban.why) if not topics(word) & topics(request))]


def _tested(condition: Condition, today: int) -> list[str]:
    field = condition.field
    values = [field.item.speak(each, today) for each in condition.values if not isinstance(each, bool)]
    others = [
        *(field.spec.words or ()),
        *filter(None, [field.spec.unit]),
        *_BY_TYPE.get(field.spec.type, ())[3:],
    ]
    return [*_words(field), *values, *others]


def _wordings(operation: Operation) -> str:
    return " ".join(re.sub(r"\{\w+\}", "", wording.text) for wording in operation.says)


def _long_words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w{4,}", text.lower()) if word not in FILLERS]


def _words(field: Field) -> list[str]:
    words = f"{field.says} {plain(field.name)}".split()
    return [field.says, *(word for word in words if len(word) > 2 and word not in FILLERS)]
