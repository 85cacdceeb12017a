"""Which record: the ways to pick out one."""

from dataclasses import replace
from typing import Any, ClassVar, Self

from orgos_env.core import Calls
from orgos_env.core.names import NAMESAKE_ENDINGS
from orgos_env.domains.grammar.condition import Misfit, Need, ready_for
from orgos_env.domains.grammar.drawing.scene import Export, Scene
from orgos_env.domains.grammar.part import Pick, Term, pick
from orgos_env.domains.grammar.parts.description import Description, namings
from orgos_env.domains.grammar.program import WHICH, Secret, Subject
from orgos_env.domains.grammar.solving.desk import Desk, Skipped
from orgos_env.domains.model.condition import Condition, meets
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.table import Link, Naming, Table

EARLIER_TURN = -1
"""In a chat, the step of a record that the topic before was about."""


class ById(Pick):
    """A record by its id: "stay ST-4821"."""

    name = "by id"
    linking = False

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        # "Guest G-4821's stay" is for where there is no name to go by. From `medium` up, so is any id.
        shuns_ids = need.anchors or (scene.level.reaches("medium") and cls not in scene.wanted)
        by_name = shuns_ids and scene.in_mix([ByLabel]) and ByLabel.fits(scene, need)
        return not (need.naming or need.mine or by_name)

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        scene.mentions.append(need.table)
        return cls(need.table, scene.take(need)[0])

    def lose(self, scene: Scene) -> Pick:
        return ById(self.table, scene.world.new_id(self.table.kind, scene.draw))


class Described(Pick):
    """A pick that starts from the records that fit a description."""

    describes = True
    ranks: ClassVar[bool] = False

    description: Description

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        if need.mine and not (need.naming and need.table.customer):
            return False
        return (
            super().fits(scene, need) and need.table not in scene.mentions and bool(cls.namings(scene, need))
        )

    @classmethod
    def namings(cls, scene: Scene, need: Need) -> list[Naming]:
        return [each for each in namings(scene, need, need.table.called) if bool(each.rank) == cls.ranks]

    def revealed(self) -> tuple[Field, ...]:
        return tuple(each.field for each in self.description.drawn())

    def mentions(self) -> dict[str, Term]:
        return self.description.mentions()


class ByConditions(Described):
    """The one record that fits a description: "the parking charge on stay ST-4821"."""

    name = "by conditions"

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        description, members = Description.draw(scene, need, scene.wording(cls.namings(scene, need)), 1)
        description.surround(scene, need, members)
        return cls(need.table, members[0][0], description)

    def lose(self, scene: Scene) -> Pick | None:
        failed = scene.draw.choice(self.description.drawn())
        scene.adjust(self.table, scene.record(self.table, self.value), failed, False)
        return self

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[str]:
        return (yield from desk.one(self.table, (yield from self.description.solve(desk))))


class ByLabel(ByConditions):
    """A record by its name: "Ann Lee"."""

    name = "by label"
    linking = describes = False

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        label = None if need.naming or need.mine else need.table.label
        return need.table in scene.domain.visible and label is not None and label not in need.unsaid

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        table, record = need.table, scene.take(need)
        label: Any = table.label
        scene.mentions.append(table)
        description = Description(table, [Condition(label, "is", record[label.at])])
        scene.gather(need, description.conditions, record, 1)
        endings = NAMESAKE_ENDINGS.get(label.spec.type)
        if scene.level.near_misses and endings and scene.draw.chance(0.4):
            namesake = record[label.at] + scene.draw.choice(endings)
            scene.rivals[record[0]] = [scene.amend(table, scene.take(need), {label: namesake})[0]]
        return cls(table, record[0], description)

    def lose(self, scene: Scene) -> Pick | None:
        label: Any = self.table.label
        for namesake in scene.rivals.get(self.value, ()):  # It would pass for the one that is meant.
            scene.amend(self.table, scene.record(self.table, namesake), {label: scene.any(self.table, label)})
        return super().lose(scene)


class Extreme(Described):
    """The oldest or largest of several records."""

    name = "oldest or largest"
    ranks = True

    field: Field
    highest: bool

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        naming: Any = scene.wording(cls.namings(scene, need))
        field, highest = naming.rank
        description, members = Description.draw(scene, need, naming, scene.draw.integer(4, 5))
        members.sort(key=lambda record: record[field.at], reverse=highest)
        # The best few each fail one condition, so that no condition can be ignored.
        conditions = description.drawn()
        for record, failed in zip(members, conditions, strict=False):
            scene.adjust(need.table, record, failed, False)
        if len(members) < len(conditions) + 2:
            raise Misfit
        best = members[len(conditions)]
        scene.rivals[best[0]] = [record[0] for record in members if record is not best]
        description.shorten(scene)
        return cls(need.table, best[0], description, field, highest)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[str]:
        values = {}
        for record_id in (yield from self.description.records(desk)):
            values[record_id] = yield from desk.value(self.table, record_id, self.field)
        if not values:
            raise Misfit
        best = (max if self.highest else min)(values.values())
        return desk.only([record_id for record_id, value in values.items() if value == best])


def _sources(scene: Scene, table: Table) -> list[tuple[Table, Link]]:
    links = [(other, link) for other in scene.domain.visible for link in other.links]
    return [(other, link) for other, link in links if link.to is table and link.role]


