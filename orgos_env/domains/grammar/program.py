"""A request as data, with the handbook's pages and the requester's secrets that go with it."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

from orgos_env.domains.model.domain import Verb
from orgos_env.domains.model.option import NO_OPTIONS, Options
from orgos_env.domains.model.table import Table

WHICH = "which"
"""The key of the secret that tells which record was meant."""


class Subject(NamedTuple):
    """What a call is about: a record, unless it creates one, and the values of its arguments."""

    table: Table | None
    id: str | None
    values: Mapping[str, Any]
    options: Options = NO_OPTIONS


@dataclass(eq=False)
class Page:
    """A rule as it is published. It is in force from the day `effective`, counted from today."""

    verb: Verb
    effective: int
    rule: Any

    @property
    def topic(self) -> str:
        """What the editions of a page share."""
        return str(self.rule.topic)


@dataclass(eq=False)
class Secret:
    """What the requester left out of a `part`, and tells when asked.

    Attributes:
        key: The `field` by which the reference asks for it.
        meaning: What a reader makes of the reply.
    """

    key: str
    meaning: Any
    part: Any


class Piece(NamedTuple):
    """A piece of a clause that must matter: the clause has another result when it is ignored."""

    step: int
    node: object
    what: str


class Turn(NamedTuple):
    """What the requester asks for in one message. It `refers_back` if a clause builds on an earlier one."""

    clauses: tuple[Any, ...] = ()
    refers_back: bool = False


class Program(NamedTuple):
    """
    Attributes:
        no_result: The inputs of a lookup that gives nothing.
        at_once: Whether the clauses are errands, whose calls can all be made in one message.
    """

    turns: tuple[Turn, ...] = (Turn(),)
    pages: tuple[Page, ...] = ()
    secrets: tuple[Secret, ...] = ()
    no_result: tuple[Any, ...] = ()
    at_once: bool = False

    @property
    def clauses(self) -> tuple[Any, ...]:
        """Those of every turn. A clause's position among them is its step."""
        return tuple(clause for turn in self.turns for clause in turn.clauses)

    def opens_turn(self, step: int) -> bool:
        """Whether a clause is the first of a later turn."""
        return step in accumulate(len(turn.clauses) for turn in self.turns[:-1])

    def rules(self, verb: object) -> list[Any]:
        return [page.rule for page in self.pages if page.verb is verb]

    def adding(self, clause: Any, refers_back: bool) -> "Program":
        *earlier, last = self.turns
        return self._replace(turns=(*earlier, Turn((*last.clauses, clause), last.refers_back or refers_back)))

    def replacing(self, old: Any, new: Any) -> "Program":
        def changed(turn: Turn) -> Turn:
            return turn._replace(clauses=tuple(new if each is old else each for each in turn.clauses))

        return self._replace(turns=tuple(map(changed, self.turns)))


PAGING = "paging"
HANDBOOK = "handbook"
"""Two things that a desk can ignore, besides the nodes of a program."""
