"""An episode's handbook: the pages that its request turns on, among others that do not touch it."""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from orgos_env.core import Draw, Refusal, Result
from orgos_env.core.result import echo
from orgos_env.domains.api.deriving import Api
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.parts.rules import Ban
from orgos_env.domains.grammar.program import Page
from orgos_env.domains.model.english import plain
from orgos_env.domains.model.quantities import spoken_day
from orgos_env.domains.voice import pages
from orgos_env.domains.voice.speech import Speech

_EMPTY_WORDS = frozenset(
    ("a", "an", "the", "of", "to", "for", "on", "in", "it", "and", "or", "as", "that", "is", "s")
)


class Entry(NamedTuple):
    """A page as it is filed. One without a rule has no `page`."""

    title: str
    effective: int
    page: Page | None


@cache
def _stems(text: str) -> frozenset[str]:
    words = set(re.findall(r"[^\W_]+", plain(text).casefold())) - _EMPTY_WORDS
    return frozenset(re.sub(r"(?<=...)(ations?|ing|ed|ies|es|s|e|y)$", "", word)[:6] for word in words)


class Handbook:
    """It is written when it is first opened, as a pure function of the episode."""

    def __init__(
        self, api: Api, scene: Scene, today: int, salt: int, speech: Callable[[str], Speech]
    ) -> None:
        self._api, self._scene, self._today, self._salt, self._speech = api, scene, today, salt, speech

    @cached_property
    def entries(self) -> dict[str, Entry]:
        draw = Draw(self._salt, "handbook")
        ruling = [*self._scene.program.pages, *self._others(draw)]
        entries = [Entry(pages.title(page), page.effective, page) for page in ruling]
        entries += [Entry(title, -draw.integer(30, 900), None) for title in draw.sample([*pages.GENERAL], 2)]
        numbers = draw.sample(range(100, 1000), len(entries))
        return dict(sorted(zip((f"HB-{number}" for number in numbers), entries, strict=True)))

    def _others(self, draw: Draw) -> Iterator[Page]:
        """Rules for verbs that cannot serve the request."""
        used = self._scene.verbs
        for verb in self._scene.domain.requestable:
            idle = all(verb is not each and not verb.changes & each.changes for each in used)
            if verb.prohibitions and idle and draw.chance(0.5):
                yield Page(verb, -draw.integer(10, 300), Ban.any(draw, verb, self._scene.level.exceptions))

    def search(self, query: str) -> Result:
        name, words = query.strip("`\"' ").casefold(), _stems.__wrapped__(query)
        if name in map(str.casefold, self._api.catalog):
            found = [key for key, entry in self.entries.items() if self._tool(entry).casefold() == name]
        else:
            shared = {key: len(words & self._words(entry)) for key, entry in self.entries.items()}
            found = sorted((key for key in shared if shared[key] or not words), key=lambda key: -shared[key])
        return {"pages": [self._heading(key, self.entries[key]) for key in found]}

    def find(self, page_id: str) -> tuple[str, Entry]:
        if (key := page_id.upper()) not in self.entries:
            raise Refusal("not_found", f"There is no page {echo(page_id)}. Take an id from a search.")
        return key, self.entries[key]

    def read(self, key: str, entry: Entry) -> Result:
        return self._heading(key, entry) | {"text": self.text(key, entry)[0]}

    def text(self, key: str, entry: Entry) -> tuple[str, Speech]:
        speech = self._speech(key)
        return pages.text(speech, entry.effective, entry.page or entry.title, self._tool(entry)), speech

    def _tool(self, entry: Entry) -> str:
        return self._api.operations[entry.page.verb].operation if entry.page else ""

    def _words(self, entry: Entry) -> frozenset[str]:
        if not entry.page:
            return _stems(entry.title)
        verb = entry.page.verb
        texts = [self._tool(entry), verb.name, verb.does, verb.table.noun, pages.topic(entry.page)]
        return _stems(" ".join([*texts, *(wording.text for wording in verb.says)]))

    def _heading(self, key: str, entry: Entry) -> Result:
        governs = {"governs": self._tool(entry)} if entry.page else {}
        since = spoken_day(self._today + entry.effective)
        return {"page_id": key, "title": entry.title, **governs, "in_force_from": since}
