"""Separate things in one message, and their answers, in words."""

import copy
from collections.abc import Sequence
from typing import Any

from orgos_env.core.english import capital
from orgos_env.domains.grammar.parts.reports import TellLookups, TellValue
from orgos_env.domains.grammar.solving.desk import Answer
from orgos_env.domains.voice.clauses import gist, sentences
from orgos_env.domains.voice.echo import Echo
from orgos_env.domains.voice.findings import finding
from orgos_env.domains.voice.speech import Speech

_COUNTS = {2: "two", 3: "three", 4: "four"}
_ONE_SENTENCE_SHARE, _LIST_SHARE, _HEADING_SHARE = 0.45, 0.45, 0.6
_LONGEST_SENTENCE = 320


def request(speech: Speech, clauses: Sequence[Any]) -> str:
    draw, count = speech.draw, len(clauses)
    speech.clauses = count
    if draw.chance(_ONE_SENTENCE_SHARE) and (text := _in_one_sentence(speech, clauses)):
        return text
    heading = capital(speech.say("errands", _COUNTS[count]))
    if draw.chance(_LIST_SHARE):
        speech.terse, mark = True, draw.choice(["{}.", "{}.", "{})", "-"])
        lines = [f"{mark.format(at)} {sentences(speech, each)}" for at, each in enumerate(clauses, 1)]
        return "\n".join([f"{heading}:", *lines])
    is_announced = draw.chance(_HEADING_SHARE)
    between = draw.sample(speech.voice["next_errand"], count - 2)
    last = speech.say("last_errand") if between else speech.say("second_errand")
    openers = [speech.say("first_errand") * is_announced, *between, last]
    texts = [f"{heading}."] * is_announced
    for clause, opener in zip(clauses, openers, strict=True):
        texts.append(sentences(speech, clause, opener))
        speech.has_asked = True
    return " ".join(texts)


def _in_one_sentence(speech: Speech, clauses: Sequence[Any]) -> str:
    """It is empty if any of them needs a sentence of its own."""
    trial = copy.copy(speech)
    trial.before, trial.after, trial.said = [], [], []
    *gists, last = [gist(trial, clause) for clause in clauses]
    comma = "; " if gists[1:] and any("," in each for each in gists) else ", "
    text = f"{comma.join(gists)}{comma}and {last}"
    if trial.before or trial.after or not all([*gists, last]) or len(text) > _LONGEST_SENTENCE:
        return ""
    speech.said += trial.said
    return capital(speech.say("inquire" if clauses[0].reports else "order", text))


def labelled(echo: Echo, clause: Any, answer: Answer) -> list[str]:
    """A line for each of a clause's calls, which says in full what its value is."""
    if isinstance(clause, TellValue):
        return [finding(echo, clause, answer)]
    calls = clause.calls if isinstance(clause, TellLookups) else [clause.arguments]
    return [
        f"{capital(echo.call(clause.lookup, '', call.values))}: {echo.speech.value(*leaf, quote=False)}."
        for call, leaf in zip(calls, answer.field.leaves(answer.value), strict=True)
    ]
