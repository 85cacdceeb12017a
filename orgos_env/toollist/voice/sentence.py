"""A call as an order: the tool's own phrase, with each value put where it belongs."""

import re
from collections.abc import Collection, Mapping, Sequence
from enum import IntEnum

from orgos_env.core import Draw
from orgos_env.core.english import capital, is_plural, listed, one
from orgos_env.toollist.calls import DrawnCall
from orgos_env.toollist.meaning.flags import flag_wordings, state_of
from orgos_env.toollist.meaning.phrases import ABOUT, Chunk
from orgos_env.toollist.meaning.roles import FLAG, SCOPES
from orgos_env.toollist.meaning.words import WORDS, as_verb, is_of, spelled, stem, stems
from orgos_env.toollist.voice.mentions import Said, said_of, shortened
from orgos_env.toollist.voice.placing import Part, Placing
from orgos_env.toollist.voice.speech import wording

_QUALITIES = ("state", "status", "type", "kind")
_MOST_INLINE, _MOST_CLAUSES = 4, 3


class _Rank(IntEnum):
    """The order of what follows the verb."""

    PHRASE, NAME, THING, FROM, TO, SCOPE, TARGET, DETAIL, SPEECH = range(9)


class Sentence:
    """
    Attributes:
        objects: All that follows the verb in the main clause.
    """

    def __init__(
        self,
        call: DrawnCall,
        draw: Draw,
        missing: Collection[str] = (),
        known: Collection[str] = (),
        wholes: Mapping[str, str] = {},
    ) -> None:
        """It leaves out the `missing` arguments, and those `known` from an earlier turn. See `said_of` for `wholes`."""
        self._job, self._draw, self._phrase = call.job, draw, call.job.phrase
        self._missing = {
            noun for slot in call.job.slots if slot.name in missing for noun in slot.nouns or [""]
        }
        self._placing = Placing(call.job, said_of(call.facts([*missing, *known]), draw, wholes), draw)
        self._parts, self._left = self._placing.parts, self._placing.left
        self._inline: list[tuple[_Rank, str]] = []
        self._tails: list[str] = []
        self._notes: list[str] = []
        self._target, self._verb = "", ""
        for said in sorted(self._left, key=lambda each: each.slot.role.key != "new_name"):
            if self._set(said) or self._qualify(said):
                self._left.remove(said)
        ordered = sorted(self._left, key=lambda each: (each.slot.role.key == "direction", not each.is_thing))
        self._state_plainly([said for said in ordered if not self._state(said)])
        self.objects = self._objects()

    def _set(self, said: Said) -> bool:
        """Make "change the title of issue 42 to X" of a change."""
        slot, first = said.slot, self._parts[0]
        if self._phrase.kind != "update" or self._target or slot.role is FLAG or slot.role.key in SCOPES:
            return False
        if first.thing and slot.role.key == "new_name":
            self._verb = "rename"
        elif first.thing and not (said.is_thing or slot.members):
            first.chunk = first.chunk._replace(lead="of")
            self._parts.insert(0, Part(Chunk("", "the", tuple(said.noun.removeprefix("new ").split()))))
        elif first.thing or self._new_values() != [said]:
            return False
        self._target = f"to {said.words}"
        return True

    def _new_values(self) -> list[Said]:
        """Those that the first object could stand for, as "the title" does."""
        nouns = [each for each in self._parts[0].chunk.stems[-2:] if each not in ABOUT or each == "content"]
        named = [
            each for each in self._left if {stem(each.slot.words[-1]), *stems(each.noun)[-1:]} & {*nouns}
        ]
        needed = [each for each in self._left if each.slot.required and not each.is_thing]
        is_exact = self._parts[0].chunk.stems[-1] not in ABOUT and not self._missing
        return [each for each in named if each.slot.required] or named or needed * is_exact

    def _qualify(self, said: Said) -> bool:
        """Make "the open issues", "a heart reaction" or "a comment saying X"."""
        slot, first, job = said.slot, self._parts[0], self._job
        head, name = first.chunk.stems[-1], slot.name.lower()
        is_speech = is_of("speech", head) or self._phrase.verb in ("reply", "comment")
        if slot.role.key == "text" and is_speech and not job.reads and not self._target:
            self._inline.append((_Rank.SPEECH, f"saying {said.words}"))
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
        if is_choice and not first.adjective and (is_kind or (is_sort and not job.reads)):
            first.adjective = said.words
            return True
        return False

    def _state(self, said: Said) -> bool:
        """In the words of its role, if that has any which fit."""
        slot, role, job, draw = said.slot, said.slot.role, self._job, self._draw
        inline = (role.filter if job.reads else ()) or role.inline
        if role.key == "count" and is_plural(said.noun) and said.value != 1:
            inline = ["for {v} {n}" if is_of("stays", stem(slot.words[-1])) else "with {v} {n}"]
        if role.key == "name" and (job.reads or not {*stems(said.noun)[:-1]} <= {*self._phrase.stems}):
            inline = ["named {v}"] if slot.words == ("name",) else []
        is_change = self._phrase.kind == "update" and not (
            said.is_thing and (slot.required or slot.is_position)
        )
        has_room = role.key in SCOPES or (len(self._inline) < _MOST_INLINE and not is_change)
        if role is FLAG:
            self._flag(said)
        elif has_room and said.is_thing and (lead := self._lead(said)):
            noun = said.noun or " ".join(self._phrase.subject.stems[-1:])
            self._attach(lead, said.mention(draw, noun), _Rank.SCOPE if role.key in SCOPES else _Rank.THING)
        elif has_room and slot.lead and role.led:
            self._attach(slot.lead, said.words, _Rank.FROM if slot.lead == "from" else _Rank.TO)
        elif has_room and inline:
            rank = _Rank.NAME if role.key in ("name", "title") else _Rank.FROM if role.led else _Rank.DETAIL
            self._inline.append((rank, said.filled(draw.choice(inline))))
        elif role.key == "direction" and self._tails[-1:] and " by " in self._tails[-1]:
            self._tails[-1] += draw.choice((f" in {said.words} order", f", {said.words}"))
        elif role.tail:
            self._tails.append(said.filled(draw.choice(role.tail)))
        elif role.note and not (job.reads and role.key == "state"):
            self._notes.append(said.filled(draw.choice(role.note)))
        else:
            return False
        return True

    def _lead(self, said: Said) -> str:
        """The preposition for a thing that the phrase has no place for."""
        slot, kind = said.slot, self._phrase.kind
        if slot.lead:
            return "on" if slot.role.key == "branch" and slot.lead == "in" else slot.lead
        if slot.role.prep != "for" or slot.role.key not in ("id", "file"):
            return slot.role.prep
        leads = {part.chunk.lead for part in self._parts if part.thing}
        lead = {"add": "to", "remove": "from"}.get(kind)
        if lead and lead not in leads and slot.required and slot.role.key == "id":
            return lead
        if is_of("holders", slot.nouns[0] if slot.nouns else ""):
            return "in"
        if (
            any(words.startswith("for ") for _, words in self._inline)
            and self._phrase.subject.stems[-1] == "relationship"
        ):
            return "and"
        return "on" if is_of("speech", self._parts[0].chunk.stems[-1]) or "device" in slot.words else "for"

    def _attach(self, lead: str, words: str, rank: _Rank) -> None:
        """It takes the place of vaguer words with the same lead, such as "to my account"."""
        self._parts[1:] = [part for part in self._parts[1:] if part.thing or part.chunk.lead != lead]
        for part in self._parts[1:]:
            if part.is_scope and part.chunk.lead == lead:
                part.chunk = part.chunk._replace(lead="in")
        if words.startswith("user ") and self._parts[0].chunk.determiner == "my":
            self._parts[0].chunk = self._parts[0].chunk._replace(determiner="the")
        self._inline.append((rank, f"{lead} {words}"))

    def _flag(self, said: Said) -> None:
        value, slot = said.value not in (False, "no"), said.slot
        marks = (
            at
            for at, part in enumerate(self._parts)
            if part.chunk.lead == "as" and {*slot.words} & {*part.chunk.stems}
        )
        if (at := next(marks, None)) and (state := state_of(slot, value)):
            self._parts[at:] = [part for part in self._parts[at:] if part.thing]
            self._target = f"as {state}"
        else:
            switch = f"Turn {'it' if slot.words == ('state',) else said.noun} {'on' if value else 'off'}."
            self._notes.append(self._draw.choice(flag_wordings(self._job, slot, value) or [switch]))

    def _state_plainly(self, rest: Sequence[Said]) -> None:
        """Values that have no wording of their own share a sentence."""
        plain = [_spelled_out(each) for each in rest]
        if len(plain) == 1 and self._job.reads and len(self._inline) < _MOST_INLINE:
            is_filter = self._job.lists and re.search(r"(?i)\bfilter|\bonly\b", plain[0].slot.description)
            if is_filter or plain[0].slot.required:
                self._inline.append(
                    (
                        _Rank.SPEECH,
                        plain[0].filled("where the {n} {is} {v}" if is_filter else "for the {n} {v}"),
                    )
                )
                return
        if len(plain) == 1:
            key = "changed" if self._phrase.kind == "update" and not plain[0].slot.members else "stated"
            self._notes.insert(0, plain[0].filled(wording(key, self._draw)))
        else:
            clauses = [each.filled("the {n} {is} {v}") for each in plain]
            groups = (clauses[at : at + _MOST_CLAUSES] for at in range(0, len(clauses), _MOST_CLAUSES))
            self._notes[:0] = [f"{capital(listed(group))}." for group in groups]

    def _objects(self) -> str:
        ranked = [*self._inline, (_Rank.TARGET, self._target)]
        for at, part in reversed([*enumerate(self._parts)]):
            if not at or part.text or self._is_kept(part.chunk):
                words = f"{part.chunk.lead} {part.text or self._plain(part)} {part.suffix}"
                is_last = at and part.is_scope and part.chunk.lead == "in" and part is self._parts[-1]
                ranked.insert(0, (_Rank.SCOPE if is_last else _Rank.PHRASE, words))
                if (
                    not at
                    and not part.thing
                    and (names := [each for each in self._inline if each[0] is _Rank.NAME])
                ):
                    ranked.remove(names[0])
                    ranked.insert(1, (_Rank.PHRASE, names[0][1]))
        return " ".join(
            words.strip() for _, words in sorted(ranked, key=lambda pair: pair[0]) if words.strip()
        )

    def _is_kept(self, chunk: Chunk) -> bool:
        """Words such as "in a repository" add nothing once no value fills them."""
        if chunk == self._phrase.subject or chunk.lead in ("to", "as") or not chunk.words:
            return True
        if chunk.stems[-1] in self._missing:
            return not self._missing & {*SCOPES}
        is_vague = (
            chunk.is_indefinite or chunk.determiner in ("its", "their", "other") or chunk.words[-1].istitle()
        )
        return not is_vague and chunk.lead not in ("with", "between", "across")

    def _plain(self, part: Part) -> str:
        """A chunk in its own words."""
        chunk, is_first, kind = part.chunk, part is self._parts[0], self._phrase.kind
        if not chunk.words:
            return ""
        *modifiers, head = self._placing.own_words(chunk)
        named = {
            noun for each in self._parts if each.thing and each is not part for noun in each.thing.slot.nouns
        }
        if is_first and "and" not in modifiers:
            modifiers = [word for word in modifiers if stem(word) not in named]
        text = shortened(spelled([*part.adjective.split(), *modifiers, head]), self._draw)
        is_new = is_first and kind in ("create", "add") and not chunk.is_plural
        if is_new or (chunk.is_indefinite and not (is_first and self._is_settled())):
            return one(f"new {text}" if is_new and kind == "create" and self._draw.chance(0.3) else text)
        is_mine = any("authenticated user" in slot.description for slot in self._job.slots)
        if (
            is_first
            and is_mine
            and chunk == self._phrase.subject
            and not chunk.determiner
            and not self._has_things()
        ):
            return f"my {text}"
        is_definite = is_first and (
            not chunk.is_plural or kind in ("get", "list", "update", "delete", "rerun")
        )
        is_bare = not is_definite or head.istitle() or (kind == "search" and self._job.lists)
        return f"{'the' if chunk.is_indefinite else chunk.determiner or 'the' * (not is_bare)} {text}".strip()

    def _is_settled(self) -> bool:
        """Whether the other things decide which the first object is, as a tag does of "a release"."""
        is_known = self._job.reads or self._phrase.kind in ("update", "delete", "submit")
        return self._has_things() and is_known and not self._missing

    def _has_things(self) -> bool:
        return any(part.thing for part in self._parts) or any(each.is_thing for each in self._left)

    def verb(self) -> str:
        """One of those that mean the same."""
        phrase, head = self._phrase, self._parts[0].chunk.stems[-1]
        verbs = WORDS["verbs"].get(phrase.kind, {}).get("say", [phrase.verb])
        if self._verb:
            verbs = [self._verb]
        elif phrase.kind == "create":
            verbs = [*verbs, *(verb for verb, nouns in WORDS["making"].items() if head in nouns.split())]
        elif phrase.kind == "update":
            verbs = [*verbs, "set"] if self._target else ["update"]
        elif phrase.kind == "search" and not self._job.lists:
            verbs = ["find", "look up"]
        others = [verb for verb in verbs if self._job.tool.lower() not in verb.split()]
        return str(self._draw.choice(others or [WORDS["synonyms"].get(phrase.verb, phrase.verb)]))

    def request(self) -> str:
        draw, rest = self._draw, ", ".join([self.objects, *self._tails])
        is_wish = self._job.reads and self._phrase.kind in ("get", "list") and draw.chance(0.3)
        verb = "" if is_wish else self.verb()
        rest = self._unquoted(verb, rest)
        frame = wording("wish" if is_wish else "order", draw)
        if rest.endswith(('?"', '!"')) or (verb.endswith(" me") and frame.startswith("I ")):
            frame = "{}." if verb else "I need {}."
        text = " ".join([capital(frame.format(f"{verb} {rest}".lstrip())), *self._notes])
        return re.sub(r'(?<=[?!]")\.', "", text)

    def _unquoted(self, verb: str, rest: str) -> str:
        """So that a short description, such as "Book a reservation", is not repeated word for word."""
        description = self._job.schema.description.strip(" \n.").lower()
        if not description or not f"{verb} {rest}".lower().startswith(description):
            return rest
        word, _, noun = rest.partition(" ")
        if word in ("a", "an"):
            return (
                f"a particular {noun}"
                if self._missing
                else one(noun[4:])
                if noun[:4] == "new "
                else f"a new {noun}"
            )
        return {"all": f"all the {noun}", "the": f"my {noun}"}.get(word, f"the {rest}")


def _spelled_out(said: Said) -> Said:
    """So that it reads well as "the N is V"."""
    slot = said.slot
    if slot.role.key == "id" and slot.words[1:]:
        said = said._replace(noun=f"{said.noun} {'number' if slot.words[-1] == 'number' else 'ID'}".strip())
    elif said.is_thing and slot.role.key not in SCOPES:
        said = said._replace(noun=spelled(slot.words))
    is_order = as_verb(said.words.split(" ")[0]) or said.noun.endswith("action")
    is_phrase = "enum" in slot.form and not slot.listing and is_order
    return said._replace(words=f'"{said.words}"') if is_phrase else said
