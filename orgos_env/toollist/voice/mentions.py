"""One fact in words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from orgos_env.core import Draw
from orgos_env.core.english import is_plural, listed, one, plural, singular
from orgos_env.core.result import to_text
from orgos_env.toollist.drawing.calls import Fact, facts_of
from orgos_env.toollist.meaning.roles import COMPOUNDS, FLAG
from orgos_env.toollist.meaning.slots import ArgumentSlot
from orgos_env.toollist.meaning.words import WORDS, is_of, spelled, stem, stems, words_of
from orgos_env.toollist.voice.speech import spoken

_APART_SHARE = 0.15


class Said(NamedTuple):
    """A fact, or several that are said as one.

    Attributes:
        words: The value.
        whole: Words that name the thing in place of any wording, such as "the second one".
    """

    slot: ArgumentSlot
    value: object
    noun: str
    words: str
    whole: str = ""

    @property
    def is_thing(self) -> bool:
        return bool(self.slot.role.mention)

    @property
    def is_many(self) -> bool:
        return isinstance(self.value, list) and len(self.value) > 1

    @property
    def is_on(self) -> bool:
        return self.value not in (False, "no")

    def filled(self, wording: str, noun: str | None = None) -> str:
        noun = self.noun if noun is None else noun
        if noun and isinstance(self.value, list):
            noun = plural(noun) if self.is_many else singular(noun)
        change = re.search(
            r"(?i)\b(updated|created|modified)\b", " ".join([*self.slot.words, *self.slot.text])
        )
        value = f"{self.words} {self.slot.unit}".replace(" percent", "%") if self.slot.unit else self.words
        parts = {"v": value, "n": noun, "is": "are" if self.is_many or is_plural(noun) else "is"}
        parts["change"] = f"{change[1].lower()} " if change else "from " * ("before" in wording)
        return re.sub(r"\{(\w+)\}", lambda found: parts[found[1]], wording).strip()

    def mention(self, draw: Draw, noun: str | None = None) -> str:
        """The thing that it names, as in "issue #42"."""
        slot, noun = self.slot, noun or self.noun
        if self.whole:
            return self.whole
        if slot.role.key != "id":
            wordings = [each for each in slot.role.mention if not self.is_many or each == "{v}"]
            return self.filled(draw.choice(wordings or ["{n} {v}"]), shortened(noun, draw))
        if noun and self.words.startswith(f"{noun}-"):
            return self.words
        if stem(slot.words[-1]) == "id" and "number" in stems(slot.description):
            return self.filled(
                "{n} ID {v}", noun
            )  # The thing has a number too, which a bare one would be taken for.
        is_number = stem(slot.words[-1]) == "number" and isinstance(self.value, int) and draw.chance(0.6)
        return self.filled(
            "{n} #{v}" if is_number else "{n} {v}", shortened(noun or spelled([stem(slot.words[-1])]), draw)
        )


def shortened(text: str, draw: Draw) -> str:
    for long, short in WORDS["short"].items():
        if long in text and draw.chance(0.6):
            text = re.sub(rf"\b{long}(?=s?\b)", short, text)
    return text


def said_of(facts: Sequence[Fact], draw: Draw, wholes: Mapping[str, str] = {}) -> list[Said]:
    """`wholes` has other words for some arguments, by name."""
    said = [
        Said(slot, value, slot.noun, _words(slot, value, draw), wholes.get(slot.name, ""))
        for slot, value in facts
    ]
    for compound in COMPOUNDS:
        for first in [each for each in said if each.slot.role.key == compound["needs"][0]]:
            parts = {
                each.slot.role.key: each
                for each in said
                if _is_part(each.slot, first.slot, compound["parts"])
            }
            if parts.keys() >= {*compound["needs"]}:
                said = [_joined(compound, first, parts, draw) if each is first else each for each in said]
                said = [each for each in said if each not in parts.values()]
    return [_apart(each, said) for each in said]


def _is_part(slot: ArgumentSlot, first: ArgumentSlot, roles: Sequence[str]) -> bool:
    """`related_owner` goes with `related_repo`, and not with `repo`."""
    prefixes = [[word for word in each.words[:-1] if not is_of("parts", word)] for each in (slot, first)]
    return (
        slot.role.key in roles
        and slot.path[:-1] == first.path[:-1]
        and prefixes[0] == prefixes[1]
        and not slot.listing
    )


def _joined(compound: Mapping[str, Any], first: Said, parts: Mapping[str, Said], draw: Draw) -> Said:
    words = compound["between"].join(parts[key].words for key in compound["parts"] if key in parts)
    slot = replace(first.slot, role=replace(first.slot.role, filter=compound.get("filter", ())))
    holder = words_of(first.slot.path[-2]) if first.slot.path[1:] else ()
    named = holder if holder[-1:] == (compound.get("noun"),) else first.slot.words
    prefix = [word for word in named[:-1] if not is_of("parts", word)]
    noun = " ".join([*prefix, compound["noun"]]) if "noun" in compound else first.noun
    if "apart" in compound and not first.whole and draw.chance(_APART_SHARE):
        named_parts = {key: each.words for key, each in parts.items()}
        first = first._replace(whole=draw.choice(compound["apart"]).format(**named_parts))
    return first._replace(slot=slot, words=words, noun=noun)


def _apart(this: Said, said: Sequence[Said]) -> Said:
    """Where two would sound alike, the one with the longer name is called by that name."""
    slot = this.slot
    alike = [
        each.slot
        for each in said
        if each.slot is not slot and each.slot.lead == slot.lead
        if (each.noun == this.noun and {each.slot.role.key, slot.role.key} != {"start", "end"})
        or (each.slot.role is slot.role and slot.role.inline and "{n}" not in slot.role.inline[0])
    ]
    if not alike or all(
        (len(slot.path), len(slot.words)) < (len(each.path), len(each.words)) for each in alike
    ):
        return this
    is_namesake = any(each.name == slot.name for each in alike)
    parent = words_of(slot.path[-2]) if is_namesake and slot.path[1:] else ()
    plain = replace(slot.role, mention=(), inline=(), tail=(), note=(), filter=(), key="plain")
    return this._replace(slot=replace(slot, role=plain), noun=spelled([*parent, *slot.words]))


def _words(slot: ArgumentSlot, value: object, draw: Draw) -> str:
    if slot.members and not slot.samples and isinstance(value, list):
        return listed([_item(slot, each, draw) for each in value])
    return "" if slot.role is FLAG else spoken(slot, value)


def _item(slot: ArgumentSlot, item: dict[str, object], draw: Draw) -> str:
    """An object in a list: its first member names it, and the others follow."""
    said = said_of([*facts_of(slot.members, item)], draw)
    said.sort(key=lambda each: not (each.is_thing or each.slot.role.key in ("first_name", "name", "title")))
    if not said:
        return to_text(item)
    if [each.slot.name for each in said[:2]] == ["from", "to"]:
        ends = f"{one(singular(slot.noun))} from {said[0].words} to {said[1].words}"
        said[:2] = [said[0]._replace(whole=ends)]
    first, details = said[0], []
    for each in said[1:]:
        if each.slot.role is FLAG:
            details.append(f"{'not ' * (not each.is_on)}{each.noun}")
        else:
            details.append(each.filled((each.slot.role.inline or ["{n} {v}"])[0]))
    is_named = first.slot.role.key in ("first_name", "name", "title", "old_text") or bool(first.slot.members)
    is_named = (
        is_named or stems(first.noun)[:1] == stems(slot.noun)[:1] or (first.slot.role.prose and not details)
    )
    first = first._replace(noun=first.noun or singular(slot.noun))
    called = first.mention(draw) if first.is_thing else first.filled("{n} {v}")
    head = first.whole or (first.words if is_named else called)
    return f"{head} ({', '.join(details)})" if details else head
