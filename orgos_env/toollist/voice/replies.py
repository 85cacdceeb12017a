"""What the demonstrator says."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from orgos_env.core import Draw
from orgos_env.core.english import is_plural, listed, participle
from orgos_env.core.result import to_text
from orgos_env.toollist.drawing.calls import DrawnCall
from orgos_env.toollist.meaning.roles import SCOPES
from orgos_env.toollist.meaning.slots import ArgumentSlot
from orgos_env.toollist.meaning.words import is_of, spelled, words_of
from orgos_env.toollist.voice.mentions import said_of
from orgos_env.toollist.voice.sentence import Sentence
from orgos_env.toollist.voice.speech import say

_MOST_FIELDS = 6
_ENDS = {"from": "source", "to": "destination"}
_ASKED_AS = {"owner": "owner", "query": "search term", "phone": "phone number"}


def deed(call: DrawnCall, draw: Draw, missing: Collection[str] = ()) -> str:
    """The call as the agent would speak of it, without the texts that the user has just dictated."""
    phrase = call.job.phrase
    dictated = [
        slot.name
        for slot in call.job.slots
        if slot.role.key in ("text", "content") and phrase.kind != "update"
    ]
    objects = Sentence(call, draw, missing, dictated).objects
    verb = {"get": "get", "list": "list", "search": "find", "update": "update"}.get(phrase.kind, phrase.verb)
    verb = "set" if phrase.verb == "set" else verb
    return f"{verb} " + re.sub(
        r'"[^"]*"|\bmy\b', lambda found: "your" if found[0] == "my" else found[0], objects
    )


def account(calls: Sequence[DrawnCall], results: Sequence[Mapping[str, Any]], draw: Draw) -> str:
    """What was changed, and then what was found."""
    done, found, repeated = [], [], []
    for call, result in zip(calls, results, strict=True):
        words = deed(call, draw)
        if call is not calls[0] and (other := _only_difference(calls[0], call, draw)):
            words = f"get {other}" if call.job.reads else f"do the same for {other}"
        if words.startswith("do the same") and result.keys().isdisjoint(("id", "number")):
            repeated.append(other)
        elif call.job.reads:
            found.append(say("found", draw, words.partition(" ")[2], _summary(result)))
        else:
            made = {name: value for name, value in result.items() if name in ("id", "number")}
            done.append(participle(words) + f" ({_summary(made)})" * bool(made))
    done += [f"done the same for {listed(repeated)}"] * bool(repeated)
    return " ".join([say("done", draw, listed(done))] * bool(done) + found)


def _only_difference(first: DrawnCall, call: DrawnCall, draw: Draw) -> str:
    """The one thing that it names and the first does not, if the two are otherwise the same."""
    differing = {
        name
        for name in first.arguments | call.arguments
        if first.arguments.get(name) != call.arguments.get(name)
    }
    things = [each for each in said_of(call.facts(), draw) if each.is_thing and {each.slot.name} == differing]
    return things[0].mention(draw) if things and call.job is first.job else ""


def _summary(result: Mapping[str, Any]) -> str:
    """A record's name or title first, and its other fields after that."""
    records = next(
        (each for each in result.values() if isinstance(each, list) and each and isinstance(each[0], dict)),
        None,
    )
    if records:
        return listed([_summary(each) for each in records[:_MOST_FIELDS] if isinstance(each, dict)])
    label = next(
        (
            name
            for name in ("title", "name", "full_name", "text", "commit_message", "content", "path")
            if isinstance(result.get(name), str)
        ),
        None,
    )
    single = {
        name: each for name, each in result.items() if name != label and not isinstance(each, dict | list)
    }
    fields = [
        f"{_field(name)} {each if isinstance(each, str) else to_text(each)}" for name, each in single.items()
    ]
    if not label and len(single) == 1 and single.keys().isdisjoint(("id", "number")):
        return str(*single.values())
    details = ", ".join(fields[:_MOST_FIELDS])
    if label:
        return f'"{result[label]}"' + f" ({details})" * bool(details)
    return f"{fields[0]} ({', '.join(fields[1:_MOST_FIELDS])})" if fields[1:] else details or "nothing"


def _field(name: str) -> str:
    return spelled(words_of(name)).replace("updated date", "last updated") or name


def question(slot: ArgumentSlot, call: DrawnCall, draw: Draw) -> str:
    return say("ask_which" if slot.role.mention else "ask_value", draw, noun_for(slot, call))


def noun_for(slot: ArgumentSlot, call: DrawnCall) -> str:
    head = call.job.phrase.subject.stems[-1]
    if slot.role.key in SCOPES and any(each.role.key == "repository" for each in call.job.slots):
        return "repository" if slot.role.key != "organization" else slot.noun
    if slot.role.key == "email" and slot.words == ("to",):
        return "recipient"
    if slot.role.key == "text" and is_of("speech", head):
        return f"text of the {head}"
    if slot.role.key == "count" and is_plural(slot.noun) and len(slot.words) == 1:
        return f"number of {slot.noun}"
    if end := _ENDS.get(slot.words[0]):
        noun = slot.noun.removeprefix(f"{slot.words[0]} ")
        return f"{end} {slot.role.key if noun in _ENDS else noun}".removesuffix(" unknown")
    return _ASKED_AS.get(slot.role.key) or slot.noun or head


def cues_for(slot: ArgumentSlot, call: DrawnCall) -> list[str]:
    """The words by which a question may name a missing value."""
    noun = noun_for(slot, call)
    names = [noun, noun.split()[-1], spelled(slot.words), slot.name, *slot.role.ask, *slot.role.nouns]
    shorts = ["PR"] * ("pull request" in noun)
    return [*names, *shorts, *(str(each) for each in slot.form.get("enum", ())[:_MOST_FIELDS])]
