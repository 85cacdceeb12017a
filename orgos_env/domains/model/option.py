"""An optional argument that says how a call is to be made, and is no part of a record or of a result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from orgos_env.domains.model.field import Field


@dataclass(frozen=True, eq=False)
class Option:
    """
    Attributes:
        default: What leaving it out means, or `None` if that is no value at all.
        does: Its description, if the file gives one.
        phrases: Ways to set it at the end of a request, with `{}` for the value. A flag's are for its other value.
        sentences: Ways to set it after the request.
    """

    field: Field
    default: Any
    does: str | None
    phrases: Sequence[str]
    sentences: Sequence[str]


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
