"""A call's arguments, in the wording that the domain has for it."""

from orgos_env.domains.grammar.part import Group, Pick, Term
from orgos_env.domains.grammar.parts.arguments import Arguments, Stated
from orgos_env.domains.grammar.parts.derived import Copied, LookedUp, Reading, Scaled, WorkedOut
from orgos_env.domains.grammar.parts.values import Asked, Corrected, Tabled
from orgos_env.domains.model.domain import Operation, Verb
from orgos_env.domains.model.english import owning
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Day
from orgos_env.domains.model.wording import SUBJECT
from orgos_env.domains.voice import options
from orgos_env.domains.voice.records import attribute, each, record
from orgos_env.domains.voice.speech import MORE, Speech

_SPANS = {1: "the day", 2: "two days", 3: "three days", 5: "five days", 7: "a week", 10: "ten days"}
_SPANS |= {14: "two weeks"}
_UNITS = {1: "cent", 100: "dollar"}


def call(speech: Speech, arguments: Arguments, subject: Term | str | None = None) -> str:
    """The wording, filled in. A value that it has no place for gets a sentence of its own."""
    operation, said = arguments.operation, {SUBJECT: subject} if isinstance(subject, str) else {}

    def word(name: str, before: str, after: str) -> str:
        if name not in said:
            term = subject if name == SUBJECT and isinstance(subject, Term) else arguments.terms[name]
            said[name] = phrase(speech, operation, term, before or " ", after)
        return said[name]

    text = arguments.wording.fill(arguments.inline(), word)
    for name, term in arguments.terms.items():
        if name not in said and operation.takes[name].graded and not isinstance(term, Asked):
            speech.after.append(_sentence(speech, operation, operation.takes[name], term))
    return text + options.asked(speech, arguments.options, isinstance(operation, Verb))


def phrase(speech: Speech, operation: Operation, term: Term, before: str = "", after: str = "") -> str:
    quote = isinstance(operation, Verb) or not before  # A lookup's phrases are part of its sentence.
    match term:
        case Pick():
            return record(speech, term, before, after)
        case Group():
            return each(speech, term, after)
        case Stated():
            return speech.value(term.field, term.value, before, after, quote)
        case Corrected():
            what = operation.title(term.field) + speech.place(term.step)
            right, wrong = speech.value(term.field, term.value), speech.value(term.field, term.wrong)
            speech.postscripts.append(speech.say("correction", what, right, wrong))
            if isinstance(term.field, Day):  # "Tomorrow" would not match the date that the correction names.
                return wrong
            return speech.value(term.field, term.wrong, before, after, quote)
        case Tabled():
            increase = operation.title(term.field).startswith("increase in ")
            return speech.say("standard_value", "amount" if increase else term.field.title)
        case Copied():
            return _reading(speech, term.reading)
        case WorkedOut():
            return _worked_out(speech, term)
        case Scaled():
            whose = f"{'each' if term.several else 'the'} {owning(term.table.noun)}"
            change = _change(term.change, f"{whose} current {term.field.title}")
            return f"{change}, to the nearest {_UNITS[term.unit]}"
        case LookedUp():
            return _looked_up(speech, term)
    raise TypeError(f"No wording for {type(term).__name__}.")


def _sentence(speech: Speech, operation: Operation, field: Field, term: Term) -> str:
    what, added = operation.title(field), operation.adds_to(field)
    if isinstance(term, Copied) and term.reading.source and term.reading.field.title == what:
        return speech.say("same_value", what, record(speech, term.reading.source))
    words = phrase(speech, operation, term)
    if isinstance(operation, Verb) and sum(other.graded for other in operation.takes.values()) == 1:
        return f"Add {words}." if added else speech.say("only_value", words)
    if what in words and not term.inline and words.startswith("the standard"):
        return f"Use {words}."
    return speech.say("stated_value" if term.inline else "derived_value", what, words)


def _reading(speech: Speech, reading: Reading, after: str = "") -> str:
    if reading.source:
        return attribute(reading.field, record(speech, reading.source, after=after))
    whose = owning(reading.via.says) if reading.via else f"{owning(reading.table.noun)} current"
    return f"the {whose} {reading.field.title}"


def _change(percent: int, base: str) -> str:
    return f"{abs(percent)}% {'more' if percent > 0 else 'less'} than {base}"


def _worked_out(speech: Speech, term: WorkedOut) -> str:
    other, up = term.other, term.sign > 0
    if isinstance(other, Reading):
        return f"{_reading(speech, term.reading, MORE)} {'plus' if up else 'minus'} {_reading(speech, other)}"
    base = _reading(speech, term.reading)
    if term.percent != 100:
        as_change = term.percent >= 75 and speech.draw.chance(0.5)
        return _change(term.percent - 100, base) if as_change else f"{term.percent}% of {base}"
    if isinstance(term.field, Day):
        return f"{_SPANS[other]} {'after' if up else 'before'} {base}"
    return f"{term.field.speak(other, speech.today)} {'more' if up else 'less'} than {base}"


def _looked_up(speech: Speech, term: LookedUp) -> str:
    words = call(speech, term.arguments)
    if words.startswith("the "):
        return words
    speech.before.append(speech.say("look_up_value", words))
    if isinstance(term.field, Day):
        return "that date"
    return "that figure" if term.field.ranked else "the result"
