"""A yes or a no, as a sentence."""

import re

from orgos_env.core.english import capital, one
from orgos_env.toollist.meaning.jobs import ToolJob
from orgos_env.toollist.meaning.slots import ArgumentSlot
from orgos_env.toollist.meaning.words import WORDS, as_verb, spelled

_OPPOSITES = {"private": "public", "public": "private", "active": "inactive", "enabled": "disabled"}
_OPPOSITES |= {"draft": "ready for review", "visible": "hidden", "complete": "incomplete"}
_ADJECTIVE = re.compile(
    r"(?!state|date|rate|template|content|parent)\w+(?:ed|ive|ic|ate|able|ible|ent|al|wn|ous)|complete|read|unread"
)
_CONDITION = re.compile(
    r"(?i)^(?:optional\W+)?(?:(?:if|when) (?:set to )?\W?true\W*|"
    r"set (?:this |it )?(?:to )?\W?true\W? to |whether (?:or not )?to )?"
)
_FLAG_VERBS = tuple(WORDS["other"]["flags"].split())
_MOST_WORDS = 9


def state_of(slot: ArgumentSlot, value: bool) -> str:
    """What the flag makes a thing, such as "private" or "a draft". It is empty if the flag is not of that kind."""
    words = slot.words[1:] if slot.words[0] == "is" else slot.words
    name = spelled(words)
    if not value and name in _OPPOSITES:
        return _OPPOSITES[name]
    if len(words) == 1 and _ADJECTIVE.fullmatch(name):
        return "not " * (not value) + name
    return "not " * (not value) + one(name) if name == "draft" or (words and slot.words[0] == "is") else ""


def flag_wordings(job: ToolJob, slot: ArgumentSlot, value: bool) -> list[str]:
    """There are none if neither its name nor its description says what it does."""
    if state := state_of(slot, value):
        if (job.reads and job.phrase.kind != "get") or job.lists:
            return [f"Only the ones that are {state}."]
        if job.reads and value and not state.endswith("ive"):
            return [f"I want the {state} version."]
        if state.startswith("not "):
            return [f"It's {state}." if re.match("not an? ", state) else f"It should not be {state[4:]}."]
        return [f"It should be {state}.", f"Make it {state}." if " " not in state else f"Mark it as {state}."]
    if slot.words == ("dry", "run"):
        return ["Make it a dry run."] if value else ["Do it for real, not as a dry run."]
    if "enum" in slot.form:
        return [f"With {slot.noun}, please." if value else f"No {slot.noun}."]
    if order := _order(slot):
        return [f"{capital(order)}." if value else f"Don't {order}."]
    return []


def _order(slot: ArgumentSlot) -> str:
    first = _CONDITION.sub("", slot.text[0]) if slot.text else ""
    verb, *rest = re.split(r"[.,;(]", first)[0].split() or [""]
    is_plain = 0 < len(rest) < _MOST_WORDS and all(
        re.fullmatch(r"[A-Za-z]+(?:-[a-z]+)?", each) for each in rest
    )
    is_plain = is_plain and not {"true", "false", "to"} & {*rest[:1], *rest[-1:]}
    is_apt = any(word[:4] in first.lower() for word in slot.words if len(word) > 3)
    if is_plain and is_apt and (base := as_verb(verb, _FLAG_VERBS)):
        return " ".join([base, *rest])
    if slot.words[0] in ("include", "exclude", "force", "overwrite") and slot.words[1:]:
        return spelled(slot.words)
    return ""
