"""The sentences that state an aim."""

from orgos_env.core.english import listed
from orgos_env.domains.grammar.aims.amounts import Nearest, Shortfall
from orgos_env.domains.grammar.aims.capacity import Earliest
from orgos_env.domains.grammar.aims.shortlist import Shortlist
from orgos_env.domains.grammar.parts.picks import ById
from orgos_env.domains.model.quantities import Day
from orgos_env.domains.model.senses import ALL
from orgos_env.domains.voice.records import record
from orgos_env.domains.voice.speech import Speech

_NUMBERS = {2: "two", 3: "three", 4: "four"}


def shortlist(speech: Speech, term: Shortlist, before: str) -> str:
    """The options. How to choose among them follows in a sentence of its own."""
    if term.price:
        speech.after.append(speech.say("cheapest", term.price.title))
    else:
        speech.after.append(speech.say("least_busy", _load(term)))
    first, *others = term.options
    names = [each.value if isinstance(each, ById) else record(speech, each, before or " ") for each in others]
    return listed([record(speech, first, before or " "), *names], "or")


def _load(term: Shortlist) -> str:
    records = term.verb.table.plural
    states = listed([each.field.speak(value, 0) for each in term.live for value in each.values] or [""], "or")
    return f"{records} that are {states}" if " " in states else f"{states} {records}".lstrip()


def earliest(speech: Speech, clause: Earliest, order: str) -> str:
    """A sweep's `order`, for only so many of its records."""
    number = _NUMBERS[clause.limit]
    speech.after.append(speech.say("earliest", number, clause.field.title))
    return ALL.sub(f"{number} of ", order, count=1)


def nearest(speech: Speech, term: Nearest) -> str:
    return speech.say(("ceiling" if term.ceiling else "floor") + "_each" * term.several)


def target(speech: Speech, term: Shortfall) -> str:
    key = ("target_day" if isinstance(term.total, Day) else "target") + "_each" * term.several
    return speech.say(key, term.total.title, speech.value(term.total, term.target))
