"""A call as an order: the tool's own phrase, with each value put where it belongs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from orgos_env.core import Draw
from orgos_env.core.english import capital, listed, one, singular
from orgos_env.toollist.calls import SCOPES, DrawnCall
from orgos_env.toollist.meaning.phrases import ABOUT, Chunk
from orgos_env.toollist.meaning.roles import FLAG
from orgos_env.toollist.meaning.words import WORDS, stem, stems
from orgos_env.toollist.voice.flags import flag_wordings, state_of
from orgos_env.toollist.voice.mentions import Said, said_of, shortened
from orgos_env.toollist.voice.speech import wording

_SPEECH = ("comment", "message", "reply", "note", "review", "update", "email", "post")
_OPENED = ("issue", "request", "ticket", "case", "account")
_QUALITIES = ("state", "status", "type", "kind")
_MOST_INLINE = 3


@dataclass
class _Part:
    """A chunk of the phrase, and what has been put into it."""

    chunk: Chunk
    text: str = ""
    adjective: str = ""
    suffix: str = ""
    thing: Said | None = None


class Sentence:
    """
    Attributes:
        objects: All that follows the verb in the main clause.
        tails, notes: What follows it after commas, and in further sentences.
    """

    def __init__(
        self, call: DrawnCall, draw: Draw, unsaid: Sequence[str] = (), wholes: Mapping[str, str] = {}
    ) -> None:
        """The arguments that are `unsaid` are missing, or are known from an earlier turn."""
        self._job, self._draw, self._phrase = call.job, draw, call.job.phrase
        self._parts = [_Part(chunk) for chunk in self._phrase.chunks]
        self._left = said_of(call.facts(unsaid), draw, wholes)
        self._inline: list[tuple[int, str]] = []
        self._target, self._is_set = "", False
        self.tails: list[str] = []
        self.notes: list[str] = []
        things = [each for each in self._left if each.is_thing or each.slot.role.key == "name"]
        for said in sorted(things, key=lambda each: (not each.noun, -len(each.noun.split("-")) - each.noun.count(" "))):
            self._take(said, self._name_a_part(said) or self._split_a_part(said))
        for said in [*self._left]:
            self._take(said, self._set(said) or self._qualify(said))
        self._state_the_rest()
        self.objects = self._objects()

    def _take(self, said: Said, is_placed: bool) -> None:
        if is_placed:
            self._left.remove(said)

    def _nouns(self, said: Said) -> list[str]:
        return [*said.slot.role.nouns] or stems(said.noun)[-1:]

    def _name_a_part(self, said: Said) -> bool:
        """Put a thing in place of the words for it: "issue 42" for "an issue"."""
        slot, first = said.slot, self._parts[0]
        free = [part for part in self._parts if not part.thing and part.chunk.words]
        if slot.role.key == "name":
            is_own = slot.words == ("name",) or stems(said.noun)[:-1] == first.chunk.stems[-1:]
            free = [part for part in free if part.chunk == self._phrase.subject and is_own and not self._job.lists]
            free = [] if any(each.slot.role.key == "id" for each in self._said_things()) else free
        elif said.noun:
            free = [part for part in free if part.chunk.stems[-1] in self._nouns(said)]
            free = [part for part in free if part is not first or not (self._job.lists and not said.is_many and not slot.listing)]
            free.sort(key=lambda part: -len({*part.chunk.stems} & {*stems(said.noun)}))
        else:
            free = [part for part in free if part.chunk.stems[-1] not in ABOUT and part.chunk.determiner != "my"]
            is_many = slot.words[-1].endswith("s")
            free.sort(key=lambda part: (part.chunk.is_plural != is_many, part.chunk.determiner not in ("a", "an")))
        if not free or slot.lead in ("after", "before") or (slot.lead and free[0] is first and self._job.creates):
            return False
        if free[0] is first and slot.lead == "to" and slot.words[0] == "destination":
            return False
        part = free[0]
        part.thing = said
        if part is first and (self._job.creates or (slot.role.key == "name" and self._phrase.kind == "add")):
            part.suffix = said.filled(self._draw.choice(("called {v}", "named {v}")))
        elif slot.role.key == "name":
            part.text = f"the {said.words} {self._noun(part.chunk)}"
        else:
            noun = self._noun(part.chunk) if slot.role.key == "id" else None
            part.text = said.mention(self._draw, noun and singular(max(noun, said.noun, key=len)))
        return True

    def _said_things(self) -> list[Said]:
        return [*self._left, *(part.thing for part in self._parts if part.thing)]

    def _split_a_part(self, said: Said) -> bool:
        """Make "the logs of run 7" of "the run logs"."""
        nouns = self._nouns(said)
        for at, part in enumerate(self._parts):
            words = part.chunk.words
            cut = max((n + 1 for n, word in enumerate(words[:-1]) if stems(word)[-1:] == nouns[:1] != [] and "-" not in word), default=0)
            if cut and said.slot.role.key != "name" and "and" not in words and not said.slot.lead.endswith(("after", "before")):
                start = max(cut - len(said.noun.split()), 0)
                start += {*stems(" ".join(words[start : cut - 1]))}.isdisjoint(stems(said.noun)) * (cut - 1 - start)
                is_state = any(word in ("pending", "latest", "saved") for word in words[:start])
                part.chunk = part.chunk._replace(words=(*(words[:start] if is_state else ()), *words[cut:]))
                if part.thing and part.thing.slot.role.key == "id":
                    part.text = part.thing.mention(self._draw, singular(self._noun(part.chunk)))
                is_speech = part.chunk.stems[-1] in _SPEECH
                lead = said.slot.role.prep if said.slot.role.key in SCOPES else "on" if is_speech else "for"
                lead = "of" if lead == "for" and self._phrase.kind == "update" else lead
                noun = None if is_state or not start else self._noun(Chunk("", "", words[:cut]))
                self._parts.insert(at + 1, _Part(Chunk(lead, "", words[:cut]), said.mention(self._draw, noun), thing=said))
                return True
        return False

    def _noun(self, chunk: Chunk) -> str:
        """Without a brand's name, unless the tool's name has it too."""
        own = stems(self._job.tool)
        return " ".join(word for word in chunk.words if word.islower() or stem(word) in own) or chunk.words[-1]

    def _set(self, said: Said) -> bool:
        """Make "change the title of issue 42 to X" of a change."""
        slot, first = said.slot, self._parts[0]
        if self._phrase.kind != "update" or self._target or slot.role is FLAG or slot.role.key in SCOPES:
            return False
        is_named = not first.thing and stem(slot.words[-1]) in first.chunk.stems[-2:]
        is_named = is_named or (not first.thing and stems(said.noun)[-1:] == first.chunk.stems[-1:] != [])
        is_named = is_named or (not first.thing and stems(said.noun) == first.chunk.stems[-2:])
        if not is_named:
            if not first.text or slot.role.key == "id" or slot.members or said.is_thing:
                return False
            first.chunk = first.chunk._replace(lead="of")
            self._parts.insert(0, _Part(Chunk("", "the", tuple(said.noun.split()))))
        self._target = f"to {said.words}"
        return True

    def _qualify(self, said: Said) -> bool:
        """Make "the open issues", "a heart reaction" or "a comment saying X"."""
        slot, first = said.slot, self._parts[0]
        if first.text or not first.chunk.words:
            return False
        head = first.chunk.stems[-1]
        if slot.role.key == "text" and head in _SPEECH and not self._job.reads and not self._target:
            self._inline.append((5, said.filled(self._draw.choice(("saying {v}", "that says {v}")))))
            return True
        is_kind = slot.name.lower() in _QUALITIES and self._job.lists and " " not in said.words
        is_head = head in (*slot.words, *stems(slot.description)[:4]) and slot.name.lower() in (head, "content", "type")
        is_choice = ("enum" in slot.form or slot.role.key == "emoji") and slot.role is not FLAG and not slot.listing
        if is_choice and not first.adjective and (is_kind or (is_head and not self._job.reads)):
            first.adjective = said.words
            return True
        is_whole = not self._job.reads and stem(slot.words[-1]) == head and slot.listing
        if is_whole and self._phrase.kind != "update":
            first.text = said.words if slot.members or slot.role.key == "people" else said.filled("the {n} {v}")
        return bool(first.text)

    def _state_the_rest(self) -> None:
        draw, plain = self._draw, []
        for said in sorted(self._left, key=lambda each: each.slot.role.key == "direction"):
            role, lead = said.slot.role, said.slot.lead
            changes = self._phrase.kind == "update" and not (said.is_thing and said.slot.required)
            inline = (role.filter if self._job.reads else ()) or role.inline
            has_room = len(self._inline) < _MOST_INLINE and (not changes or role.key in SCOPES)
            if role is FLAG:
                self._flag(said)
            elif said.is_thing and (has_room or role.key in SCOPES):
                self._attach(lead or role.prep, said.mention(draw), 3 if role.key in SCOPES else 1)
            elif lead and has_room and not said.slot.members and role.key not in ("text", "people"):
                self._attach(lead, said.words, 2 if lead == "from" else 2.5)
            elif inline and has_room:
                self._inline.append((2 if role.key == "branch" else 4, said.filled(draw.choice(inline))))
            elif role.tail:
                self.tails.append(said.filled(draw.choice(role.tail)))
            elif role.note and not (self._job.reads and role.key == "state"):
                self.notes.append(said.filled(draw.choice(role.note)))
            elif self._job.lists and has_room and "filter" in said.slot.description.lower() and not plain:
                self._inline.append((6, said.filled(wording("filtered", draw))))
            else:
                plain.append(said)
        self._plainly(plain)

    def _plainly(self, plain: Sequence[Said]) -> None:
        """Values that have no wording of their own share a sentence."""
        named = [each._replace(noun=f"{each.noun} ID".strip()) if each.slot.role.key == "id" and each.slot.words[1:] else each for each in plain]
        if len(named) == 1:
            key = "changed" if self._phrase.kind == "update" else "stated"
            self.notes.insert(0, named[0].filled(wording(key, self._draw)))
        elif named:
            clauses = [each.filled("the {n} {is} {v}") for each in named]
            self.notes[:0] = [f"{capital(listed(clauses[at : at + 3]))}." for at in range(0, len(clauses), 3)]

    def _attach(self, lead: str, words: str, rank: float) -> None:
        """It takes the place of vaguer words with the same lead, such as "to my account"."""
        self._parts[1:] = [part for part in self._parts[1:] if part.thing or part.chunk.lead != lead]
        self._inline.append((rank, f"{lead} {words}"))

    def _flag(self, said: Said) -> None:
        value = said.value not in (False, "no")
        marked = [part for part in self._parts if part.chunk.lead == "as" and {*said.slot.words} & {*part.chunk.stems}]
        if marked and (state := state_of(said.slot, value)):
            self._parts.remove(marked[0])
            self._target = f"as {state}"
        else:
            turn = f"Turn {said.noun} {'on' if value else 'off'}."
            self.notes.append(self._draw.choice(flag_wordings(self._job, said.slot, value) or [turn]))

    def _objects(self) -> str:
        named = {noun for part in self._parts if part.thing for noun in self._nouns(part.thing)}
        ranked: list[tuple[float, str]] = []
        for at, part in enumerate(self._parts):
            is_scope = part.thing and part.thing.slot.role.key in SCOPES and at and part is self._parts[-1]
            if at == 0 or part.text or self._is_kept(part.chunk):
                words = f"{part.chunk.lead} {part.text or self._plain(part, at == 0, named)} {part.suffix}"
                ranked.append((3 if is_scope and part.chunk.lead == "in" else 0, words))
        ranked += [*self._inline, (3.5, self._target)]
        return " ".join(words.strip() for _, words in sorted(ranked, key=lambda pair: pair[0]) if words.strip())

    def _is_kept(self, chunk: Chunk) -> bool:
        """Words such as "in a repository" add nothing once no value fills them."""
        is_core = chunk == self._phrase.subject or chunk.lead in ("to", "as", "of") or not chunk.words
        is_vague = chunk.determiner in ("a", "an", "its", "their", "other") or not "".join(chunk.words).islower()
        return (is_core or not is_vague) and chunk.lead != "with"

    def _plain(self, part: _Part, is_first: bool, named: set[str]) -> str:
        chunk, determiner = part.chunk, part.chunk.determiner
        if not chunk.words:
            return ""
        words = [word for word in chunk.words[:-1] if stem(word) not in named or "and" in chunk.words]
        text = shortened(" ".join(filter(None, [part.adjective, *words, chunk.words[-1]])), self._draw)
        is_new = is_first and self._phrase.kind in ("create", "add") and not chunk.is_plural
        is_known = is_first and not is_new and (self._job.reads or self._phrase.kind in ("update", "delete"))
        if determiner in ("a", "an") and is_known and any(each.thing for each in self._parts[1:]) and self._is_only():
            determiner = "the"
        if determiner in ("a", "an", "this") or (not determiner and is_new):
            return one(f"new {text}" if self._job.creates and is_first and self._draw.chance(0.3) else text)
        is_bare = self._phrase.kind == "search" or not is_first or (chunk.is_plural and not is_known)
        return f"{determiner or 'the' * (not is_bare)} {text}".strip()

    def _is_only(self) -> bool:
        """Whether the first object has no id of its own, which the request could be lacking."""
        head = self._parts[0].chunk.stems[-1:]
        return not any(slot.role.mention and stems(slot.noun)[-1:] in (head, []) for slot in self._job.slots)

    def verb(self) -> str:
        """One of those that mean the same."""
        phrase, draw = self._phrase, self._draw
        kind = "list" if self._job.lists and phrase.kind == "get" and draw.chance(0.3) else phrase.kind
        verbs = WORDS["verbs"].get(kind, {}).get("say", [phrase.verb])
        if phrase.kind == "create" and self._parts[0].chunk.stems[-1] in _OPENED:
            verbs = ["open", "open", "create"]
        elif phrase.kind == "update":
            verbs = [*verbs, "set"] if self._target else ["update"]
        elif phrase.kind == "create" and self._parts[0].chunk.stems[-1] in _SPEECH:
            verbs = ["create", "start"] if "review" in phrase.stems else ["create", "add"]
        other = [verb for verb in verbs if not re.match(rf"{re.escape(self._job.tool.lower())}\b", verb)]
        return str(draw.choice(other or [WORDS["synonyms"].get(phrase.verb, phrase.verb)]))

    def request(self) -> str:
        draw, rest = self._draw, ", ".join([self.objects, *self.tails])
        is_wish = self._job.reads and self._phrase.kind in ("get", "list") and draw.chance(0.3)
        clause = rest if is_wish else f"{self.verb()} {rest}"
        frame = wording("wish" if is_wish else "order", draw)
        frame = "Please {}." if clause.endswith(('?"', '!"')) else frame
        return " ".join([capital(frame.format(clause)), *self.notes]).replace('?".', '?"').replace('!".', '!"')
