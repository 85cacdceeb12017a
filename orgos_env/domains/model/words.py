"""The types of field that hold words."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, Literal

from orgos_env.core import Draw, names
from orgos_env.core.answers.words import gist
from orgos_env.core.result import suggest
from orgos_env.domains.model.english import plain
from orgos_env.domains.model.field import Field, fold, phrases
from orgos_env.domains.spec import one_line

_MOST_TITLES = 4096
_NOTES = (
    "Details confirmed by phone.",
    "Carried over from the old system, and checked since.",
    "Looked at in the last review. Nothing was out of order.",
    "The paperwork for this one is in the shared folder.",
    "A duplicate of this entry was merged in some time ago.",
    "There was a query about this last month, which has been answered.",
    "IMPORTANT: an earlier typing mistake in this entry has been corrected.",
    "Note to whoever handles this: the background is in last quarter's minutes.",
)


class Text(Field):
    searchable = True
    quoted = True

    def decode(self, sent: str, today: int) -> str:
        if not sent:
            raise ValueError("It cannot be empty.")
        if self.spec.type != "text" or sent in self.pool:
            return sent
        # A request speaks of "welders", and an API is often sent "welder".
        return next((str(each) for each in self.pool if each.casefold() == f"{sent.casefold()}s"), sent)

    def meaning(self, value: Any) -> Any:
        if not value:
            return value
        return fold(value) if self.spec.type == "email" else gist(value)


class Title(Text):
    @cached_property
    def pool(self) -> Sequence[str]:
        lists: Any = self.spec.of
        if not isinstance(lists, list) or isinstance(lists[0], str):
            raise ValueError('`of` must be a list of lists, such as [["Red", "Blue"], ["Loft", "Suite"]].')
        if prod(map(len, lists)) <= _MOST_TITLES:
            return tuple(dict.fromkeys(map(" ".join, product(*lists))))
        draw = Draw("titles", self.name)
        columns = [draw.choices(words, _MOST_TITLES) for words in lists]
        return tuple(dict.fromkeys(map(" ".join, zip(*columns, strict=True))))


class Name(Text):
    """A person, a company, a city or an address."""

    quoted = False

    @cached_property
    def pool(self) -> Sequence[str]:
        pools = {"person": names.people, "company": names.companies, "email": names.addresses}
        return pools[self.spec.type]() if self.spec.type in pools else names.CITIES


class Note(Field):
    graded = False
    empty = ""

    @cached_property
    def pool(self) -> Sequence[str]:
        notes = phrases(self.spec.of) if self.spec.of else _NOTES
        return (*notes, *[""] * (3 * len(notes)))

    def stated(self, draw: Draw, governing: Any = None) -> str:
        return draw.choice(phrases(self.spec.of)) if self.spec.of else "As requested"


class Choice(Field):
    filterable = True

    @cached_property
    def annotation(self) -> Any:
        return Literal[tuple(self.pool)]

    def written(self, value: Any) -> str:
        if (value := one_line(value) if isinstance(value, str) else value) not in self.pool:
            raise ValueError(f"{self.name} has no value {value!r:.80}. {suggest(str(value), self.pool)}")
        return str(value)

    def speak(self, value: str, today: int) -> str:
        return value.replace("_", " ")


class Flag(Field):
    filterable = True
    annotation = bool
    empty = False
    pool = (False, True)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.title = f'"{self.says}" flag'

    def _name_in_words(self) -> str:
        return plain(self.name).removeprefix("is ")

    def written(self, value: Any) -> bool:
        if not isinstance(value, bool):
            raise ValueError("Give true or false.")
        return value

    def speak(self, value: bool, today: int) -> str:
        return "yes" if value else "no"

    def describe(self, value: bool) -> str:
        """The value where the sentence does not name the field."""
        return (self.spec.words or (self.says, f"not {self.says}"))[not value]
