"""A difficulty is a named set of knobs, and a mix of the grammar's parts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, get_args

from orgos_env.domains.errors import unknown

Mix = Literal["direct", "easy", "medium", "hard", "expert", "master"]

# How often a part is drawn, against the others of its block. With a dash, only a task that needs it draws it.
_TABLE = """
part                    direct    easy  medium    hard  expert  master

single write                 5       6       6       5       5       5
if and else                  -       -     1.2     1.5     1.5     1.5
sweep                        -       -     1.2     1.5       4       6

report a value               1       3       3       2       3       3
report a new id              -       1       2       1       5       5
report a count               -     0.7       2       2       2       2
report a total               -       -       2     2.5     2.5     2.5
report ids                   -     0.5     1.5     1.5     1.5     1.5
report those left            -       -       -       -      14      24
report a lookup            0.1       2       2       1     0.5     0.5
combine lookups              -     0.5     1.5     0.7       -       -

by id                        1     0.6       1     0.7     0.7     0.7
by conditions                -       -       4       4       4       4
by label                     -       5     2.5       2       2       2
oldest or largest            -       -       1     1.5     0.5     0.5
through a link               -       -       1       1       -       -
earlier step                 -       -       1       3     1.5     1.5
asking which                 -       -       -    0.25    0.25    0.25
the customer                 1       1       1       1       1       1
own record by id             1       1       1       1       1       1

by ids                       1     0.2       -       -       -       -
all that match               -       1       3       2       3       3
all but an exception         -       -     0.6     0.6     0.6     0.6

stated value                 1       1       6       3       2     1.2
correction                   -       -     0.2       -       -       -
asking back                  -       -       -     0.6    0.05    0.05
handbook table               -       -       -     1.2     1.8       2
copied value                 -       -       2       2       2       2
worked-out value             -       -       -     3.5     3.5     3.5
lookup's result              -       -       3       3       -       -

handbook ban                 -       -       -       3       3       3
required first step          -       -       -     1.5       2       2
rules that interact          -       -       -       -       3      10

not found                    1       1       1       1       1       1
refused by the tool          3       3       3       3       3       3
forbidden                    -       6       6     1.5     1.5     1.5
someone else's               9       9       9       9       9       9
no result                    1       1       1       1       1       1
no tool for it               1       1       1       1       1       1

