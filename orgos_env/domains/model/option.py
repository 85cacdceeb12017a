"""An optional argument that says how a call is to be made, and is no part of a record or of a result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from orgos_env.domains.model.field import Field


class Wordings(NamedTuple):
    """Ways to set an option, with `{}` for any value but a flag's.

    Attributes:
        phrases: For the end of a request.
        sentences: For after it.
    """

    phrases: Sequence[str]
    sentences: Sequence[str]


@dataclass(frozen=True, eq=False)
class Option:
    """
    Attributes:
        default: What leaving it out means, or `None` if that is no value at all.
        does: Its description, if the file gives one.
        asks: A flag's are for its other value.
        affirms: For a flag's default, if the file has any.
    """

    field: Field
    default: Any
    does: str | None
    asks: Wordings
    affirms: Wordings | None = None

    def wordings(self, value: Any) -> Wordings:
        return self.affirms if self.affirms and value == self.default else self.asks


Options = Mapping[Option, Any]
"""The values that one call gives."""
NO_OPTIONS: Options = {}


def departures(options: Options) -> frozenset[tuple[Option, Any]]:
    """What two calls share if their options are the same to the grader: to give the default is to give nothing."""
    meanings = ((option, option.field.meaning(value)) for option, value in options.items())
    return frozenset(
        (option, meaning)
        for option, meaning in meanings
        if option.default is None or meaning != option.field.meaning(option.default)
    )
