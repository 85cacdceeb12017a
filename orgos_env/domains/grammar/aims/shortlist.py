"""The best of a few records that the handbook allows."""

from collections.abc import Sequence
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.aims.aim import Aim, allows, forbid, given
from orgos_env.domains.grammar.condition import Misfit, Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick, Slot, Value
from orgos_env.domains.grammar.parts.picks import ById, ByLabel
from orgos_env.domains.grammar.parts.rules import Ban
from orgos_env.domains.grammar.parts.writes import Act
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.condition import Condition, Layer, matching
from orgos_env.domains.model.domain import Prohibition, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.phrases import is_adjective
from orgos_env.domains.model.quantities import Money
from orgos_env.domains.model.senses import PRICE, SETTLED, SHARES_OUT, TEAM
from orgos_env.domains.model.table import Link
from orgos_env.domains.model.wording import WHY
from orgos_env.domains.model.words import Choice

_RULED_OUT_SHARE = 0.7


def _price(link: Link) -> Field | None:
    """What the cheapest is judged by, if there can be no doubt."""
    amounts = [each for each in link.to.fields.values() if isinstance(each, Money)]
    return amounts[0] if len(amounts) == 1 and PRICE.search(amounts[0].says) else None


def _has_a_load(verb: Verb, link: Link) -> bool:
    return bool(SHARES_OUT.search(verb.name) and (link.to.owner or TEAM.search(link.to.noun)))


def _tests(condition: Condition, link: Link, price: Field | None) -> bool:
    """Whether a ban with it could rule out the best option, and leave another."""
    return any(
        each.given and each.via[:1] == (link,) and each.field is not price for each in condition.facets
    )


def _bans(verb: Verb, link: Link, price: Field | None = None) -> list[Prohibition]:
    return [ban for ban in verb.prohibitions if any(_tests(each, link, price) for each in ban.layers[0])]


class Alternatives(Aim):
    """An argument for which the requester would take any of several `options`."""

    within = (Act,)

    verb: Verb
    link: Link
    options: list[Pick]
    value: Any

    @classmethod
    def serves(cls, verb: Verb, link: Link) -> bool:
        raise NotImplementedError

    @classmethod
    def _may_fill(cls, scene: Scene, verb: Verb, field: Field) -> bool:
        if verb.creates or not isinstance(field, Link) or field.to in (verb.table, scene.domain.customers):
            return False
        return {field.to, verb.table}.issubset(scene.domain.visible) and cls.serves(verb, field)

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return verb not in scene.verbs and any(
            cls._may_fill(scene, verb, each) for each in verb.takes.values()
        )

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        verb, ask, name = slot.operation, slot.story.ask, slot.field.name
        if cls not in scene.wanted or not isinstance(verb, Verb):
            return False
        # A reason must show why several records would do, so it cannot speak of one.
        why = ask.wording.text.rpartition(WHY)[0] if ask else ""
        singled_out = (ask and name in ask.namings) or f"{{{name}}}" in why or SETTLED.search(why)
        return bool(ask or not verb.occasions) and not singled_out and cls._may_fill(scene, verb, slot.field)

    @classmethod
    def among(cls, scene: Scene, slot: Slot, count: int) -> Self:
        """With so many options, none of them the present one."""
        verb: Any = slot.operation
        link: Any = slot.field
        need, kind = slot.story.need_of(scene, link, 0, plain=True), ByLabel if link.to.label else ById
        options: list[Pick] = [scene.use(kind).draw(scene, need) for _ in range(count)]
        if scene.record(verb.table, str(slot.subjects[0].id))[link.at] in [each.value for each in options]:
            raise Misfit
        return cls(verb, link, options, options[0].value)

    def rule_out(self, scene: Scene, subject: Subject, ranked: Sequence[str], price: Field | None) -> None:
        """Let a ban stand against the first, and no other."""
        best, *rest = (given(subject, self.link, each) for each in ranked)
        layers = forbid(scene, self.verb, best, _bans(self.verb, self.link, price)).layers
        for call in rest:
            scene.settle(
                call, next(each for each in layers[0] if _tests(each, self.link, price)), holds=False
            )
        self.value = ranked[1]


