"""The types of field that hold several values."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from orgos_env.core import Draw
from orgos_env.core.english import listed, plural
from orgos_env.domains.model.english import plain
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Money, Quantity
from orgos_env.domains.model.table import Link

_SAMPLES = 128


class Several(Field):
    """Values, as a tuple."""

    empty = ()
    encodes = True

    @cached_property
    def in_order(self) -> bool:
        """Tags have none, and nor have the values that an answer gathers."""
        return self.spec.type == "list"

    @staticmethod
    def of(item: Field) -> "Several":
        """Several values of a field that holds one."""
        return Several(item.name, item.spec, item.style).holding(item)

    def holding(self, item: Field) -> "Several":
        self.item, self.hint, self.suffix = item, item.hint, item.suffix
        return self

    @cached_property
    def pool(self) -> Sequence[tuple[Any, ...]]:
        draw = Draw("samples", self.name)
        return [self.draw(draw) for _ in range(_SAMPLES)]

    def draw(self, draw: Draw, governing: Any = None) -> tuple[Any, ...]:
        size, pool = draw.integer(*self.spec.size or ()), self.item.pool
        return tuple(draw.sample(pool, size) if size <= len(pool) else draw.choices(pool, size))

    def stated(self, draw: Draw, governing: Any = None) -> tuple[Any, ...]:
        return self.draw(draw) or (self.item.draw(draw),)

    def written(self, value: Any) -> tuple[Any, ...]:
        return self.gather(list(map(self.item.written, value if isinstance(value, list) else [value])))

    def gather(self, values: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(values)

    def encode(self, value: Sequence[Any], today: int) -> list[Any]:
        return [self.item.encode(each, today) for each in value]

    def decode(self, sent: Sequence[Any], today: int) -> tuple[Any, ...]:
        return self.gather([self.item.decode(each, today) for each in sent])

    def leaves(self, value: Sequence[Any]) -> Iterator[tuple[Field, Any]]:
        for each in value:
            yield from self.item.leaves(each)

    def speak(self, value: Sequence[Any], today: int) -> str:
        words = [self.item.speak(each, today) for each in value]
        if isinstance(self.item, Quantity) and self.item.spec.unit and not isinstance(self.item, Money):
            words[:-1] = map(self.item.figure, value[:-1])
        elif any(re.search(r",| and ", word) for word in words) and not isinstance(self.item, Quantity):
            words = [f'"{word}"' for word in words]
        return listed(words)

    def meaning(self, value: Any) -> Any:
        return tuple(map(self.item.meaning, value))


class Compound(Field):
    """An object in a list, as a tuple of its members' values."""

    @cached_property
    def pool(self) -> Sequence[tuple[Any, ...]]:
        draw = Draw("entries", self.name)
        return [tuple(member.stated(draw) for member in self.members) for _ in range(_SAMPLES)]

    def written(self, value: Any) -> Any:
        raise ValueError("An object has no fixed values.")

    def _pairs(self, value: Sequence[Any]) -> Iterator[tuple[Field, Any]]:
        return zip(self.members, value, strict=True)

    def encode(self, value: Sequence[Any], today: int) -> dict[str, Any]:
        return {member.key: member.encode(each, today) for member, each in self._pairs(value)}

    def decode(self, sent: Mapping[str, Any], today: int) -> tuple[Any, ...]:
        return tuple(member.decode(sent[member.key], today) for member in self.members)

    def leaves(self, value: Sequence[Any]) -> Iterator[tuple[Field, Any]]:
        for member, each in self._pairs(value):
            yield from member.leaves(each)

    def speak(self, value: Sequence[Any], today: int) -> str:
        first, *rest = (f"{member.says} {member.speak(each, today)}" for member, each in self._pairs(value))
        return f"{first} ({', '.join(rest)})" if rest else first

    def meaning(self, value: Any) -> Any:
        return tuple(member.meaning(each) for member, each in self._pairs(value))


class Links(Several):
    """The ids of other records, in no order."""

    item: Link
    in_order = False

    def holding(self, item: Field) -> Several:
        super().holding(item).suffix = "ids"
        return self

    def _name_in_words(self) -> str:
        words = plain(self.name)
        return plural(words.removesuffix(" ids")) if words.endswith(" ids") else words

    def gather(self, values: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(sorted(set(values)))


class Tags(Several):
    """Choices in no order."""

    def draw(self, draw: Draw, governing: Any = None) -> tuple[Any, ...]:
        return self.gather(draw.sample(self.item.pool, draw.integer(0, min(3, len(self.item.pool) - 1) or 1)))

    def gather(self, values: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(each for each in self.item.pool if each in values)
