"""Stating each value that is not a thing of the phrase: within the sentence, after it, or in one of its own."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise

from orgos_env.core import Draw
from orgos_env.core.english import article, capital, is_plural, listed
from orgos_env.toollist.meaning.flags import flag_wordings, state_of
from orgos_env.toollist.meaning.jobs import ToolJob
from orgos_env.toollist.meaning.phrases import ABOUT, Chunk
from orgos_env.toollist.meaning.roles import FLAG, SCOPES
from orgos_env.toollist.meaning.slots import ArgumentSlot
from orgos_env.toollist.meaning.words import WORDS, as_verb, is_of, spelled, stem, stems
from orgos_env.toollist.voice.mentions import Said
from orgos_env.toollist.voice.placing import Placing, Stretch
from orgos_env.toollist.voice.speech import wording

_QUALITIES = ("state", "status", "type", "kind")
_LAST = ("end", "last_line", "direction", "page_size", "limit")
"""The roles that are stated after all others, in this order."""
_MOST_INLINE, _MOST_CLAUSES = 4, 3


class Rank(IntEnum):
    """The order of what follows the verb."""

    PHRASE, NAME, THING, FROM, TO, SCOPE, TARGET, DETAIL, SPEECH = range(9)


class Stating(Placing):
    """
    Attributes:
        inline, target: More words for the main clause. The target is a new value, as in "to closed".
        tails, notes: What follows the clause after commas, and in further sentences.
        verb: One that takes the place of the phrase's own.
    """

    def __init__(self, job: ToolJob, said: Sequence[Said], draw: Draw, is_complete: bool) -> None:
        super().__init__(job, said, draw)
        self._phrase, self._is_complete = job.phrase, is_complete
        self.inline: list[tuple[Rank, str]] = []
        self.tails: list[str] = []
        self.notes: list[str] = []
        self.target, self.verb = "", ""
        self._is_paged = any(each.slot.role.key in ("page", "offset") for each in said)
        self._set_field()
        for each in sorted(self.left, key=lambda each: each.slot.role.key != "new_name"):
            if self._set(each) or self._qualify(each):
                self.left.remove(each)
        ordered = sorted(self.left, key=_place)
        self._state_plainly([each for each in ordered if not self._state(each)])

    def _set_field(self) -> None:
        """Make "set field 7 of item 42 to X" of an object that holds a field's id and its value."""
        pair, first = [each for each in self.left if each.slot.path[1:]], self.parts[0]
        if self._phrase.kind != "update" or [each.slot.name for each in pair] != ["id", "value"]:
            return
        lists = [
            each for each in self.left if each.slot.listing and stems(each.noun) == first.chunk.stems[-1:]
        ]
        if first.thing or lists:
            first.chunk, first.text = first.chunk._replace(lead="of"), first.text or lists[0].words
            self.parts.insert(0, Stretch(Chunk("", "", ("field",)), pair[0].mention(self._draw)))
            self.target = pair[1].filled("to {v}")
            self.left = [each for each in self.left if each not in (*pair, *lists[:1])]

    def _set(self, said: Said) -> bool:
        """Make "change the title of issue 42 to X" of a change."""
        slot, first = said.slot, self.parts[0]
        is_value = slot.role is not FLAG and slot.role.key not in (*SCOPES, "old_text")
        if self._phrase.kind != "update" or self.target or not is_value:
            return False
        if first.thing and slot.role.key == "new_name":
            self.verb = "rename"
        elif first.thing and not (said.is_thing or slot.members):
            first.chunk = first.chunk._replace(lead="of")
            self.parts.insert(0, Stretch(Chunk("", "the", tuple(said.noun.removeprefix("new ").split()))))
        elif first.thing or self._new_values() != [said]:
            return False
        elif stem(slot.words[-1]) in first.chunk.stems[:-1] and first.chunk.stems[-1] != "value":
            first.chunk = first.chunk._replace(words=first.chunk.words[:-1])
        self.target = said.filled("to {v}")
        return True

    def _new_values(self) -> list[Said]:
        """Those that the first object could stand for, as "the title" does."""
        nouns = [each for each in self.parts[0].chunk.stems[-2:] if each not in ABOUT or each == "content"]
        named = [each for each in self.left if {stem(each.slot.words[-1]), *stems(each.noun)[-1:]} & {*nouns}]
        needed = [each for each in self.left if each.slot.required and not each.is_thing]
        is_exact = self.parts[0].chunk.stems[-1] not in ABOUT and self._is_complete
        return [each for each in named if each.slot.required] or named or needed * is_exact

    def _qualify(self, said: Said) -> bool:
        """Make "the open issues", "a heart reaction" or "a comment saying X"."""
        slot, first, job = said.slot, self.parts[0], self._job
        head, name = first.chunk.stems[-1], slot.name.lower()
        is_speech = is_of("speech", head) or self._phrase.verb in ("reply", "comment")
        if slot.role.key == "text" and is_speech and not job.reads and not self.target:
            self.inline.append((Rank.SPEECH, wording("saying", self._draw).format(said.words)))
            return True
        if slot.role.key in SCOPES and first.text and slot.words[:-1] == (head,):
            first.suffix = f"in {said.mention(self._draw)}"  # `item_repo` is where the item is.
            return True
        if self._stand_in(said):
            return True
        if first.text or slot.role is FLAG:
            return False
        if slot.listing and not job.reads and stem(slot.words[-1]) == head and self._phrase.kind != "update":
            people = "{v} as {n}" if said.is_many else "{v} as the {n}"
            first.text = said.filled(
                "{v}" if slot.members else people if slot.role.key == "people" else "the {n} {v}"
            )
            return True
        is_kind = (
            name in _QUALITIES and job.lists and " " not in said.words and first.chunk.determiner != "my"
        )
        is_sort = name in first.chunk.stems or (
            name in ("content", "type") and head in stems(slot.description)[:4]
        )
        is_choice = ("enum" in slot.form or slot.role.key == "emoji") and not slot.listing
        if is_choice and not first.adjective and (is_kind or name == head or (is_sort and not job.reads)):
            first.adjective = said.words
            return True
        return False

    def _stand_in(self, said: Said) -> bool:
        """Put a value in place of the words for it: "the text", "the money" or "the number of replicas"."""
        key, first = said.slot.role.key, self.parts[0]
        head = first.chunk.stems[-1]
        if not first.text and (
            (key == "text" and self._job.reads and head == stem(said.slot.words[-1]))
            or (key == "command" and head in ("query", "command", "statement"))
            or (key == "amount" and is_of("money", head))
        ):
            first.text = said.filled("{v}")
            return True
        for at, (part, counted) in enumerate(pairwise(self.parts)):
            if key == "count" and part.chunk.words == ("number",) and counted.chunk.stems == stems(said.noun):
                part.text = f"{said.words} {said.noun}"
                del self.parts[at + 1]
                return True
        return False

    def _state(self, said: Said) -> bool:
        """In the words of its role, if that has any which fit."""
        slot, role, job, draw = said.slot, said.slot.role, self._job, self._draw
        inline = (role.filter if job.reads else ()) or role.inline
        if slot.unit:
            is_subject = stems(said.noun) == self._phrase.subject.stems
            inline = ["at {v}" if is_subject else f"with {article(said.noun)} {{n}} of {{v}}"]
        elif role.key == "count" and is_plural(said.noun) and said.value != 1:
            inline = ["for {v} {n}" if is_of("stays", stem(slot.words[-1])) else "with {v} {n}"]
        if role.key == "name" and (job.reads or not {*stems(said.noun)[:-1]} <= {*self._phrase.stems}):
            inline = ["named {v}"] if slot.words == ("name",) else []
        is_change = self._phrase.kind == "update" and not (said.is_thing and self._is_setting(slot))
        has_room = role.key in SCOPES or (len(self.inline) < _MOST_INLINE and not is_change)
        is_address = self._phrase.verb == "send" and role.key in ("email", "phone") and len(slot.words) == 1
        if role is FLAG:
            self._flag(said)
        elif "enum" in slot.form and re.match('"?(include|exclude|only) ', said.words):
            self.notes.append(capital(said.words.strip('"')) + ".")
        elif edits := [each.role for each in slot.members if each.role.key == "old_text"]:
            self.notes.append(said.filled(edits[0].note[0]))
        elif has_room and said.is_thing and (lead := self._lead(said)):
            noun = said.noun or " ".join(self._phrase.subject.stems[-1:])
            self._attach(lead, said.mention(draw, noun), Rank.SCOPE if role.key in SCOPES else Rank.THING)
        elif has_room and role.led and (lead := slot.lead or "to" * is_address):
            self._attach(lead, said.words, Rank.FROM if lead == "from" else Rank.TO)
        elif has_room and inline:
            rank = Rank.NAME if role.key in ("name", "title") else Rank.FROM if role.led else Rank.DETAIL
            words, before = said.filled(draw.choice(inline)), "".join(each for _, each in self.inline[-1:])
            if role.key == "end" and "since " in before:
                words = "and " + words.removeprefix("from ").removeprefix(before.partition("since ")[0])
            self.inline.append((rank, words))
        elif role.key == "direction" and self.tails[-1:] and " by " in self.tails[-1]:
            self.tails[-1] += self._direction(said)
        elif role.tail and (not role.note or self._is_paged or draw.chance(0.5)):
            self.tails.append(said.filled(draw.choice(role.tail)))
        elif role.note and not (job.reads and role.key == "state"):
            self.notes.append(said.filled(draw.choice(role.note)))
        else:
            return False
        return True

    def _is_setting(self, thing: ArgumentSlot) -> bool:
        """Whether it says where a change is made, as a device does of a volume, and is no new value itself."""
        changes = [slot for slot in self._job.slots if not slot.role.mention]
        return thing.required or thing.is_position or (len(changes) == 1 and changes[0].required)

    def _direction(self, said: Said) -> str:
        """What follows "sorted by X"."""
        ends = [words for sign, words in WORDS["directions"].items() if re.search(sign, self.tails[-1])]
        own = [f", {each[said.words == 'descending']}" for each in ends[:1]]
        return self._draw.choice([f" in {said.words} order", f", {said.words}", *own * 3])

    def _lead(self, said: Said) -> str:
        """The preposition for a thing that the phrase has no place for."""
        slot, kind = said.slot, self._phrase.kind
        if slot.lead:
            return "on" if slot.role.key == "branch" and slot.lead == "in" else slot.lead
        if slot.role.prep != "for" or slot.role.key not in ("id", "file", "thing"):
            return slot.role.prep
        leads = {part.chunk.lead for part in self.parts if part.thing}
        lead = {"add": "to", "remove": "from"}.get(kind)
        if lead and lead not in leads and slot.required and slot.role.key == "id":
            return lead
        if is_of("holders", slot.nouns[0] if slot.nouns else ""):
            return "in"
        if (
            any(words.startswith("for ") for _, words in self.inline)
            and self._phrase.subject.stems[-1] == "relationship"
        ):
            return "and"
        if self._job.reads and is_of("belongings", self.parts[0].chunk.stems[-1]):
            return "of"
        return "on" if is_of("speech", self.parts[0].chunk.stems[-1]) or "device" in slot.words else "for"

    def _attach(self, lead: str, words: str, rank: Rank) -> None:
        """It takes the place of vaguer words with the same lead, such as "to my account"."""
        self.parts[1:] = [part for part in self.parts[1:] if part.thing or part.chunk.lead != lead]
        for part in self.parts[1:]:
            if part.is_scope and part.chunk.lead == lead:
                part.chunk = part.chunk._replace(lead="in")
        if words.startswith("user ") and self.parts[0].chunk.determiner == "my":
            self.parts[0].chunk = self.parts[0].chunk._replace(determiner="the")
        self.inline.append((rank, f"{lead} {words}"))

    def _flag(self, said: Said) -> None:
        value, slot = said.is_on, said.slot
        marks = (
            at
            for at, part in enumerate(self.parts)
            if part.chunk.lead == "as" and {*slot.words} & {*part.chunk.stems}
        )
        if (at := next(marks, None)) and (state := state_of(slot, value)):
            self.parts[at:] = [part for part in self.parts[at:] if part.thing]
            self.target = f"as {state}"
        else:
            switch = f"Turn {'it' if slot.words == ('state',) else said.noun} {'on' if value else 'off'}."
            self.notes.append(self._draw.choice(flag_wordings(self._job, slot, value) or [switch]))

    def _state_plainly(self, rest: Sequence[Said]) -> None:
        """Values that have no wording of their own share a sentence."""
        plain = [_spelled_out(each) for each in rest]
        if len(plain) == 1 and self._job.reads and len(self.inline) < _MOST_INLINE:
            is_filter = self._job.lists and re.search(r"(?i)\bfilter|\bonly\b", plain[0].slot.description)
            if is_filter or plain[0].slot.required:
                is_number = isinstance(plain[0].value, int | float) and not plain[0].is_thing
                words = f"for {article(plain[0].noun)} {{n}} of {{v}}" if is_number else "for the {n} {v}"
                self.inline.append(
                    (Rank.SPEECH, plain[0].filled("where the {n} {is} {v}" if is_filter else words))
                )
                return
        if len(plain) == 1 and plain[0].noun.endswith("action") and not self._job.reads:
            deed = WORDS["deeds"].get(plain[0].words.strip('"'))
            self.notes.insert(0, f"Send it as {deed}." if deed else plain[0].filled("Mark it as {v}."))
        elif len(plain) == 1:
            key = "changed" if self._phrase.kind == "update" and not plain[0].slot.members else "stated"
            self.notes.insert(0, plain[0].filled(wording(key, self._draw)))
        else:
            clauses = [each.filled("the {n} {is} {v}") for each in plain]
            groups = (clauses[at : at + _MOST_CLAUSES] for at in range(0, len(clauses), _MOST_CLAUSES))
            self.notes[:0] = [f"{capital(listed(group))}." for group in groups]


def _place(said: Said) -> tuple[int, bool]:
    key = said.slot.role.key
    return _LAST.index(key) if key in _LAST else -1, not said.is_thing


def _spelled_out(said: Said) -> Said:
    """So that it reads well as "the N is V"."""
    slot = said.slot
    if slot.role.key == "id" and slot.words[1:]:
        said = said._replace(noun=f"{said.noun} {'number' if slot.words[-1] == 'number' else 'ID'}".strip())
    elif said.is_thing and slot.role.key not in SCOPES:
        said = said._replace(noun=spelled(slot.words))
    elif slot.role.key == "date" and len(slot.words) == 1 and slot.words[0].endswith("ed"):
        said = said._replace(noun=f"date {slot.words[0]}")
    elif slot.role.key == "phone":
        said = said._replace(noun=said.noun.removesuffix(" number") + " number")
    is_misread = " " in said.words or as_verb(said.words) or said.noun.endswith("action")
    is_phrase = "enum" in slot.form and not (slot.listing or slot.role.quoted) and is_misread
    return said._replace(words=f'"{said.words}"') if is_phrase else said
