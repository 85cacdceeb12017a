"""A clause, as sentences."""

import re

from orgos_env.core.english import capital, is_plural
from orgos_env.domains.grammar.aims.capacity import Earliest
from orgos_env.domains.grammar.aims.interplay import TellLeft
from orgos_env.domains.grammar.part import Clause
from orgos_env.domains.grammar.parts import reports
from orgos_env.domains.grammar.parts.arguments import Arguments
from orgos_env.domains.grammar.parts.groups import AllBut, ByIds
from orgos_env.domains.grammar.parts.obstacles import Unserved
from orgos_env.domains.grammar.parts.stated import Stated
from orgos_env.domains.grammar.parts.values import Corrected
from orgos_env.domains.grammar.parts.writes import Branch, Sweep, Writing
from orgos_env.domains.model.domain import Ask, Lookup
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Money
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.table import Link
from orgos_env.domains.model.wording import SUBJECT
from orgos_env.domains.model.words import Flag
from orgos_env.domains.voice import aims, cases
from orgos_env.domains.voice.conditions import flagged
from orgos_env.domains.voice.records import attribute, mention, record, spared, together
from orgos_env.domains.voice.speech import Speech
from orgos_env.domains.voice.values import call


def sentences(speech: Speech, clause: Clause, opener: str = "") -> str:
    """The first of them starts with `opener`."""
    speech.before, speech.after, speech.recalls = [], [], False
    main = _main(speech, clause.clause if isinstance(clause, Unserved) else clause)
    opener = speech.say("same_subject") if opener and speech.recalls else opener
    first, *rest = map(capital, [*speech.before, main, *speech.after])
    return " ".join([speech.opening(opener, first), *rest]).replace(" that that ", " that this ")


def gist(speech: Speech, clause: Clause) -> str:
    """What it asks for, as a part of a sentence. It is empty for a question in the file's own words."""
    if isinstance(clause, Writing):
        return call(speech, clause.arguments, clause.subject)
    return "" if isinstance(clause, reports.TellValue) and clause.story.ask else _wanted(speech, clause)[0]


def _main(speech: Speech, clause: Clause) -> str:
    if isinstance(clause, Branch):
        return _asking(speech, call(speech, clause.ways[0][1], clause.subject))
    if isinstance(clause, Earliest):
        return aims.earliest(speech, clause, _order(speech, clause.sweep))
    if isinstance(clause, TellLeft):
        order = _order(speech, clause.sweep)
        speech.after.append(speech.say("want_left"))
        return order
    if isinstance(clause, Writing):
        return _order(speech, clause)
    if isinstance(clause, reports.TellValue | reports.Tally) and clause.story.ask:
        return _question(speech, clause, clause.story.ask)
    if isinstance(clause, reports.TellMade):
        return speech.say("want_reference")
    phrase, question = _wanted(speech, clause)
    if question and speech.draw.chance(0.6):
        return question
    return speech.say("inquire_bare" if speech.terse or speech.has_asked else "inquire", phrase)


def _order(speech: Speech, clause: Writing) -> str:
    sentence = _asking(speech, call(speech, clause.arguments, clause.subject))
    if isinstance(group := clause.subject, AllBut):
        speech.after.append(speech.say("leave_out", spared(speech, group)))
    amounts = [
        term
        for term in clause.arguments.terms.values()
        if isinstance(term, Stated | Corrected) and _is_amount(term.field)
    ]
    if isinstance(group, ByIds) and amounts:
        speech.after.append(speech.say("apiece"))
    skips = isinstance(clause, Sweep) and clause.skips
    if (skips or clause.ruled) and not speech.scene.level.handbook:  # Or else the briefing says so.
        speech.after.append(speech.say("skip_forbidden" if skips else "handbook_applies"))
    return sentence


def _is_amount(field: Field) -> bool:
    """Whether several records might be taken to share it."""
    return isinstance(field, Money) or (field.additive and field.spec.unit not in ("days", "weeks", "months"))


def _asking(speech: Speech, order: str) -> str:
    """Only the first order of a message has its full courtesies."""
    bare, speech.has_asked = speech.terse or speech.has_asked, True
    return speech.say("order_bare" if bare else "order", order)


def _question(speech: Speech, clause: reports.TellValue | reports.Tally, ask: Ask) -> str:
    """One of the file's own."""
    subject = clause.subject if isinstance(clause, reports.TellValue) else clause.records
    terms = subject.mentions() if ask.namings else {SUBJECT: subject}
    if isinstance(clause.field.item, Link):
        speech.after.append(speech.say("want_id" if isinstance(clause.field, Link) else "want_ids"))
    return ask.wording.fill(terms, lambda name, *sides: mention(speech, terms[name], *sides)) + "?"


def _wanted(speech: Speech, clause: Clause) -> tuple[str, str]:
    """What a report asks for, as a noun phrase and, if it can be one, as a question."""
    match clause:
        case reports.TellValue():
            return _value(speech, clause)
        case reports.TellCount():
            records = together(speech, clause.records)
            return f"the number of {records}", speech.say("how_many", records)
        case reports.TellTotal():
            total = speech.say("total", clause.field.title.removeprefix("total "))
            records = f"the {together(speech, clause.records)}"
            phrase = f"the {total} {'across' if ' of ' in total else 'of'} {records}"
            return phrase, f"What {clause.field.be} {phrase}?"
        case reports.TellIds():
            phrase = f"the ids of all the {together(speech, clause.records)}"
            return phrase, f"What are {phrase}?"
        case reports.TellLookup():
            return _looked_up(speech, clause.lookup, clause.arguments)
        case reports.TellLookups():
            return _looked_up(speech, clause.lookup, cases.opening(speech, clause))
    raise TypeError(f"No wording for {clause.name}.")


def _looked_up(speech: Speech, lookup: Lookup, arguments: Arguments) -> tuple[str, str]:
    phrase = call(speech, arguments)
    # A word that ends in "s" may or may not be what "is" has to agree with.
    head = re.split(r",| (?:of|in|on|to|at|for|from|with|across|between|by) ", phrase)[0]
    single = not isinstance(lookup.gives, Several) and not any(map(is_plural, head.split()))
    return phrase, speech.say("what_is", phrase) if phrase.startswith("the ") and single else ""


def _value(speech: Speech, clause: reports.TellValue) -> tuple[str, str]:
    field = clause.field
    if isinstance(field, Flag):
        name, state = record(speech, clause.subject), flagged(field, True)
        return f"whether {name} is {state}", f"Is {name} {state}?"
    phrase = attribute(field, record(speech, clause.subject))
    if isinstance(field, Link):
        return f"the id of {phrase}", f"What is the id of {phrase}?"
    word = "Who" if field.spec.type == "person" and "name" not in field.says else "What"
    return phrase, f"{word} {field.be} {phrase}?"
