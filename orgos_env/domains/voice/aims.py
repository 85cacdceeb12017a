"""The sentences that state an aim."""

from orgos_env.domains.grammar.aims.clearing import Cleared
from orgos_env.domains.grammar.aims.rations import Budgeted, Rationed
from orgos_env.domains.grammar.aims.shortlist import Shortlist
from orgos_env.domains.model.english import capital, listed
from orgos_env.domains.model.wording import SUBJECT, WHY
from orgos_env.domains.voice.records import record
from orgos_env.domains.voice.speech import Speech

_NUMBERS = {2: "two", 3: "three", 4: "four"}


def shortlist(speech: Speech, term: Shortlist, before: str) -> str:
    """The options. How to choose among them follows in a sentence of its own."""
    if term.price:
        speech.after.append(speech.say("cheapest", term.price.title))
    else:
        states = [listed([each.field.speak(value, 0) for value in each.values], "or") for each in term.live]
        load = " ".join([*states, term.verb.table.plural])
        speech.after.append(speech.say("spread" if term.several else "least_busy", load))
    return listed([record(speech, each, before or " ") for each in term.options], "or")


def ration(speech: Speech, clause: Rationed) -> str:
    if isinstance(clause, Budgeted):
        return speech.say("budget", speech.value(clause.field, clause.limit))
    return speech.say("earliest", _NUMBERS[clause.limit], clause.field.title)


def news(speech: Speech, clause: Cleared) -> str:
    text = clause.way.ask.wording.fill([SUBJECT], lambda _, *sides: record(speech, clause.about, *sides))
    return speech.say("news", capital(text.partition(WHY)[0].strip()))
