"""Records described by conditions on their fields, and by a link to a record that is picked in turn."""

from dataclasses import dataclass
from functools import cache
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Condition, Misfit, Need, matching, true_of
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick, pick
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.domain import PAGE, Link, Table
from orgos_env.domains.model.field import Field
from orgos_env.engine.data.world import Record

_TRIES = 4
_UNDESCRIBED = ("link", "email", "list")


@cache
def _narrowing(table: Table) -> frozenset[Field]:
    """The fields that a list tool can test, where the others are tested by reading the rows."""
    return frozenset([*table.filters, *table.searched])


@cache
def _describing(table: Table, hidden: bool) -> list[Field]:
    """The fields that a condition may test. With `hidden`, they include some that lists leave out."""
    fields = [each for each in table.fields.values() if each.listed or (hidden and each.graded)]
    return [each for each in fields if each is not table.label and each.spec.type not in _UNDESCRIBED]


@dataclass(eq=False)
class Description:
    table: Table
    conditions: list[Condition]
    link: Link | None = None
    anchor: Pick | None = None

    @classmethod
    def draw(cls, scene: Scene, need: Need, size: int, long: bool = False) -> tuple[Self, list[Record]]:
        """Describe exactly `size` records. For a `long` list, the tool's filters leave most of the work undone."""
        table, draw, level = need.table, scene.draw, scene.level
        scene.mention(table, described=True)
        record, self = scene.take(need), cls(table, [])
        links = [link for link in table.links if link.listed and link not in need.unsaid]
        may_link = links and not long and (need.depth or (size > 1 and not level.links))
        if may_link and (scene.roundabout or draw.chance(0.65)):
            link = self.link = draw.choice(links)
            self.anchor = pick(scene, Need(link.to, max(need.depth - 1, 0), existing=True, anchors=True))
            record = scene.amend(table, record, {link: self.anchor.value})
        most = max(level.conditions, 1)
        count = draw.integer(0, most - 1) if self.link else draw.integer(min(2, most), most)
        held = scene.held - {record[0]}
        ids = held.intersection(scene.world.ids(table.kind)) if held else ()
        others = [scene.world.get(table.kind, each) for each in ids]
        for _ in range(_TRIES):  # A record that something else relies on cannot be made to stop fitting.
            fields = self._fields(scene, need, long)[:count]
            self.conditions = [true_of(draw, field, record[field.at]) for field in fields]
            if not matching(others, self.drawn()):
                break
            count = min(count + 1, most)
        if not self.link and not self.conditions:
            raise Misfit
        scene.require("condition", *self.conditions, *([self] if self.link else []))
        return self, scene.gather(need, self.drawn(), record, size)

    def _fields(self, scene: Scene, need: Need, long: bool) -> list[Field]:
        table, hidden = self.table, self.link is not None and scene.draw.chance(0.3)
        fields = scene.draw.shuffled([each for each in _describing(table, hidden) if each not in need.unsaid])
        narrowing = [*filter(_narrowing(table).__contains__, fields)]
        if long:
            return [field for field in fields if field not in narrowing][:1] + narrowing[:1] or fields
        return fields if self.link else list(dict.fromkeys(narrowing[:1] + fields))

    def drawn(self) -> list[Condition]:
        """All its conditions, with the link's target as it was drawn."""
        linked = [Condition(self.link, "is", self.anchor.value)] if self.link and self.anchor else []
        return linked + self.conditions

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

    def shorten(self, scene: Scene) -> None:
        """Where the difficulty has no paging, make the list fit on a page."""
        table = self.table
        narrowing = [each for each in self.drawn() if each.test == "is" and each.field in _narrowing(table)]
        if narrowing and not scene.level.paging:
            rows = matching(scene.world.all(table.kind), narrowing)
            if len(rows) > PAGE:
                spare = scene.draw.shuffled(row for row in rows if row[0] not in scene.held)
                for row in spare[: len(rows) - PAGE + scene.draw.integer(0, 2)]:
                    scene.adjust(table, row, scene.draw.choice(narrowing), False)

    def solve(self, desk: Desk) -> Calls[list[Condition]]:
        conditions = [condition for condition in self.conditions if desk.heeds(condition)]
        if self.link and self.anchor and desk.heeds(self):
            conditions.insert(0, Condition(self.link, "is", (yield from self.anchor.solve(desk))))
        return conditions
