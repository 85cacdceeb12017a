"""A mistake in a domain file."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from orgos_env.core.result import echo, suggest

T = TypeVar("T")


class DomainError(ValueError):
    """A domain cannot be found or read. The message names the file, the key and what to change."""


def unknown(what: str, name: str, valid: Collection[str]) -> str:
    return f"There is no {what} {echo(name)}. {suggest(name, valid) if valid else 'There are none.'}"


def named(place: str, what: str, name: str, among: Mapping[str, T]) -> T:
    """What a name in the file refers to."""
    if name not in among:
        raise DomainError(f"{place}: {unknown(what, name, among)}")
    return among[name]
