"""A request as data, with the handbook's pages and the requester's secrets that go with it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from orgos_env.domains.model.domain import Table, Verb


class Subject(NamedTuple):
    """What a call is about: a record, unless it creates one, and the values of its arguments."""

    table: Table | None
    id: str | None
    values: Mapping[str, Any]


@dataclass(eq=False)
class Page:
    """
    Attributes:
        effective: The day from which it is in force, counted from today.
        rule: What a reader makes of it.
        body: Its own paragraph, from a `Speech`.
    """

    verb: Verb
    topic: str
    effective: int
    rule: Any
    body: Callable[[Any], str]


@dataclass(eq=False)
class Secret:
    """What the requester left out, and tells when asked.

    Attributes:
        key: The `field` by which the reference asks for it.
        names: What else someone may call it.
        meaning: What a reader makes of the reply.
        reply: The reply, from a `Speech`.
    """

    key: str
    names: Sequence[str]
    meaning: Any
    reply: Callable[[Any], str]


class Weight(NamedTuple):
    """A piece of a clause that must matter: the clause has another result when it is ignored."""

    step: int
    node: object
    what: str


class Program(NamedTuple):
    """`no_result` holds the inputs of a lookup that gives nothing."""

    clauses: tuple[Any, ...] = ()
    pages: tuple[Page, ...] = ()
    secrets: tuple[Secret, ...] = ()
    no_result: tuple[Any, ...] = ()


PAGING = "paging"
HANDBOOK = "handbook"
"""Two things that a desk can ignore, besides the nodes of a program."""
