"""A call's arguments, in the wording that the domain has for it."""

import re

from orgos_env.domains.grammar.aims.amounts import Nearest, Shortfall
from orgos_env.domains.grammar.aims.shortlist import Fallback, Shortlist
from orgos_env.domains.grammar.part import Group, Pick, Term
from orgos_env.domains.grammar.parts.arguments import Arguments
from orgos_env.domains.grammar.parts.derived import Copied, LookedUp, Measurement
from orgos_env.domains.grammar.parts.stated import Stated
from orgos_env.domains.grammar.parts.values import Asked, Corrected, Tabled
from orgos_env.domains.model.domain import Operation, Verb
from orgos_env.domains.model.english import owning, stems
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Day, Quantity
from orgos_env.domains.model.table import Link
from orgos_env.domains.model.wording import SUBJECT, WHY
from orgos_env.domains.voice import aims, options
from orgos_env.domains.voice.records import attribute, each, mention, record
from orgos_env.domains.voice.speech import Speech


def call(speech: Speech, arguments: Arguments, subject: Term | str | None = None) -> str:
    """The wording, filled in. A value that it has no place for gets a sentence of its own."""
    operation, said = arguments.operation, {SUBJECT: subject} if isinstance(subject, str) else {}

    def word(name: str, before: str, after: str) -> str:
        if name not in said:
            if name in arguments.mentioned:
                said[name] = mention(speech, arguments.mentioned[name], before, after)
            else:
                term = subject if name == SUBJECT and isinstance(subject, Term) else arguments.terms[name]
                said[name] = phrase(speech, operation, term, before or " ", after)
        return said[name]

    why, _, text = arguments.wording.fill(arguments.inline(), word).rpartition(WHY)
    text = _with_owners(speech, text)
    if why:
        speech.before.append(why)
    spoken = arguments.spoken()
    for name, term in arguments.terms.items():
        if isinstance(term, Shortfall):
            text += aims.target(speech, term)
        elif name not in said and name in spoken and not isinstance(term, Asked):
            speech.after.append(_sentence(speech, operation, operation.takes[name], term, text))
    return text + options.asked(speech, arguments.options, isinstance(operation, Verb))


def _with_owners(speech: Speech, text: str) -> str:
    """People say "Ann Lee's driving test", and not "the driving test of Ann Lee"."""
    people = [words for field, _, words in speech.said if field.spec.type == "person"]
    for name in [*people, *(person.partition(" ")[0] for person in people)]:
        if f" of {name}" in text:
            owned = rf"\bthe ((?:[a-z]+ )?[a-z]+) of ({re.escape(name)})(?=$|[:.]| (?!and )[a-z])"
            text = re.sub(owned, lambda found: f"{owning(found[2])} {found[1]}", text)
    return text


def phrase(speech: Speech, operation: Operation, term: Term, before: str = "", after: str = "") -> str:
    quote = isinstance(operation, Verb) or not before  # A lookup's phrases are part of its sentence.
    match term:
        case Pick():
            return record(speech, term, before, after)
        case Group():
            return each(speech, term)
        case Stated():
            return speech.value(term.field, term.value, before, after, quote)
        case Corrected():
            right, wrong = speech.value(term.field, term.value), speech.value(term.field, term.wrong)
            alone = (
                sum(field.graded and not isinstance(field, Link) for field in operation.takes.values()) == 1
            )
            sentence = speech.say(
                "correction_bare" if alone else "correction", operation.title(term.field), right, wrong
            )
            (speech.postscripts if speech.clauses == 1 else speech.after).append(sentence)
            if isinstance(term.field, Day):  # "Tomorrow" would not match the date that the correction names.
                return wrong
            return speech.value(term.field, term.wrong, before, after, quote)
        case Shortlist():
            return aims.shortlist(speech, term, before)
        case Fallback():
            return aims.fallback(speech, term, before)
        case Nearest():
            speech.after.append(aims.nearest(speech, term))
            return speech.value(term.field, term.value, before, after, quote)
        case Copied():
            return _reading(speech, term.reading)
        case LookedUp():
            return call(speech, term.arguments)
    raise TypeError(f"No wording for {type(term).__name__}.")


def _sentence(speech: Speech, operation: Operation, field: Field, term: Term, order: str) -> str:
    what, added = operation.title(field), operation.adds_to(field)
    if isinstance(term, Tabled):
        alone = sum(other.graded for other in operation.takes.values()) == 1 and isinstance(field, Quantity)
        kind = "usual" if speech.scene.level.aims else "standard"  # Where to look is for the agent to find.
        if alone and (added or not stems(field.says).isdisjoint(stems(order))):
            return speech.say(f"{kind}_added" if added else f"{kind}_alone")
        return speech.say(f"{kind}_value", field.title)
    if isinstance(term, Copied) and term.reading.source and term.reading.field.title == what:
        return speech.say("same_value", what, record(speech, term.reading.source))
    words = phrase(speech, operation, term)
    if isinstance(term, LookedUp):
        return speech.say("looked_up_value", what, words)
    if isinstance(operation, Verb) and sum(other.graded for other in operation.takes.values()) == 1:
        return f"Add {words}." if added else speech.say("only_value", words)
    return speech.say("stated_value" if term.inline else "derived_value", what, words)


def _reading(speech: Speech, reading: Measurement) -> str:
    if reading.source:
        return attribute(reading.field, record(speech, reading.source))
    whose = owning(reading.via.says) if reading.via else f"{owning(reading.table.noun)} current"
    return f"the {whose} {reading.field.title}"
