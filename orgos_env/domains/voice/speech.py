"""One text in the making, in one voice."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from orgos_env.core import Draw
from orgos_env.core.english import small
from orgos_env.domains.grammar.drawing.scene import Scene, one_of, weighted
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Count, Day, Number, Quantity, weekday
from orgos_env.domains.model.senses import CHANGE
from orgos_env.domains.model.several import Links, Several
from orgos_env.domains.model.wording import NO_PREPOSITION
from orgos_env.domains.model.words import Flag, Note, Text
from orgos_env.domains.voice.typos import mistyped

T = TypeVar("T")
Voice = Mapping[str, Sequence[str]]
"""The wordings of each thing that a requester says."""


@cache
def _file(name: str) -> Mapping[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def voice_of(customer: bool, tone: str = "plain", chat: bool = False) -> Voice:
    """A colleague's wordings, and over them those of a chat, of a customer, and of a mood."""
    voice = {
        **_file("colleague"),
        **(_file("chat") if chat else {}),
        **(_file("customer") if customer else {}),
    }
    return {**voice, **_file("tones")["customer" if customer else "colleague"][tone]}


def draw_tone(draw: Draw) -> str:
    return weighted(draw, [*_TONES], _TONES.__getitem__)


_TONES = {"plain": 10, "terse": 3, "chatty": 3, "annoyed": 2, "hasty": 2}
_NEEDS_A_DATE = re.compile(r"(\b(from|the|my|our|an?|their|that|of)|'s?) $")
_CODE = re.compile(r"(?=.*\d)[A-Z\d][\w-]*( [A-Z\d][\w-]*)*")  # As "52 Abbey Walk", it shows where it ends.
_SOON = {-1: "yesterday", 0: "today", 1: "tomorrow", 7: "a week from today", 14: "two weeks from today"}
_THIS_WEEK = range(2, 6)


class Speech:
    """
    Attributes:
        clauses: How many the turn has.
        terse: Whether they go without courtesies.
        has_asked: Whether an order has been given yet.
        recalls: Whether the present clause speaks of an earlier one's record.
        before, after: The sentences around the present clause's main one.
        postscripts: Sentences for the end of the message.
        said: How each value was put, which is the audit's proof that the agent was told it.
    """

    def __init__(self, scene: Scene, today: int, draw: Draw, tone: str = "plain", chat: bool = False) -> None:
        self.scene, self.today, self.draw, self.tone = scene, today, draw, tone
        self.voice = voice_of(bool(scene.customer), tone, chat)
        self.clauses, self.terse, self.has_asked, self.recalls = 1, False, False, False
        self.before: list[str] = []
        self.after: list[str] = []
        self.postscripts: list[str] = []
        self.said: list[tuple[Field, Any, str]] = []

    def one_of(self, options: Sequence[T]) -> T:
        return one_of(self.draw, options, self.scene.transfer)

    def say(self, key: str, *words: str) -> str:
        """One of the voice's wordings, filled in."""
        return self.one_of(self.voice[key]).format(*words)

    def small(self, text: str) -> str:
        """A sentence, fit for the middle of another. A name at its start stays as it is."""
        names = (words for field, _, words in self.said if field.searchable or field.filterable)
        is_id = re.match(r"[A-Z\d]+-\d", text)
        return text if is_id or any(text.startswith(name) for name in names) else small(text)

    def typed(self, text: str) -> str:
        """A message as it is sent."""
        return mistyped(text, (words for *_, words in self.said), self.draw) if self.tone == "hasty" else text

    def opening(self, greeting: str, text: str) -> str:
        """A message, after a greeting that may be empty."""
        return f"{greeting} {self.small(text) if greeting.endswith((',', ':')) else text}".lstrip()

    def value(self, field: Field, value: Any, before: str = "", after: str = "", quote: bool = True) -> str:
        """A value as a person would put it, given the text on either side."""
        words = field.speak(value, self.today)
        if isinstance(field, Day):
            near = f"this coming {weekday(self.today + value)}" if value in _THIS_WEEK else _SOON.get(value)
            may_be_near = near and before and not (_NEEDS_A_DATE.search(before) or self.scene.level.plain)
            words = near if near and may_be_near and (not value or self.draw.chance(0.6)) else words
            self.said.append((field, value, words))
            return NO_PREPOSITION + words if words == near else words
        if isinstance(field, Flag):
            named = not before or field.says.lower() in f"{before} {after}".lower()
            return words if named and not field.spec.words else field.describe(value)
        if isinstance(field, Count | Number) and field.signed and value > 0 and CHANGE.search(field.name):
            words = f"+{words}"
        item = field.item
        unit = item.spec.unit if isinstance(item, Quantity) else None
        if unit and after.lstrip(" -").startswith(unit[:-1] or "%"):
            words = re.sub(r"(?<=\d)[^\d]+$", "", words)
        for each in value if isinstance(field, Several) else [value]:
            shown = item.figure(each) if isinstance(item, Count | Number) else item.speak(each, self.today)
            self.said.append((item, each, shown))
        if isinstance(field, Links) and value and not before.endswith(f"{field.says} "):
            return f"{field.item.to.plural if value[1:] else field.item.to.noun} {words}"
        exact = isinstance(field, Note) or (isinstance(field, Text) and field.quoted)
        needs_quotes = exact and (quote or words.count(" ") > 3) and not _CODE.fullmatch(words)
        return f'"{words}"' if needs_quotes else words
