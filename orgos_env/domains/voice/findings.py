"""The answer to a question, as a sentence."""

import re
from typing import Any

from orgos_env.core.english import capital, is_plural, listed, singular
from orgos_env.domains.grammar.parts import reports
from orgos_env.domains.grammar.solving.desk import Answer
from orgos_env.domains.grammar.solving.facts import Covered
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Count, Day, Money
from orgos_env.domains.model.words import Flag
from orgos_env.domains.voice import cases
from orgos_env.domains.voice.conditions import flagged
from orgos_env.domains.voice.echo import Echo, addressed

MOST_LISTED = 6
_LONGEST_PHRASE, _LONGEST_HEAD = 18, 5
_HEAD = re.compile(
    r"the [\w' -]+?(?=\Z|,| (?:of|in|on|to|at|for|from|with|across|between|by|that|if|when|after|under|over)\b)"
)
_NO_HEAD = re.compile(r"the (?:(?!price|cost)\w+|.*\b(?:number|count|share)) of\b")
_DETAIL = re.compile(r"\b(?:you|we|an?|\d+)\b")
_AUXILIARY = re.compile(r"\b(?:is|are|would|will|may|can)\b")


def head(phrase: str) -> str:
    """What a lookup gives, without its details. It is empty if no few words say that.

    >>> head("the price of a car to the airport"), head("how far it is"), head("the number of rooms")
    ('the price', '', '')
    """
    if not (found := _HEAD.match(phrase)) or _NO_HEAD.match(phrase, 0, found.end() + len(" of")):
        return ""
    return "" if _DETAIL.search(found[0]) or found[0].count(" ") >= _LONGEST_HEAD else found[0]


def finding(echo: Echo, clause: Any, answer: Answer) -> str:
    speech, field = echo.speech, answer.field
    value = speech.value(field, answer.value, quote=False)
    match clause:
        case reports.TellValue():
            name = echo.name(clause.subject.table, clause.subject.value)
            return capital(addressed(_of_record(name, field, answer.value, value)))
        case reports.TellCount():
            members = next(fact.ids for fact in answer.evidence if isinstance(fact, Covered))
            which = f": {listed(members)}" if len(members) <= MOST_LISTED else ""
            return speech.say("counted", value, clause.records.table.plural, which)
        case reports.TellTotal():
            things, terms = clause.records.table.plural, [speech.value(field, each) for each in answer.terms]
            total = f"{value} {field.says}" if _is_bare_count(field) else value
            working = f" ({' + '.join(terms)})" if 1 < len(terms) <= MOST_LISTED else ""
            return speech.say("totalled", things, total, working, field.title.removeprefix("total "))
        case reports.TellIds():
            return speech.say("found_ids", clause.records.table.plural, value)
        case reports.TellLookups():
            what, *others = {head(echo.call(clause.lookup, "", each.values)) for each in clause.calls}
            lead = f"{what} {_be(what)}" if what and not others else "it comes to"
            return cases.answer(speech, clause, answer.value, lead)
    wanted = echo.call(clause.lookup, "", clause.arguments.values)
    if isinstance(field, Flag):
        return _verdict(wanted, answer.value)
    if not wanted.startswith("the ") or wanted.count(" ") >= _LONGEST_PHRASE or "(" in wanted:
        wanted = head(wanted)
    if not wanted:
        return speech.say("comes_to" if isinstance(field, Money) or field.spec.unit else "result", value)
    comma = "," * bool(re.search(r"\D, ", wanted))
    return f"{capital(wanted)}{comma} {_be(wanted)} {value}."


def _of_record(name: str, field: Field, value: Any, words: str) -> str:
    if isinstance(field, Flag):
        return f"{'yes' if value else 'no'}, {name} is {flagged(field, value)}."
    if _is_bare_count(field):
        return f"{name} has {words} {singular(field.says) if value == 1 else field.says}."
    be = "was" if isinstance(field, Day) and value < 0 else field.be
    return f"the {field.title} {'for' if ' of ' in field.title else 'of'} {name} {be} {words}."


def _is_bare_count(field: Field) -> bool:
    return isinstance(field, Count) and field.counts and not field.spec.unit


def _be(phrase: str) -> str:
    return "are" if is_plural(head(phrase)) else "is"


def _verdict(whether: str, holds: bool) -> str:
    """
    >>> _verdict("whether there is a clash", False), _verdict("whether it has any marks", True)
    ('No, there is not a clash.', 'Yes, the check came back positive.')
    """
    claim = whether.removeprefix("whether ")
    is_plain = claim != whether and not re.search(r"\b(?:any\w*|that|which|who|if|when)\b|\(", claim)
    if holds:
        return f"Yes, {claim if is_plain else 'the check came back positive'}."
    if is_plain and (verb := _AUXILIARY.search(claim)):
        return f"No, {claim[: verb.end()]}{' ' * (verb[0] != 'can')}not{claim[verb.end() :]}."
    return "No, the check came back negative."