class Fallback(Alternatives, Value):
    """The first of two options, or else the second."""

    name = "a second choice"

    @classmethod
    def serves(cls, verb: Verb, link: Link) -> bool:
        return bool(_bans(verb, link))

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        self, (subject,) = cls.among(scene, slot, 2), slot.subjects
        if scene.draw.chance(_RULED_OUT_SHARE):
            self.rule_out(scene, subject, [each.value for each in self.options], None)
        else:
            call = given(subject, self.link, self.value)
            scene.use(Ban).publish(scene, self.verb, [call], forbids=False, among=_bans(self.verb, self.link))
        return self

    def solve(self, desk: Desk, subject: Any = None) -> Calls[str]:
        first, second = self.options
        found: str = yield from first.solve(desk)
        if (yield from allows(desk, self.verb, given(subject, self.link, found))):
            return found
        return str((yield from second.solve(desk)))


class Shortlist(Alternatives, Value):
    """Of the options that the handbook allows, the one with the lowest `price`, or else the fewest records.

    Attributes:
        live: What is true of all the records that are counted, so that there is just one way to count.
    """

    name = "best of a few"

    price: Field | None = None
    live: Layer = ()

    @classmethod
    def serves(cls, verb: Verb, link: Link) -> bool:
        return bool(link.to.label and (_has_a_load(verb, link) or _price(link)))

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        self, (subject,) = cls.among(scene, slot, 3), slot.subjects
        if _has_a_load(self.verb, self.link):
            self._share_out(scene, scene.record(self.verb.table, str(subject.id)))
        else:
            self.price = _price(self.link)
        ranked = sorted((each.value for each in self.options), key=lambda each: self._drawn(scene, each))
        self.value = ranked[0]
        if _bans(self.verb, self.link, self.price):
            self.rule_out(scene, subject, ranked, self.price)
        return self

    def _share_out(self, scene: Scene, record: Sequence[Any]) -> None:
        """Give each option some records in the state that this one will be in."""
        verb, table = self.verb, self.verb.table
        choices = [each for each in table.columns if isinstance(each, Choice)]
        states = [*filter(verb.only_if.__contains__, choices), *filter(is_adjective, choices)][:1]
        self.live = tuple(Condition(each, "is", verb.sets.get(each, record[each.at])) for each in states)
        for load, option in enumerate(scene.draw.shuffled(self.options), 1):
            for _ in range(load):
                scene.take(Need(table), *self._load(option.value))
            for row in matching(scene.world.all(table.kind), self._load(option.value)):
                scene.hold(table, row, self.live)

    def _load(self, option: str) -> list[Condition]:
        return [Condition(self.link, "is", option)]

    def _drawn(self, scene: Scene, option: str) -> int:
        if self.price:
            return int(scene.record(self.link.to, option)[self.price.at])
        return len(matching(scene.world.all(self.verb.table.kind), self._load(option)))

    def _cost(self, desk: Desk, option: str) -> Calls[int]:
        if self.price:
            return int((yield from desk.value(self.link.to, option, self.price)))
        rows = yield from desk.rows(self.verb.table, self._load(option))
        for row in rows:
            desk.expect(Subject(self.verb.table, row, {}), self.live)
        return len(rows)

    def solve(self, desk: Desk, subject: Any = None) -> Calls[str]:
        costs, allowed = {}, list[str]()
        for option in self.options:
            found = yield from option.solve(desk)
            costs[found] = yield from self._cost(desk, found)
        ranked = sorted(costs, key=costs.__getitem__)
        for found in ranked:
            if allowed and costs[found] > costs[allowed[0]]:
                break
            if (yield from allows(desk, self.verb, given(subject, self.link, found))):
                allowed.append(found)
        return desk.only(allowed) if allowed else str(ranked[0])
