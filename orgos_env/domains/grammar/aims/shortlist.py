"""The best of a few records that the handbook allows."""

from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.aims.aim import Aim, allows, forbid
from orgos_env.domains.grammar.condition import Misfit, Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Pick, Slot, Value, pick
from orgos_env.domains.grammar.parts.writes import Act
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.condition import Condition, Layer, matching
from orgos_env.domains.model.domain import Prohibition, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.phrases import is_adjective
from orgos_env.domains.model.quantities import Money
from orgos_env.domains.model.senses import PRICE, SHARES_OUT
from orgos_env.domains.model.table import Link
from orgos_env.domains.model.wording import WHY
from orgos_env.domains.model.words import Choice


def _price(link: Link) -> Field | None:
    prices = (each for each in link.to.fields.values() if isinstance(each, Money))
    return next((each for each in prices if PRICE.search(each.says)), None)


def _is_a_choice(scene: Scene, verb: Verb, field: Field) -> bool:
    """Whether an argument is one for which a requester would take any of several records."""
    if verb.creates or not isinstance(field, Link) or field.to in (verb.table, scene.domain.customers):
        return False
    visible = {field.to, verb.table}.issubset(scene.domain.visible)
    return visible and bool(_price(field) or SHARES_OUT.search(verb.name))


def _tests(condition: Condition, link: Link, price: Field | None) -> bool:
    """Whether a ban with it could rule out the best option, and leave another."""
    return any(
        each.given and each.via[:1] == (link,) and each.field is not price for each in condition.facets
    )


def _bans(verb: Verb, link: Link, price: Field | None) -> list[Prohibition]:
    return [ban for ban in verb.prohibitions if any(_tests(each, link, price) for each in ban.layers[0])]


def _live(scene: Scene, verb: Verb, subject: Subject) -> Layer:
    """What makes a record count as a load. It is true of the subject after the write."""
    choices = [each for each in verb.table.columns if isinstance(each, Choice)]
    for field in [*filter(verb.only_if.__contains__, choices), *filter(is_adjective, choices)][:1]:
        present = [scene.record(verb.table, str(subject.id))[field.at]]
        values = {*verb.only_if.get(field, present), verb.sets.get(field)}
        return (Condition(field, "in", tuple(each for each in field.pool if each in values)),)
    return ()


class Shortlist(Aim, Value):
    """Of the `options` that the handbook allows, the one with the lowest `price`, or else the fewest `live` records."""

    name = "best of a few"
    within = (Act,)

    verb: Verb
    link: Link
    options: list[Pick]
    price: Field | None
    live: Layer
    value: Any = None

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return verb not in scene.verbs and any(
            _is_a_choice(scene, verb, each) for each in verb.takes.values()
        )

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        verb, ask, name = slot.operation, slot.story.ask, slot.field.name
        if cls not in scene.wanted or not isinstance(verb, Verb):
            return False
        # A reason that speaks of one record would not fit several.
        singled_out = ask and (name in ask.namings or f"{{{name}}}" in ask.wording.text.rpartition(WHY)[0])
        return not singled_out and _is_a_choice(scene, verb, slot.field)

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        verb: Any = slot.operation
        link: Any = slot.field
        need, (subject,) = slot.story.need_of(scene, link, 0, plain=True), slot.subjects
        options = [first := pick(scene, need)]
        options += [first.draw(scene, need) for _ in range(2)]
        if scene.record(verb.table, str(subject.id))[link.at] in [each.value for each in options]:
            raise Misfit
        by_load = SHARES_OUT.search(verb.name) and link.to.owner
        self = cls(verb, link, options, None if by_load else _price(link), ())
        if not self.price:
            self.live = _live(scene, verb, subject)
            for load, option in enumerate(scene.draw.shuffled(options), 1):
                for _ in range(load):
                    scene.take(Need(verb.table), Condition(link, "is", option.value))
        self.value, *others = sorted(
            (each.value for each in options), key=lambda each: self._drawn(scene, each)
        )
        if bans := _bans(verb, link, self.price):
            best, *rest = (
                subject._replace(values={**subject.values, link.name: each}) for each in (self.value, *others)
            )
            layers = forbid(scene, verb, best, bans).layers
            for call in rest:  # There must still be a choice to make.
                for condition in [each for each in layers[0] if _tests(each, link, self.price)][:1]:
                    scene.settle(call, condition, holds=False)
            self.value = others[0]
        return self

    def _load(self, option: str) -> list[Condition]:
        return [Condition(self.link, "is", option), *self.live]

    def _drawn(self, scene: Scene, option: str) -> int:
        if self.price:
            return int(scene.record(self.link.to, option)[self.price.at])
        return len(matching(scene.world.all(self.verb.table.kind), self._load(option)))

    def _costs(self, desk: Desk) -> Calls[dict[str, int]]:
        costs = {}
        for option in self.options:
            found = yield from option.solve(desk)
            if self.price:
                costs[found] = yield from desk.value(self.link.to, found, self.price)
            else:
                costs[found] = len((yield from desk.rows(self.verb.table, self._load(found))))
        return costs

    def solve(self, desk: Desk, subject: Any = None) -> Calls[str]:
        costs, allowed = (yield from self._costs(desk)), list[str]()
        ranked = sorted(costs, key=costs.__getitem__)
        for option in ranked:
            if allowed and costs[option] > costs[allowed[0]]:
                break
            call = subject._replace(values={**subject.values, self.link.name: option})
            if (yield from allows(desk, self.verb, call)):
                allowed.append(option)
        return desk.only(allowed) if allowed else ranked[0]