best of a few                -       -       -       -       8      12
a second choice              -       -       -       -       6       8
the most urgent              -       -       -       -       3       6
as near as allowed           -       -       -       -       3       4
up to a target               -       -       -       -       4       6
an id to check               -       -       -       -     1.5     1.5
"""
_MIXES: tuple[str, ...] = get_args(Mix)
_HEADER, *_ROWS = (line.rsplit(maxsplit=len(_MIXES)) for line in _TABLE.splitlines() if line)
PARTS = {row[0]: dict(zip(_HEADER, row, strict=True)) for row in _ROWS}


@dataclass(frozen=True, kw_only=True)
class Difficulty:
    """How requests are drawn. Start from a built-in one: `replace(DIFFICULTIES["hard"], faults=2)`.

    Attributes:
        mix: Whose mix of the grammar's parts to draw from. At `direct`, every task is a plain request.
        without: The names of parts never to draw.
        calls: The fewest and the most calls that the reference solution makes. Declining may take fewer.
        clauses: The fewest and the most things that a request asks for.
        aims: The fewest of them that state an outcome and not the calls, where the domain has the material.
        turns: The fewest and the most messages of the user's in a chat.
        links: The most links to follow to a record.
        conditions: The most conditions that describe a record.
        members: The fewest and the most records in a sweep, and `tallied` the same for a count or a total.
        reports: The share of requests of several clauses that also ask for an answer.
        rules: Where the handbook may govern any write, the share of verbs that it does.
        close_calls: Values lie right beside the thresholds that they are tested against.
        exceptions: How deep a rule's exceptions go, beyond a file's own `unless`. At 2, an exception has an exception.
        near_misses: Records that fail only one condition are planted.
        paging: Lists may run to several pages.
        handbook: The handbook may govern any write, and not only where the request says so.
        blocked: The share of requests of which a part cannot be done.
        customers: The share of requests that a customer makes, where the file has words for them.
        superseded: Pages have old and future editions.
        orders: The share of episodes in which a note gives an order.
        faults: How many calls fail once.
        scale: What the tables' sizes are multiplied by.
    """

    mix: Mix = "medium"
    without: frozenset[str] = frozenset()
    calls: tuple[int, int] = (4, 10)
    clauses: tuple[int, int] = (1, 2)
    links: int = 1
    conditions: int = 2
    members: tuple[int, int] = (3, 6)
    tallied: tuple[int, int] = (3, 6)
    reports: float = 0.4
    rules: float = 0.5
    close_calls: bool = False
    exceptions: int = 1
    near_misses: bool = True
    paging: bool = False
    handbook: bool = False
    blocked: float = 0.17
    customers: float = 0.3
    superseded: bool = False
    orders: float = 0.0
    faults: int = 0
    scale: float = 1.0
    turns: tuple[int, int] = (2, 4)
    aims: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "without", frozenset(self.without))
        if self.mix not in _MIXES:
            raise ValueError(f"Unknown mix {self.mix!r}. Choose from: {', '.join(_MIXES)}.")
        if strangers := sorted(self.without - PARTS.keys()):
            raise ValueError(f"without: {unknown('part', strangers[0], PARTS)}")
        for name in ("calls", "clauses", "turns", "members", "tallied"):
            object.__setattr__(self, name, ends := tuple(getattr(self, name)))
            if len(ends) != 2 or not 1 <= ends[0] <= ends[1] <= 200:
                raise ValueError(f"{name} must be the fewest and the most, from 1 to 200, not {ends!r}.")
        shares = dict.fromkeys(("reports", "rules", "blocked", "customers", "orders"), 1)
        for name, most in dict(
            shares, aims=4, links=3, conditions=4, exceptions=2, faults=9, scale=4
        ).items():
            if not 0 <= getattr(self, name) <= most:
                raise ValueError(f"{name} must be from 0 to {most}, not {getattr(self, name)!r}.")

    @cached_property
    def weights(self) -> Mapping[str, float]:
        """How often each part is drawn of its own accord, by its name."""
        cells = {name: "-" if name in self.without else row[self.mix] for name, row in PARTS.items()}
        return {name: 0 if cell == "-" else float(cell) for name, cell in cells.items()}

    @property
    def rung(self) -> int:
        return _MIXES.index(self.mix)

    def reaches(self, mix: Mix) -> bool:
        """Whether its mix is this one, or a harder one."""
        return self.rung >= _MIXES.index(mix)

    @property
    def plain(self) -> bool:
        return self.mix == "direct"

    @property
    def has_rules(self) -> bool:
        """Whether the handbook or the requester may have anything to say."""
        return self.handbook or not self.plain

    @property
    def step_limit(self) -> int:
        """The same for every request, so that it tells nothing about one."""
        return 2 * self.calls[1] + 6


_EASY = Difficulty(
    mix="easy",
    calls=(2, 5),
    turns=(1, 3),
    links=0,
    conditions=1,
    members=(2, 3),
    tallied=(2, 3),
    exceptions=0,
    near_misses=False,
)
_HARD = Difficulty(
    mix="hard", calls=(8, 20), clauses=(2, 3), turns=(3, 5), links=2, paging=True, handbook=True, blocked=0.15
)
_EXPERT = replace(
    _HARD,
    mix="expert",
    calls=(9, 35),
    clauses=(1, 2),
    aims=1,
    links=1,
    turns=(4, 6),
    members=(5, 8),
    reports=0,
    rules=0.8,
    customers=0,
    superseded=True,
    orders=0.6,
    faults=2,
)

DIFFICULTIES = {
    "direct": replace(_EASY, mix="direct", turns=(1, 1), customers=0),
    "easy": _EASY,
    "medium": Difficulty(),
    "hard": _HARD,
    "expert": _EXPERT,
    "master": replace(
        _EXPERT,
        mix="master",
        calls=(13, 60),
        turns=(5, 8),
        members=(8, 12),
        tallied=(6, 12),
        rules=1,
        close_calls=True,
        exceptions=2,
        scale=1.5,
    ),
}
