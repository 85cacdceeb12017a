"""Putting the things that a call names in place of the words for them: "issue 42" for "an issue"."""

from collections.abc import Sequence
from dataclasses import dataclass

from orgos_env.core import Draw
from orgos_env.core.english import singular
from orgos_env.toollist.meaning.jobs import ToolJob
from orgos_env.toollist.meaning.phrases import ABOUT, Chunk
from orgos_env.toollist.meaning.roles import SCOPES
from orgos_env.toollist.meaning.words import is_of, stem, stems
from orgos_env.toollist.voice.mentions import Said


@dataclass(eq=False)
class Stretch:
    """A chunk of the phrase, and what has been put into it. `text` takes the place of its own words."""

    chunk: Chunk
    text: str = ""
    thing: Said | None = None
    adjective: str = ""
    suffix: str = ""

    @property
    def is_scope(self) -> bool:
        return bool(self.thing and self.thing.slot.role.key in SCOPES)


class Placing:
    """
    Attributes:
        left: What has found no place yet.
    """

    def __init__(self, job: ToolJob, said: Sequence[Said], draw: Draw) -> None:
        self._job, self._draw = job, draw
        self.parts, self.left = [Stretch(chunk) for chunk in job.phrase.chunks], [*said]
        self._has_id = any(each.slot.role.key == "id" and each.slot.required for each in said)
        things = [each for each in said if each.is_thing or each.slot.role.key == "name"]
        # The most exact match goes first, and a new thing comes after the one that it replaces.
        things.sort(key=lambda each: (not each.noun, each.slot.words[0] == "new", -len(stems(each.noun))))
        for step in (self._replace, self._split, self._enter, self._assume):
            for each in things:
                if each in self.left and not each.slot.is_position and step(each):
                    self.left.remove(each)

    def own_words(self, chunk: Chunk) -> list[str]:
        """Without a brand's name, unless the tool's name has it too."""
        named = stems(self._job.tool)
        words = [word for word in chunk.words[:-1] if word.islower() or word.isupper() or stem(word) in named]
        return [*words, *chunk.words[-1:]]

    def _replace(self, said: Said) -> bool:
        free = [part for part in self.parts if not part.thing and part.chunk.words and self._fits(said, part)]
        if said.noun:
            free.sort(key=lambda part: -len({*part.chunk.stems} & {*stems(said.noun)}))
        else:
            is_many = said.slot.words[-1].endswith("s")
            free.sort(key=lambda part: (part.chunk.is_plural != is_many, not part.chunk.is_indefinite))
        if free:
            self._fill(free[0], said)
        return bool(free)

    def _fits(self, said: Said, part: Stretch) -> bool:
        job, slot, chunk, is_first = self._job, said.slot, part.chunk, part is self.parts[0]
        if slot.role.key == "name":
            is_own = not slot.path[1:] and {*slot.words[:-1]} <= {*chunk.stems}
            return (
                is_own and chunk == job.phrase.subject and not job.lists and (job.creates or not self._has_id)
            )
        if not said.noun:
            return chunk.stems[-1] not in ABOUT and chunk.determiner != "my"
        is_new_value = job.phrase.kind == "update" and chunk.determiner == "the" and self.parts[1:]
        is_elsewhere = slot.lead and (job.creates or slot.words[0] in ("to", "destination"))
        if slot.lead and chunk.lead == "between":
            return False
        if is_first and ((job.lists and not slot.listing) or is_new_value or is_elsewhere):
            return False
        heads = chunk.stems if "and" in chunk.words and chunk.is_plural else chunk.stems[-1:]
        is_whole_word = "-" not in chunk.words[-1] or {*stems(chunk.words[-1])} <= {*stems(said.noun)}
        return is_whole_word and not {*heads}.isdisjoint(slot.nouns)

    def _fill(self, part: Stretch, said: Said) -> None:
        job, key = self._job, said.slot.role.key
        part.thing = said
        if part is self.parts[0] and (job.creates or (key == "name" and job.phrase.kind == "add")):
            part.suffix = said.filled(
                "with the ID {v}" if key == "id" else self._draw.choice(("called {v}", "named {v}"))
            )
        elif key == "name":
            part.text = f"the {said.words} {' '.join(self.own_words(part.chunk))}"
        else:
            part.text = said.mention(self._draw, self._noun(part.chunk, said) if key == "id" else None)

    def _noun(self, chunk: Chunk, said: Said) -> str:
        """The fuller of the two names for a thing."""
        words = self.own_words(chunk)
        words = words[2:] if words[2:] and words[0].endswith("ly") else words
        is_fuller = stems(said.noun)[-1:] == chunk.stems[-1:] and len(said.noun) > len(" ".join(words))
        return said.noun if is_fuller else singular(" ".join(words))

    def _split(self, said: Said) -> bool:
        """Make "the logs for run 7" of "the run logs"."""
        slot = said.slot
        for at, part in enumerate(self.parts):
            words = part.chunk.words
            ends = [end for end, word in enumerate(words[:-1], 1) if stem(word) in slot.nouns[:1]]
            if not ends or slot.role.key == "name" or "and" in words or (part.thing and not part.text):
                continue
            # In "my pending pull request review", it is the review that is pending.
            kept = [
                word
                for word in words[: ends[-1] - 1]
                if word.endswith(("ing", "est", "el")) and word != "request"
            ]
            owner = Chunk(
                self._link(said, part), "", tuple(word for word in words[: ends[-1]] if word not in kept)
            )
            part.chunk = part.chunk._replace(words=(*kept, *words[ends[-1] :]))
            if part.thing and part.thing.slot.role.key == "id":
                part.text = part.thing.mention(self._draw, singular(" ".join(part.chunk.words)))
            self.parts.insert(at + 1, Stretch(owner))
            self._fill(self.parts[at + 1], said)
            return True
        return False

    def _link(self, said: Said, part: Stretch) -> str:
        if said.slot.role.key in SCOPES:
            return "for"
        if said.slot.role.key == "thing" and said.slot.role.prep != "for":
            return said.slot.role.prep
        if is_of("speech", part.chunk.stems[-1]):
            return "on"
        if is_of("holders", said.slot.nouns[0]) and part.chunk.stems[-1] not in (*ABOUT, "image"):
            return "in"
        return (
            "of" if self._job.phrase.kind == "update" or is_of("belongings", part.chunk.stems[-1]) else "for"
        )

    def _enter(self, said: Said) -> bool:
        """Make "add issue 5 to project 7" of "add an item in project 7 for issue 5"."""
        first, *rest = self.parts
        holders = [part for part in rest if part.thing and is_of("holders", part.chunk.stems[-1])]
        is_vague = self._job.phrase.kind == "add" and first.chunk.stems[-1] == "item" and not first.thing
        if not (is_vague and holders and said.slot.role.key == "id"):
            return False
        first.thing, first.text = said, said.mention(self._draw)
        holders[0].chunk = holders[0].chunk._replace(lead="to")
        return True

    def _assume(self, said: Said) -> bool:
        """A required id that nothing else explains is that of the one thing which the phrase is about."""
        job, first = self._job, self.parts[0]
        if (
            said.slot.role.key != "id"
            or not said.slot.required
            or job.lists
            or job.phrase.kind in ("create", "add")
        ):
            return False
        if not said.noun and first.chunk.determiner == "my" and job.phrase.kind in ("remove", "delete"):
            first.chunk = first.chunk._replace(lead="from")
            self.parts.insert(0, Stretch(Chunk("", "", first.chunk.words[-1:])))
            self._fill(self.parts[0], said)
            return True
        part = next((part for part in self.parts if part.chunk == job.phrase.subject), first)
        ids = [each for each in self.left if each.slot.role.key == "id"]
        is_related = job.reads or not {*part.chunk.stems}.isdisjoint(stems(said.noun))
        if part.thing or not part.chunk.is_indefinite or ids[1:] or not is_related:
            return False
        self._fill(part, said)
        return True