class ThroughLink(Pick):
    """The record that another one links to: "the guest on stay ST-4821". That other goes by its id or its name."""

    name = "through a link"

    source: Pick
    link: Link

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        free = not (need.plain or need.direct or need.anchors or need.naming or need.mine)
        return free and need.depth > 0 and bool(_sources(scene, need.table))

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        table, link = scene.draw.choice(_sources(scene, need.table))
        source = pick(scene, Need(table, unsaid=(link,), existing=True, plain=True, anchors=True))
        scene.mentions.append(need.table)
        record = scene.record(need.table, scene.record(table, source.value)[link.at])
        if record[0] in scene.held and not meets(record, need.conditions):
            raise Misfit
        scene.hold(need.table, record, need.conditions)
        return cls(need.table, record[0], source, link)

    def lose(self, scene: Scene) -> Pick | None:
        source = self.source.lose(scene)
        return source and replace(self, source=source)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[str]:
        source = yield from self.source.solve(desk)
        return str((yield from desk.value(self.source.table, source, self.link)))


def _exports(scene: Scene, need: Need) -> list[Export]:
    fitting = [each for each in scene.exports if each.table is need.table]
    fitting = [each for each in fitting if not (each.made and need.existing)]
    fitting = [each for each in fitting if set(each.revealed).isdisjoint(need.unsaid)]
    return [each for each in fitting if meets(scene.later.get(each.table.kind, each.id), need.conditions)]


class Earlier(Pick):
    """The record that an earlier clause made or found."""

    name = "earlier step"
    task = "chain"
    follows = True

    step: int
    made: bool

    @classmethod
    def follows_on(cls, scene: Scene, verb: Verb) -> bool:
        return not (verb.halts or scene.customer)

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        tables = [field.to for field in verb.takes.values() if isinstance(field, Link)]
        if verb.table in tables and not verb.creates:
            tables = []
        needs = [Need(table) for table in tables if tables.count(table) == 1]
        if not verb.creates and not verb.halts:
            needs.append(
                Need(verb.table, 0, ready_for(verb), (*verb.changes,), existing=bool(verb.occasions))
            )
        return any(_exports(scene, need) for need in needs)

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        free = not (need.naming or need.fresh or scene.customer) and (need.anchors or not need.plain)
        return free and need.table not in scene.mentions and bool(_exports(scene, need))

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        return cls.of(scene, scene.draw.choice(_exports(scene, need)))

    @classmethod
    def of(cls, scene: Scene, export: Export) -> Self:
        scene.mentions.append(export.table)
        scene.use(cls)
        return cls(export.table, export.id, export.step, export.made)

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[str]:
        if self.step == EARLIER_TURN:
            return self.value
        if self.step in desk.results:
            return desk.results[self.step]
        # A record that was found, and then could not be changed, may or may not count as a dependency.
        if not self.made and desk.blocked and desk.blocked.reason != "not_found":
            raise Misfit
        raise Skipped
        yield


def _memorable(field: Field) -> bool:
    return not (isinstance(field, Link) or field.spec.type == "email")


class Which(Described):
    """A description that fits two or three records, so the requester must be asked which."""

    name = "asking which"
    task: ClassVar[str | None] = "clarify"
    guessable = True

    inner: ByConditions

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return not verb.creates or any(isinstance(field, Link) for field in verb.takes.values())

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        if (
            need.anchors or need.plain or need.table in scene.mentions
        ):  # What hangs on it might settle the matter.
            return False
        return ByLabel.fits(scene, need) or ByConditions.fits(scene, need._replace(depth=max(need.depth, 1)))

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        table, draw, need = need.table, scene.draw, need._replace(depth=max(need.depth, 1))
        kinds = [kind for kind in (ByLabel, ByConditions) if kind.fits(scene, need)]
        inner = (kind := kinds[0 if draw.chance(0.8) else -1]).draw(scene, need)
        # Its conditions only narrow the choice, which the requester's reply then settles.
        own = (*inner.description.anchors.values(), *inner.description.conditions)
        scene.pieces = tuple(each for each in scene.pieces if each.node not in own)
        twins = [scene.take(need, *inner.description.drawn()) for _ in range(draw.integer(1, 2))]
        inner.description.shorten(scene)
        record = scene.record(table, inner.value)
        if table.owner and kind is ByLabel:  # A twin's address is made anew, so this one would stand out.
            record = scene.amend(table, record, {table.owner: record[table.owner.at]})
        scene.rivals[record[0]] = [twin[0] for twin in twins]
        fields = [field for field in table.columns if _memorable(field) and field not in need.unsaid]
        telling = [field for field in fields if all(twin[field.at] != record[field.at] for twin in twins)]
        meaning: Condition | str = record[0]
        if telling and draw.chance(0.92):
            field = min(draw.shuffled(telling), key=lambda each: each.ranked and each.spec.type != "date")
            meaning = Condition(field, "is", record[field.at])
        self = cls(table, inner.value, inner.description, inner)
        scene.keep(Secret(WHICH, meaning, self))
        scene.require("reply", *((self, twin[0]) for twin in twins))
        return self

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[str]:
        ids = yield from self.description.records(desk)
        if len(ids) < 2:
            raise Misfit
        if mistaken := [each for each in ids if not desk.heeds((self, each))]:
            return mistaken[0]
        told, meant = (yield from desk.ask(WHICH)), []
        for each in ids:
            fits = isinstance(told, Condition) and (yield from desk.test(Subject(self.table, each, {}), told))
            if fits or each == told:
                meant.append(each)
            else:
                desk.avoid(each, "not_meant")
        if not meant or (meant != [self.value] and not desk.ignored):
            raise Misfit
        return desk.unforeseen(desk.only(meant), ids)
