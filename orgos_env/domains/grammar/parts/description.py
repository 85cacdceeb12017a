"""Records described by the values of their fields, and by links to records that are picked in turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Need, behind
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick, Term, pick
from orgos_env.domains.grammar.parts.stated import Stated
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.condition import Condition, matching
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.table import PAGE, Link, Naming, Table
from orgos_env.domains.model.words import Flag
from orgos_env.engine.data.world import Record

_MOST_NESTED = 2


def namings(scene: Scene, need: Need, phrases: Sequence[Naming], several: bool = False) -> list[Naming]:
    """The wording's own, or else those of a table's phrases that the clause has room for."""
    if need.naming:
        return [need.naming]
    level = scene.level
    most = max(level.conditions, 1) + bool(level.links)
    may_link = need.depth or (several and not level.links)

    def fits(naming: Naming) -> bool:
        fields = [facet.start for facet in naming.facets.values()] + [*(naming.rank or ())[:1]]
        links = any(isinstance(each, Link) for each in fields)
        return (
            len(naming.facets) <= most and bool(may_link or not links) and set(need.unsaid).isdisjoint(fields)
        )

    return [*filter(fits, phrases)]


@dataclass(eq=False)
class Description:
    table: Table
    conditions: list[Condition]
    naming: Naming | None = None
    anchors: dict[Link, Pick] = field(default_factory=dict)

    @classmethod
    def draw(cls, scene: Scene, need: Need, naming: Naming, size: int) -> tuple[Self, list[Record]]:
        """Describe exactly `size` records."""
        table, self = need.table, cls(need.table, [], naming)
        scene.mentions.append(table)
        record = scene.take(need)
        for link, inner in _anchoring(need, naming):
            self.anchors[link] = pick(scene, inner)
            record = scene.amend(table, record, {link: self.anchors[link].value})
        fields = [each.field for each in naming.facets.values() if not isinstance(each.start, Link)]
        self.conditions = [_condition(scene, need, each, record) for each in dict.fromkeys(fields)]
        record = scene.hold(table, record, (*need.conditions, *self.conditions))
        telling = [each for each in self.conditions if each.field not in need.enforced]
        scene.require("condition", *telling, *self.anchors.values())
        return self, scene.gather(need, self.drawn(), record, size)

    def drawn(self) -> list[Condition]:
        """All its conditions, with the links' targets as they were drawn."""
        return [
            Condition(link, "is", anchor.value) for link, anchor in self.anchors.items()
        ] + self.conditions

    def mentions(self) -> dict[str, Term]:
        """What each placeholder of its naming stands for."""
        terms: dict[str, Term] = {}
        for name, facet in self.naming.facets.items() if self.naming else ():
            if isinstance(start := facet.start, Link):
                anchor = self.anchors[start]
                terms[name] = anchor.mentions()[name] if facet.via else anchor
            else:
                value = next(each.value for each in self.conditions if each.field is start)
                terms[name] = Stated(start.item, value)
        return terms

    def surround(self, scene: Scene, need: Need, members: list[Record]) -> None:
        """For each condition, plant a record that fails that one alone."""
        table, conditions = self.table, self.drawn()
        # A rule or an exception could rule one of them out as well.
        copies = 1 + (len(members) > 1 and any(kind.guessable for kind in scene.leads))
        if (len(conditions) > 1 or (need.conditions and len(members) > 1)) and scene.level.near_misses:
            rivals = []
            for failed in conditions * copies:
                rival = scene.take(need, *(each for each in conditions if each is not failed))
                rivals.append(scene.adjust(table, rival, failed, False)[0])
            scene.rivals |= {member[0]: rivals for member in members}
        self.shorten(scene)

    def narrowing(self) -> list[Condition]:
        """The conditions that a list tool can test, where the others are tested by reading the rows."""
        fields = (*self.table.filters, *self.table.searched)
        return [each for each in self.drawn() if each.test == "is" and each.field in fields]

    def shorten(self, scene: Scene) -> None:
        """Where the difficulty has no paging, make the list fit on a page."""
        if not scene.level.paging and (narrowing := self.narrowing()):
            rows = matching(scene.world.all(self.table.kind), narrowing)
            if len(rows) > PAGE:
                spare = scene.draw.shuffled(row for row in rows if row[0] not in scene.held)
                for row in spare[: len(rows) - PAGE + scene.draw.integer(0, 2)]:
                    scene.adjust(self.table, row, scene.draw.choice(narrowing), False)

    def records(self, desk: Desk) -> Calls[list[str]]:
        """The ids of all that fit it."""
        return (yield from desk.rows(self.table, (yield from self.solve(desk))))

    def solve(self, desk: Desk) -> Calls[list[Condition]]:
        linked = []
        for link, anchor in self.anchors.items():
            if desk.heeds(anchor):
                linked.append(Condition(link, "is", (yield from anchor.solve(desk))))
        return linked + [condition for condition in self.conditions if desk.heeds(condition)]


def _anchoring(need: Need, naming: Naming) -> Iterator[tuple[Link, Need]]:
    """The links that it goes by, with what is needed of the record behind each."""
    to_customer = (need.table.customer or ())[:1] if need.mine else ()
    starts = [facet.start for facet in naming.facets.values()]
    for link in dict.fromkeys(each for each in (*to_customer, *starts) if isinstance(each, Link)):
        names = {name for name, facet in naming.facets.items() if facet.field is link and not facet.via}
        inner = Need(link.to, max(min(need.depth, _MOST_NESTED) - 1, 0), existing=True, anchors=True)
        plain = bool(names) and (need.anchors or need.mine or not names.isdisjoint(naming.short))
        inner = inner._replace(
            plain=plain, naming=None if names else naming.behind(link), mine=link in to_customer
        )
        yield link, inner.wishing(behind(link, need.linked))


def _condition(scene: Scene, need: Need, field: Field, record: Record) -> Condition:
    """What a placeholder says of a field: the threshold that was drawn for it, or else its value."""
    value = record[field.at]
    for wish in need.conditions:
        if wish.field is field and (wish.test == "has" or (wish.options and field.ranked)):
            return wish.at(wish.facet)
    if isinstance(field, Several):
        return Condition(field, "has", scene.draw.choice(value or field.item.pool))
    # Without words for it, "not step-free" would have to stand before a noun.
    return Condition(field, "is", True if isinstance(field, Flag) and not field.spec.words else value)
