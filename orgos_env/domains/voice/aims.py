"""The sentences that state an aim."""

from orgos_env.core.english import listed
from orgos_env.domains.grammar.aims.amounts import Nearest, Shortfall
from orgos_env.domains.grammar.aims.capacity import Earliest
from orgos_env.domains.grammar.aims.shortlist import Fallback, Shortlist
from orgos_env.domains.model.senses import ALL, LENGTH_OF_TIME
from orgos_env.domains.voice.records import record
from orgos_env.domains.voice.speech import Speech

_NUMBERS = {2: "two", 3: "three", 4: "four"}


def shortlist(speech: Speech, term: Shortlist, before: str) -> str:
    """The options. How to choose among them follows in a sentence of its own."""
    speech.after.append(speech.say("cheapest" if term.price else "least_busy", term.verb.table.plural))
    return listed([record(speech, each, before or " ") for each in term.options], "or")


def fallback(speech: Speech, term: Fallback, before: str) -> str:
    """The first choice. The second follows in a sentence of its own."""
    first, second = term.options
    speech.after.append(speech.say("second_choice", record(speech, second, " ")))
    return record(speech, first, before or " ")


def earliest(speech: Speech, clause: Earliest, order: str) -> str:
    """A sweep's `order`, for only so many of its records."""
    speech.after.append(speech.say("earliest"))
    return ALL.sub(f"{_NUMBERS[clause.limit]} of ", order, count=1)


def nearest(speech: Speech, term: Nearest) -> str:
    if term.several:
        return speech.say("nearest_each")
    # In an order with other values, "that" could be any of them.
    figure = speech.value(term.field, term.value) if len(term.verb.takes) > 1 else "that"
    if not term.ceiling:
        return speech.say("down_to_limit", figure)
    is_time = LENGTH_OF_TIME.fullmatch(term.field.spec.unit or term.field.says)
    return speech.say("up_to_longest" if is_time else "up_to_limit", figure)


def target(speech: Speech, term: Shortfall) -> str:
    """What ends the order, in place of its "by so much"."""
    return f" to {speech.value(term.total, term.target)}"
