"""A difficulty is only a named set of knobs."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

Mix = Literal["direct", "easy", "medium", "hard", "expert", "master"]


@dataclass(frozen=True, kw_only=True)
class Difficulty:
    """How requests are drawn. Start from a built-in one: `replace(DIFFICULTIES["hard"], faults=2)`.

    Attributes:
        mix: Whose mix of the grammar's parts to draw from. At `direct`, every task is a plain request.
        without: The names of parts never to draw.
        calls: The fewest and the most calls that the reference solution makes. Declining may take fewer.
        clauses: The fewest and the most things that a request asks for.
        links: The most links to follow to a record.
        conditions: The most conditions that describe a record.
        members: The fewest and the most records in a sweep, and `tallied` the same for a count or a total.
        reports: The share of requests of several clauses that also ask for an answer.
        rules: Where the handbook may govern any write, the share of verbs that it does.
        close_calls: Values lie right beside the thresholds that they are tested against.
        exceptions: How deep exceptions go. At 2, an exception has an exception.
        near_misses: Records that fail only one condition are planted.
        paging: Lists may run to several pages.
        handbook: The handbook may govern any write, and not only where the request says so.
        blocked: The share of requests of which a part cannot be done.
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
    superseded: bool = False
    orders: float = 0.0
    faults: int = 0
    scale: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "without", frozenset(self.without))
        if self.mix not in get_args(Mix):
            raise ValueError(f"Unknown mix {self.mix!r}. Choose from: {', '.join(get_args(Mix))}.")
        for name in ("calls", "clauses", "members", "tallied"):
            object.__setattr__(self, name, ends := tuple(getattr(self, name)))
            if len(ends) != 2 or not 1 <= ends[0] <= ends[1] <= 200:
                raise ValueError(f"{name} must be the fewest and the most, from 1 to 200, not {ends!r}.")
        limits = {
            "links": 3,
            "conditions": 4,
            "exceptions": 2,
            "reports": 1,
            "rules": 1,
            "blocked": 1,
            "orders": 1,
            "faults": 9,
            "scale": 4,
        }
        for name, most in limits.items():
            if not 0 <= getattr(self, name) <= most:
                raise ValueError(f"{name} must be from 0 to {most}, not {getattr(self, name)!r}.")

    @property
    def rung(self) -> int:
        return _MIXES.index(self.mix)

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


_MIXES: tuple[str, ...] = get_args(Mix)
_EASY = Difficulty(
    mix="easy",
    calls=(2, 5),
    clauses=(1, 2),
    links=0,
    conditions=1,
    members=(2, 3),
    tallied=(2, 3),
    exceptions=0,
    near_misses=False,
)
_HARD = Difficulty(
    mix="hard", calls=(8, 20), clauses=(2, 3), links=2, paging=True, handbook=True, blocked=0.15
)
_EXPERT = replace(
    _HARD, mix="expert", calls=(15, 35), clauses=(3, 5), links=3, superseded=True, orders=0.6, faults=2
)

DIFFICULTIES = {
    "direct": replace(_EASY, mix="direct", calls=(2, 4)),
    "easy": _EASY,
    "medium": Difficulty(),
    "hard": _HARD,
    "expert": _EXPERT,
    "master": replace(
        _EXPERT,
        mix="master",
        calls=(30, 70),
        clauses=(6, 8),
        conditions=3,
        members=(5, 11),
        tallied=(22, 44),
        faults=5,
        reports=1,
        rules=0.85,
        close_calls=True,
        exceptions=2,
        scale=2,
    ),
}
