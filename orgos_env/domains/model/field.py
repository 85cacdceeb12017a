"""What every type of field does: draw a value, send it over the API, and say it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, ClassVar

from orgos_env.core import Draw
from orgos_env.core.english import is_plural
from orgos_env.domains.model.english import plain
from orgos_env.domains.model.style import Style
from orgos_env.domains.spec import FieldSpec, one_line

_TRIMMINGS = re.compile(r"^(?:the|an?) ")


@lru_cache(maxsize=1024)
def fold(text: str) -> str:
    """A phrase without what does not change its meaning: letter case, spacing, quotes, a leading article."""
    return _TRIMMINGS.sub("", " ".join(text.casefold().replace("_", " ").split()).strip("\"'“”‘’. "))  # noqa: RUF001


def phrases(of: Any) -> tuple[str, ...]:
    if not isinstance(of, list) or not isinstance(of[0], str):
        raise ValueError('`of` must be a list of phrases, such as ["open", "closed"].')
    if len(set(map(fold, of))) < len(of):
        raise ValueError("`of` has the same value twice.")
    return tuple(of)


class Field:
    """One typed value. A record holds it in a form of the type's own, such as cents or days from today.

    `today` is always the ordinal of the episode's date.

    Attributes:
        key: Its name in the API.
        says: Its name in a sentence, and `title` the same after "the".
        at: Its position in a record.
        item: The type of each value that it holds: itself, unless it holds several.
        members: If it is an object, the fields in it.
        listed: Whether lists show it.
        governor: The field whose value decides its range, and `pools` the values for each.
    """

    searchable: ClassVar[bool] = False
    filterable: ClassVar[bool] = False
    ranked: ClassVar[bool] = False
    graded: ClassVar[bool] = True
    encodes: bool = False
    annotation: Any = str
    empty: Any = None
    suffix = ""
    hint = ""
    additive = False
    members: Sequence["Field"] = ()

    def __init__(self, name: str, spec: FieldSpec, style: Style) -> None:
        self.name, self.spec, self.style = name, spec, style
        self.says = self.title = spec.says or self._name_in_words()
        self.key, self.at, self.listed = name, 0, False
        self.item = self
        self.governor: Field | None = None
        self.pools: Mapping[Any, Sequence[Any]] = {}

    def _name_in_words(self) -> str:
        return plain(self.name)

    @cached_property
    def be(self) -> str:
        return "are" if is_plural(self.title) else "is"

    @cached_property
    def pool(self) -> Sequence[Any]:
        """The values to draw from."""
        return phrases(self.spec.of)

    def draw(self, draw: Draw, governing: Any = None) -> Any:
        return draw.choice(self.pools.get(governing, self.pool))

    def stated(self, draw: Draw, governing: Any = None) -> Any:
        """A value that a person would ask for."""
        return self.draw(draw, governing)

    def written(self, value: Any) -> Any:
        """A value as a domain file gives it. Raises `ValueError` if it is not one of this type."""
        if not isinstance(value, str) or len(value) > 600:
            raise ValueError("Give a short text.")
        return one_line(value)

    def encode(self, value: Any, today: int) -> Any:
        return value

    def decode(self, sent: Any, today: int) -> Any:
        """A value as the API takes it. Raises `ValueError` with what is wrong."""
        return sent

    def leaves(self, value: Any) -> Iterator[tuple["Field", Any]]:
        """Each single value in it, with its own field."""
        yield self, value

    def speak(self, value: Any, today: int) -> str:
        return str(value)

    def meaning(self, value: Any) -> Any:
        """What two values share if they are the same to the grader."""
        return value
