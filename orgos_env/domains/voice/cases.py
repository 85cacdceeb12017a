"""One lookup in several cases, in words."""

import re
from collections.abc import Sequence
from dataclasses import replace

from orgos_env.core.english import capital, listed
from orgos_env.domains.grammar.parts.arguments import Arguments
from orgos_env.domains.grammar.parts.reports import TellLookups
from orgos_env.domains.grammar.parts.stated import Stated
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Count, Day
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.words import Choice, Text
from orgos_env.domains.voice.records import mention
from orgos_env.domains.voice.speech import Speech

_IN_ONE_BREATH_SHARE = 0.7


def opening(speech: Speech, clause: TellLookups) -> Arguments:
    """What the question itself asks for. The cases that it has no room for follow it."""
    arguments, (row, *settings) = clause.arguments, clause.cases
    field = row[0].field
    if _takes_a_list(arguments, field) and speech.draw.chance(_IN_ONE_BREATH_SHARE):
        every = Stated(Several.of(field), tuple(term.value for term in row))
        arguments = replace(arguments, mentioned={field.name: every})
        further = [speech.say("each_case")]
    else:
        further = [speech.say("other_cases", _in_place(speech, arguments, row))]
    again = "both_again" if len(row) == 2 else "all_again"
    further += [speech.say(again, change(speech, arguments, each)) for each in settings]
    speech.after += further
    return arguments


def change(speech: Speech, arguments: Arguments, terms: Sequence[Stated]) -> str:
    """The later values in place of the first. A name says which it replaces, and "with 5 passengers" need not."""
    field = terms[0].field
    return f"{_preposition(field)} {_in_place(speech, arguments, terms, explicit=not field.ranked)}"


def answer(speech: Speech, clause: TellLookups, values: Sequence[int], lead: str) -> str:
    """Each figure beside its case, after a `lead` such as "the price is"."""
    row, *settings = clause.cases
    figures = (clause.lookup.gives.speak(each, speech.today) for each in values)

    def one_row() -> str:
        return listed([f"{next(figures)} for {_values(speech, [term])}" for term in row])

    if not settings:
        return capital(f"{lead} {one_row()}.")
    return " ".join(
        capital(f"{_preposition(term.field)} {_values(speech, [term])}, {lead} {one_row()}.")
        for term in settings[0]
    )


def _preposition(field: Field) -> str:
    return "for" if isinstance(field, Day) or not field.ranked else "with"


def _in_place(speech: Speech, arguments: Arguments, terms: Sequence[Stated], explicit: bool = False) -> str:
    """It says what the later values replace, if they could stand for another argument too."""
    first, *others = terms
    words = _values(speech, others)
    if explicit or _could_be_another(arguments, others[0]):
        return speech.say("instead", words, mention(speech, first, "", ""))
    return words


def _values(speech: Speech, terms: Sequence[Stated]) -> str:
    """A bare number says what it counts."""
    field = terms[0].field
    words = speech.value(Several.of(field), tuple(term.value for term in terms), quote=False)
    return f"{words} {field.says}" if isinstance(field, Count) and not field.spec.unit else words


def _fellows(arguments: Arguments, field: Field) -> list[Field]:
    return [arguments.operation.takes[name] for name in arguments.terms if name != field.name]


def _could_be_another(arguments: Arguments, term: Stated) -> bool:
    """Two arguments may hold names of one kind, such as airports, and yet share none of them."""
    fellows = (each.item for each in _fellows(arguments, term.field))
    named = [each for each in fellows if isinstance(each, Choice | Text)]
    return any(each.spec.type == term.field.spec.type or term.value in each.pool for each in named)


def _takes_a_list(arguments: Arguments, field: Field) -> bool:
    """Whether its place in the wording is after a preposition and before no noun, with no other list beside it."""
    prepositions = "in|for|at|to|on|from|near|around|over|with" + "|of" * (not field.ranked)
    place = rf"\b({prepositions}) (the )?\{{{field.name}\}}($|[],[])"
    has_list = any(isinstance(each, Several) for each in _fellows(arguments, field))
    return not has_list and bool(re.search(place, arguments.wording.text))
