"""A request in the making."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from math import prod
from operator import attrgetter
from typing import Any, NamedTuple, Self, TypeVar

from orgos_env.core import Draw
from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.grammar.condition import Misfit, Need
from orgos_env.domains.grammar.drawing.staging import Staging
from orgos_env.domains.grammar.program import Page, Piece, Program, Secret
from orgos_env.domains.model.domain import Ask, Domain, Operation, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.table import PAGE, Link, Table
from orgos_env.domains.model.wording import Wording

T = TypeVar("T")
W = TypeVar("W", bound=Wording | Ask)
Op = TypeVar("Op", bound=Operation)
K = TypeVar("K", bound=type[Any])

LONG_ODDS = 20
_OBLIQUE_DRAWS = 6
_WIDER_ODDS, _WIDE = 3.0, 4  # Each argument, up to so many, multiplies the odds of an operation.


class Export(NamedTuple):
    """A record that a clause found or made, which a later one can refer to.

    `revealed` are the fields that pick it, or that the clause sets.
    """

    step: int
    table: Table
    id: str
    made: bool
    revealed: tuple[Field, ...] = ()


@dataclass(eq=False, repr=False, slots=True)
class Scene(Staging):
    """A clause is drawn on a fork, which is dropped if the clause misfits.

    Attributes:
        step: The position of the clause being drawn.
        leads: The parts that it must be built around, and `wanted` those of them that it has not drawn yet.
        followers: The parts of a later clause that is to refer to an earlier one.
        roundabout: Whether the clause needs many calls, and so should go through links where it can.
        oblique: Whether to favour the wordings that have few of their tool's own words.
        wide: Whether to favour calls with many arguments.
        long_odds: Whether a guess at what only a page or the requester can tell must be one in `LONG_ODDS` or worse.
        customer: The id of the one who is speaking, unless a colleague is.
        asks: The wordings in use, none of which comes twice.
        parts: The names of those that it has drawn, and `shapes` the same for each finished clause.
        mentions: The tables of the records that it names.
        verbs: The verbs in use, whose rules are settled.
        blocked: The position of the clause that cannot be done. `banned` is set if a rule is to be the reason.
        rivals: For a record's id, those of its near misses.
    """

    domain: Domain
    transfer: bool
    program: Program = field(default_factory=Program)
    pieces: tuple[Piece, ...] = ()
    exports: tuple[Export, ...] = ()
    shapes: tuple[frozenset[str], ...] = ()
    verbs: frozenset[Verb] = frozenset()
    rivals: dict[str, list[str]] = field(default_factory=dict)
    blocked: int | None = None
    banned: bool = False
    followers: Sequence[Any] = ()
    long_odds: bool = False
    roundabout: bool = False
    oblique: bool = False
    wide: bool = False
    customer: str | None = None
    asks: frozenset[Ask] = frozenset()
    step: int = 0
    leads: tuple[Any, ...] = ()
    # Each clause starts these afresh.
    parts: set[str] = field(init=False, default_factory=set)
    mentions: list[Table] = field(init=False, default_factory=list)

    def fork(self, step: int, leads: Sequence[Any] = ()) -> Self:
        twin = type(self)(*_settings(self))
        twin.world, twin.held, twin.rivals = self.world.fork(), set(self.held), dict(self.rivals)
        twin.step, twin.leads = step, tuple(leads)
        return twin

    def admit_customer(self) -> None:
        """Let one of the customers speak."""
        table: Any = self.domain.customers
        self.level, self.customer = _for_customers(self.level), self.take(Need(table))[0]

    @property
    def wanted(self) -> list[Any]:
        return [kind for kind in self.leads if kind.name not in self.parts]

    def choose(self, kinds: Sequence[K], *context: Any) -> K:
        """A part that fits: one that is wanted, or else one of those in the mix."""
        for kind in self.wanted:
            if kind in kinds and kind.fits(self, *context):
                return self.use(kind)  # type: ignore[no-any-return]
        left, weights = self.in_mix(kinds), self.level.weights
        while left:
            kind = weighted(self.draw, left, lambda kind: weights[kind.name])
            if kind.fits(self, *context):
                return self.use(kind)
            left.remove(kind)
        raise Misfit

    def in_mix(self, kinds: Iterable[K]) -> list[K]:
        """Those of the parts that are drawn of their own accord."""
        weights = self.level.weights
        return [kind for kind in kinds if weights[kind.name]]

    def use(self, kind: K) -> K:
        self.parts.add(kind.name)
        return kind

    @property
    def depth(self) -> int:
        """How many links may lead to a record that is only reported on. With no write, it has room for more."""
        return self.level.links + (self.roundabout and self.level.links == 1)

    def hard_to_guess(self, kind: type, values: Iterable[Field], ways: int = 1) -> bool:
        """Whether a part that turns on these values may lead, where nothing else makes the odds long."""
        alone = self.long_odds and self.leads == (kind,) and not self.level.handbook
        sizes = (PAGE**2 if isinstance(each, Link) else len(each.pool) for each in values if each.graded)
        return not alone or ways * prod(sizes) >= LONG_ODDS

    def among(self, options: Sequence[T]) -> T:
        if not options:
            raise Misfit
        return self.draw.choice(options)

    def ranked(self, operations: Sequence[Op]) -> list[Op]:
        """In a random order, in which the wide ones tend to come first if they are favoured."""

        def luck(operation: Operation) -> float:
            has_record = isinstance(operation, Verb) and not operation.creates
            width = len(operation.takes) + has_record + bool(operation.options)
            return float(self.draw.uniform() ** (_WIDER_ODDS ** -min(width, _WIDE)))

        return sorted(operations, key=luck, reverse=True) if self.wide else self.draw.shuffled(operations)

    def favoured(self, operations: Sequence[Op]) -> Op:
        return self.among(self.ranked(operations)[:1] if self.wide else operations)

    def wording(self, options: Sequence[T]) -> T:
        return one_of(self.draw, options, self.transfer)

    def wording_for(self, operation: Operation, options: Sequence[W]) -> W:
        def shared(each: Wording | Ask) -> int:
            return len(operation.own_words & (each.wording if isinstance(each, Ask) else each).stems)

        return min([self.wording(options) for _ in range(_OBLIQUE_DRAWS if self.oblique else 1)], key=shared)

    def names_once(self, table: Table | None) -> bool:
        """Whether the clause names just one of a table's records, so that "the stay" has one meaning."""
        return table is not None and self.mentions.count(table) == 1

    def require(self, what: str, *nodes: object) -> None:
        """Each of these must matter to the clause."""
        self.pieces += tuple(Piece(self.step, node, what) for node in nodes)

    def keep(self, secret: Secret) -> None:
        if any(secret.key == other.key for other in self.program.secrets):
            raise Misfit
        self.program = self.program._replace(secrets=(*self.program.secrets, secret))

    def publish(self, *pages: Page) -> None:
        self.program = self.program._replace(pages=self.program.pages + pages)

    def issue(self, verb: Verb, rule: Any, other: Callable[[], Any]) -> Page:
        """Publish a rule's page, and where the difficulty has them, any `other` editions that can be had."""
        draw = self.draw
        self.publish(page := Page(verb, -draw.integer(10, 300), rule))
        if self.level.superseded and draw.chance(0.6):
            days = [page.effective - draw.integer(40, 500), draw.integer(7, 90)]
            for effective in draw.choice([days[:1], days[:1], days[1:], days]):
                if edition := other():
                    self.publish(rival := Page(verb, effective, edition))
                    self.require("edition", rival)
        return page


# Several times quicker than `replace`.
_settings = attrgetter(*(each.name for each in fields(Scene) if each.init))


@cache
def _for_customers(level: Difficulty) -> Difficulty:
    """A customer cannot say where the handbook applies, so it may govern any write."""
    return replace(level, handbook=True, rules=level.rules * level.handbook)


def one_of(draw: Draw, options: Sequence[T], transfer: bool) -> T:
    """Of three or more wordings, the last is kept for the `transfer` split, which favours it."""
    if len(options) < 3:
        return draw.choice(options)
    return options[-1] if transfer and draw.chance(0.6) else draw.choice(options[:-1])


def weighted(draw: Draw, options: Sequence[T], weight: Callable[[T], float]) -> T:
    if not options:
        raise Misfit
    point = draw.uniform(0, sum(map(weight, options)))
    for option in options:
        if (point := point - weight(option)) < 0:
            return option
    return options[-1]
