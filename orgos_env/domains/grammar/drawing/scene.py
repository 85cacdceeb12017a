"""A request in the making."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import prod
from typing import Any, NamedTuple, Self, TypeVar

from orgos_env.core import Draw
from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.stage import Staging
from orgos_env.domains.grammar.program import Page, Program, Secret, Weight
from orgos_env.domains.grammar.wording.variety import one_of
from orgos_env.domains.model.domain import PAGE, Domain, Link, Table, Verb
from orgos_env.domains.model.field import Field
from orgos_env.engine.data.world import World

T = TypeVar("T")
K = TypeVar("K", bound=type[Any])

LONG_ODDS = 20


class Export(NamedTuple):
    """A record that a clause found or made, which a later one can refer to. `said` are the fields that picked it."""

    step: int
    table: Table
    id: str
    made: bool
    said: tuple[Field, ...] = ()


class Scene(Staging):
    """A clause is drawn on a fork, which is dropped if the clause misfits.

    Attributes:
        step: The position of the clause being drawn.
        leads: The parts that it must be built around, and `wanted` those of them that it has not drawn yet.
        followers: The parts that a later clause must have, and that refer to an earlier one.
        roundabout: Whether the clause needs many calls, and so should go through links where it can.
        long_odds: Whether a guess at what only a page or the requester can tell must be one in `LONG_ODDS` or worse.
        aside: Whether what is being drawn is for a sentence that follows the main one.
        parts: The names of those that it has drawn, and `shapes` the same for each finished clause.
        mentions: The tables of the records that it names, and `described` those that it calls "that ...".
        verbs: The verbs in use, whose rules are settled.
        blocked: The position of the clause that cannot be done.
        rivals: For a record's id, those of its near misses.
    """

    def __init__(self, domain: Domain, level: Difficulty, world: World, draw: Draw, transfer: bool) -> None:
        super().__init__(world, draw, level.close_calls)
        self.domain, self.level, self.transfer, self.rung = domain, level, transfer, level.rung
        self.program = Program()
        self.weights: tuple[Weight, ...] = ()
        self.exports: tuple[Export, ...] = ()
        self.shapes: tuple[frozenset[str], ...] = ()
        self.verbs: frozenset[Verb] = frozenset()
        self.rivals: dict[str, list[str]] = {}
        self.blocked: int | None = None
        self.step = 0
        self.leads: tuple[Any, ...] = ()
        self.wanted: list[Any] = []
        self.followers: list[Any] = []
        self.roundabout = self.long_odds = self.aside = False
        self.parts: set[str] = set()
        self.mentions: list[Table] = []
        self.described: list[Table] = []

    def fork(self, step: int, wanted: Sequence[Any] = ()) -> Self:
        # Going through `__dict__` would slow down every later use of an attribute, in both scenes.
        twin = object.__new__(type(self))
        twin.world, twin.later, twin.held = self.world.fork(), self.later, set(self.held)
        twin.domain, twin.level, twin.draw = self.domain, self.level, self.draw
        twin.transfer, twin.rung, twin.close_calls = self.transfer, self.rung, self.close_calls
        twin.program, twin.weights, twin.exports = self.program, self.weights, self.exports
        twin.shapes, twin.verbs, twin.rivals = self.shapes, self.verbs, dict(self.rivals)
        twin.blocked, twin.followers = self.blocked, self.followers
        twin.roundabout, twin.long_odds, twin.aside = self.roundabout, self.long_odds, self.aside
        twin.step, twin.leads, twin.wanted = step, tuple(wanted), list(wanted)
        twin.parts, twin.mentions, twin.described = set(), [], []
        return twin

    def choose(self, kinds: Sequence[K], *context: Any) -> K:
        """A part that fits: one that is wanted, or else one of those in the mix."""
        for kind in self.wanted:
            if kind in kinds and kind.fits(self, *context):
                return self.use(kind)  # type: ignore[no-any-return]
        family: tuple[Any, ...] = tuple(kinds)
        left, weights = _mix(family, self.rung, self.level.without)
        while left:
            kind = weighted(self.draw, left, weights)
            if kind.fits(self, *context):
                return self.use(kind)  # type: ignore[no-any-return]
            at = left.index(kind)
            left, weights = left[:at] + left[at + 1 :], weights[:at] + weights[at + 1 :]
        raise Misfit

    def use(self, kind: K) -> K:
        self.parts.add(kind.name)
        if kind in self.wanted:
            self.wanted.remove(kind)
        return kind

    @property
    def depth(self) -> int:
        """How many links may lead to a record that is only reported on. With no write, it has room for more."""
        return self.level.links + (self.roundabout and self.level.links == 1)

    def hard_to_guess(self, kind: type, fields: Iterable[Field], ways: int = 1) -> bool:
        """Whether a part that turns on these values may lead, where nothing else makes the odds long."""
        alone = self.long_odds and self.leads == (kind,) and not self.level.handbook
        sizes = (PAGE**2 if isinstance(field, Link) else len(field.pool) for field in fields if field.graded)
        return not alone or ways * prod(sizes) >= LONG_ODDS

    def among(self, options: Sequence[T]) -> T:
        if not options:
            raise Misfit
        return self.draw.choice(options)

    def wording(self, options: Sequence[T]) -> T:
        return one_of(self.draw, options, self.transfer)

    def mention(self, table: Table, described: bool = False, aside: bool = False) -> None:
        """A record that is called "that stay" must be the clause's only stay, but for one named `aside`, after it."""
        if table in (self.mentions if described else () if aside or self.aside else self.described):
            raise Misfit
        self.described += [table] * described
        self.mentions.append(table)

    def weigh(self, what: str, *nodes: object) -> None:
        for node in nodes:
            self.weights += (Weight(self.step, node, what),)

    def keep(self, secret: Secret) -> None:
        if any(secret.key == other.key for other in self.program.secrets):
            raise Misfit
        self.program = self.program._replace(secrets=(*self.program.secrets, secret))

    def publish(self, *pages: Page) -> None:
        self.program = self.program._replace(pages=self.program.pages + pages)

    def issue(self, verb: Verb, topic: str, rule: Any, other: Callable[[], Any]) -> Page:
        """Publish a rule's page, and where the difficulty has them, editions that are not in force."""
        draw = self.draw
        self.publish(page := Page(verb, topic, -draw.integer(10, 300), rule, rule.paragraph))
        if self.level.superseded and draw.chance(0.6):
            days = [page.effective - draw.integer(40, 500), draw.integer(7, 90)]
            for effective in draw.choice([days[:1], days[:1], days[1:], days]):
                edition = other()
                self.publish(rival := Page(verb, topic, effective, edition, edition.paragraph))
                self.weigh("superseded page", rival)
        return page


@cache
def _mix(kinds: tuple[Any, ...], rung: int, without: frozenset[str]) -> tuple[list[Any], list[float]]:
    """Those of the parts that are drawn of their own accord, and their weights."""
    found = [kind for kind in kinds if kind.weights[rung] and kind.name not in without]
    return found, [kind.weights[rung] for kind in found]


def weighted(draw: Draw, options: Sequence[T], weights: Sequence[float]) -> T:
    point = draw.uniform(0, sum(weights))
    for at, weight in enumerate(weights):
        if (point := point - weight) < 0:
            return options[at]
    return options[-1]
