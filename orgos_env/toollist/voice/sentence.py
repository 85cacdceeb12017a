"""A call as an order: the tool's own phrase, with each value put where it belongs."""

import re
from collections.abc import Collection, Mapping

from orgos_env.core import Draw
from orgos_env.core.english import capital, one
from orgos_env.toollist.drawing.calls import DrawnCall
from orgos_env.toollist.meaning.phrases import Chunk
from orgos_env.toollist.meaning.roles import SCOPES
from orgos_env.toollist.meaning.words import WORDS, spelled, stem
from orgos_env.toollist.voice.idioms import idiom
from orgos_env.toollist.voice.mentions import said_of, shortened
from orgos_env.toollist.voice.placing import Stretch
from orgos_env.toollist.voice.speech import wording
from orgos_env.toollist.voice.stating import Rank, Stating

_QUESTIONS = ("who", "what", "when", "where", "whether", "how")
_STOPS = ('?"', '!"')
_MAKING = (
    "create",
    "add",
    "send",
    "post",
    "book",
    "open",
    "place",
    "register",
    "start",
    "schedule",
)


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
        absent = [slot for slot in call.job.slots if slot.name in missing]
        self._missing = {noun for slot in absent for noun in slot.nouns or [""]}
        self._unnamed = {noun for slot in absent if slot.role.mention for noun in slot.nouns[:1]}
        # A request that lacks only its place is worded as any other, or its form would call for a question.
        self._has_gap = any(slot.role.key not in SCOPES for slot in absent)
        self._said = said_of(call.facts([*missing, *known]), draw, wholes)
        self._stated = Stating(call.job, self._said, draw, is_complete=not missing)
        self._drop_details()
        self.objects = self._objects()

    def _drop_details(self) -> None:
        """People often ask for "alert 5" where a tool gets "the details of an alert"."""
        first, *rest = self._stated.parts
        is_idle = first.chunk.stems[-1] in ("detail", "information") and not first.chunk.words[1:]
        can_go = is_idle and rest and self._job.reads and not (first.adjective or first.text)
        if can_go and (rest[0].chunk.is_plural or self._draw.chance(0.6)):
            rest[0].chunk = rest[0].chunk._replace(lead="")
            self._stated.parts = rest

    def _objects(self) -> str:
        ranked = [*self._stated.inline, (Rank.TARGET, self._stated.target)]
        for at, part in reversed([*enumerate(self._stated.parts)]):
            if not at or part.text or self._is_kept(part.chunk):
                words = f"{part.chunk.lead} {part.text or self._plain(part)} {part.suffix}"
                is_last = at and part.is_scope and part.chunk.lead == "in" and part is self._stated.parts[-1]
                ranked.insert(0, (Rank.SCOPE if is_last else Rank.PHRASE, words))
                if (
                    not at
                    and not part.thing
                    and (names := [each for each in self._stated.inline if each[0] is Rank.NAME])
                ):
                    ranked.remove(names[0])
                    ranked.insert(1, (Rank.PHRASE, names[0][1]))
        return " ".join(
            words.strip() for _, words in sorted(ranked, key=lambda pair: pair[0]) if words.strip()
        )

    def _is_kept(self, chunk: Chunk) -> bool:
        """Words such as "in a repository" add nothing once no value fills them."""
        if chunk == self._phrase.subject or chunk.lead in ("to", "as") or not chunk.words:
            return True
        if chunk.stems[-1] in (*self._missing, *SCOPES):
            return chunk.stems[-1] not in SCOPES
        is_vague = (
            chunk.is_indefinite or chunk.determiner in ("its", "their", "other") or chunk.words[-1].istitle()
        )
        return not is_vague and chunk.lead not in ("with", "between", "across")

    def _plain(self, part: Stretch) -> str:
        """A chunk in its own words."""
        chunk, is_first, kind = part.chunk, part is self._stated.parts[0], self._phrase.kind
        if not chunk.words:
            return ""
        *modifiers, head = self._stated.own_words(chunk)
        named = {
            noun
            for each in self._stated.parts
            if each is not part
            for noun in (each.thing.slot.nouns if each.thing else self._missing & {*each.chunk.stems[-1:]})
        }
        if is_first and "and" not in modifiers:
            modifiers = [word for word in modifiers if stem(word) not in named]
        text = shortened(spelled([*part.adjective.split(), *modifiers, head]), self._draw)
        if chunk.words[0] in _QUESTIONS:
            return text
        is_new = is_first and kind in ("create", "add", "send") and not chunk.is_plural
        is_unnamed = stem(head) in self._unnamed and not chunk.is_plural and chunk.determiner in ("", "this")
        if is_new or is_unnamed or (chunk.is_indefinite and not (is_first and self._is_settled())):
            return one(f"new {text}" if is_new and kind == "create" and self._draw.chance(0.3) else text)
        is_mine = any("authenticated user" in slot.description for slot in self._job.slots)
        is_subject = is_first and chunk.words == self._phrase.subject.words
        if is_mine and is_subject and chunk.determiner in ("", "the") and not self._has_things():
            return f"my {text}"
        is_definite = is_first and (
            not chunk.is_plural or kind in ("get", "list", "update", "delete", "rerun")
        )
        is_bare = not is_definite or head.istitle() or (kind == "search" and self._job.lists)
        return f"{'the' if chunk.is_indefinite else chunk.determiner or 'the' * (not is_bare)} {text}".strip()

    def _is_settled(self) -> bool:
        """Whether the other things decide which the first object is, as a tag does of "a release"."""
        is_known = self._job.reads or self._phrase.kind in ("update", "delete", "submit")
        return (
            (self._has_things() or bool(self._stated.parts[0].adjective)) and is_known and not self._missing
        )

    def _has_things(self) -> bool:
        return any(part.thing for part in self._stated.parts) or any(
            each.is_thing for each in self._stated.left
        )

    def verb(self) -> str:
        """One of those that mean the same."""
        phrase, head = self._phrase, self._stated.parts[0].chunk.stems[-1]
        verbs = WORDS["verbs"].get(phrase.kind, {}).get("say", [phrase.verb])
        if self._stated.verb:
            verbs = [self._stated.verb]
        elif phrase.chunks[0].words[0] in _QUESTIONS:
            verbs = ["tell me", "find out", "check"]
        elif phrase.kind == "create":
            verbs = [*verbs, *(verb for verb, nouns in WORDS["making"].items() if head in nouns.split())]
        elif phrase.kind == "update":
            verbs = [*verbs, "set"] if self._stated.target else ["update"]
        elif phrase.kind == "search" and not self._job.lists:
            verbs = ["find", "look up"]
        others = [verb for verb in verbs if self._job.tool.lower() not in verb.split()]
        others = [verb for verb in others if not self._quotes(verb, self.objects)] or others
        return str(self._draw.choice(others or [WORDS["synonyms"].get(phrase.verb, phrase.verb)]))

    def request(self) -> str:
        names = {part.thing.slot.name: part.text for part in self._stated.parts if part.thing}
        order, notes = ("", []) if self._has_gap else idiom(self._job, self._said, names, self._draw)
        opening = self._ordered(order) if order else self._question() or self._wish() or self._order()
        text = " ".join([capital(opening), *(notes if order else self._stated.notes)])
        return re.sub(r'(?<=[?!]")\.', "", text)

    @property
    def _rest(self) -> str:
        return ", ".join([self.objects, *self._stated.tails])

    @property
    def _is_lookup(self) -> bool:
        """Whether its objects alone say what is wanted."""
        is_plain = not self._rest.startswith(_QUESTIONS) and not self._quotes("get", self._rest)
        return self._job.reads and self._phrase.kind in ("get", "list", "search") and is_plain

    def _question(self) -> str:
        first, draw = self._stated.parts[0], self._draw
        if not self._is_lookup or self._has_gap or self._stated.tails or not draw.chance(0.3):
            return ""
        article, _, rest = self.objects.partition(" ")
        if self._phrase.kind == "search":
            is_bare = first.chunk.is_plural and article not in ("the", "my", "all")
            return wording("question_search", draw).format(self.objects) * is_bare
        if first.text or first.suffix:
            return wording("question_thing", draw).format(self.objects)
        if self._job.lists and first.chunk.is_plural and article == "the":
            return wording("question_many", draw).format(rest)
        verb = "are" if first.chunk.is_plural else "is"
        return wording("question_part", draw).format(self.objects, verb) * (article in ("the", "my"))

    def _wish(self) -> str:
        is_apt = self._is_lookup and self._phrase.kind != "search" and not self._rest.endswith(_STOPS)
        return wording("wish", self._draw).format(self._rest) if is_apt and self._draw.chance(0.3) else ""

    def _order(self) -> str:
        verb = self.verb()
        return self._ordered(f"{verb} {self._unquoted(verb, self._rest)}")

    def _ordered(self, order: str) -> str:
        is_intent = not self._job.reads and self._draw.chance(0.2)
        frame = wording("intent" if is_intent else "order", self._draw)
        is_clumsy = order.endswith(_STOPS) or (" me " in order and frame.startswith("I"))
        return f"{order}." if is_clumsy else frame.format(order)

    def _quotes(self, verb: str, rest: str) -> bool:
        description = self._job.schema.description.strip(" \n.").lower()
        return bool(description) and f"{verb} {rest}".lower().startswith(description)

    def _unquoted(self, verb: str, rest: str) -> str:
        """So that a short description, such as "Book a reservation", is not repeated word for word."""
        if not self._quotes(verb, rest):
            return rest
        word, _, noun = rest.partition(" ")
        if word in ("a", "an") and self._phrase.kind in _MAKING:
            return one(noun[4:]) if noun[:4] == "new " else f"a new {noun}"
        if word in ("a", "an"):
            return f"a particular {noun}" if self._missing else f"the {noun}"
        return {"all": f"all the {noun}", "the": f"my {noun}"}.get(word, f"the {rest}")
