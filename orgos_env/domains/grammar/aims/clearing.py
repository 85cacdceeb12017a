"""A write that is barred as the records stand, with news that clears the way once it is entered."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.aims.aim import AimedClause, allows, forbid
from orgos_env.domains.grammar.condition import Misfit, Need, ready_for
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.drawing.story import Story
from orgos_env.domains.grammar.part import Pick
from orgos_env.domains.grammar.parts.description import Description
from orgos_env.domains.grammar.parts.occasions import has_story
from orgos_env.domains.grammar.parts.picks import ById, ByLabel
from orgos_env.domains.grammar.parts.rules import Ban
from orgos_env.domains.grammar.parts.writes import Act
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model import effects
from orgos_env.domains.model.condition import Condition, drawn
from orgos_env.domains.model.domain import Ask, Domain, Occasion, Prohibition, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.table import Facet, Table
from orgos_env.domains.model.wording import SUBJECT, WHY
from orgos_env.domains.model.words import Choice, Flag

_SPARED_SHARE = 0.4
# A setback may take a record out from under a rule, and nobody should use it for that.
_SETBACK = re.compile(
    r"(?i)(?<![a-z])(hold|pause|suspend|block|flag|dispute|lock|freeze|defer|escalate|fail)"
)


class Way(NamedTuple):
    """While the `bar` holds, a `ban` or else the tool stops a verb. The verb `first` lifts it on an `occasion`."""

    bar: Condition
    ban: Prohibition | None
    first: Verb
    values: Mapping[str, Any]
    occasion: Occasion
    ask: Ask


def _bars(verb: Verb) -> Iterator[tuple[Condition, Prohibition | None]]:
    for field, allowed in () if verb.ends else verb.only_if.items():
        if isinstance(field, Choice | Flag):
            yield Condition(field, "in", tuple(each for each in field.pool if each not in allowed)), None
    for ban in verb.prohibitions:
        for each in ban.layers[0]:
            if isinstance(each.field, Choice | Flag) and not each.other and (each.via or not each.given):
                yield each, ban


def _lifts(domain: Domain, bar: Condition) -> Iterator[tuple[Verb, Any]]:
    """Every call that would lift a bar, with the value that it gives."""
    for verb in domain.requestable:
        if not verb.creates and verb.table.fields.get(bar.field.name) is bar.field:
            fixed = [verb.sets[bar.field]] if bar.field in verb.sets else []
            values = bar.field.pool if bar.field.name in verb.takes else fixed
            yield from ((verb, value) for value in values if not bar.holds(value))


def _goes_forward(field: Field, first: Verb, value: Any, verb: Verb) -> bool:
    """Where both verbs set a field, neither undoes the other. A file lists stages in their order."""
    if field not in verb.changes:
        return True
    stages = [*first.only_if.get(field, ())[:1], value, verb.sets.get(field)]
    places = [field.pool.index(each) for each in stages if each in field.pool]
    return len(places) == 3 and places[0] < places[1] < places[2]


def _tells_of_it(ask: Ask) -> bool:
    return ask.wording.names == {SUBJECT} and f"{{{SUBJECT}}}" in ask.wording.text.rpartition(WHY)[0]


@cache
def _ways(domain: Domain, verb: Verb) -> list[Way]:
    ways = []
    for bar, ban in _bars(verb):
        for first, value in _lifts(domain, bar):
            field, values = bar.field, {name: value for name in first.takes if name == bar.field.name}
            plain = first.required.keys() <= values.keys() and first.table in domain.visible
            setback = first.ends or _SETBACK.search(first.name)
            if first is verb or setback or not plain or not _goes_forward(field, first, value, verb):
                continue
            for occasion in first.occasions:
                named = [each.value for each in occasion.when if each.given and each.test == "is"]
                if named == [*values.values()] and not occasion.fork:
                    asks = filter(_tells_of_it, occasion.staff)
                    ways += [Way(bar, ban, first, values, occasion, ask) for ask in asks]
    return ways


def _rule(scene: Scene, verb: Verb, subject: Subject, ban: Prohibition) -> bool:
    """Publish a ban, which at times spares the call. True if it stands for good, as the news is of another record."""
    if ban.layers[1:] and scene.draw.chance(_SPARED_SHARE):
        scene.use(Ban).publish(scene, verb, [subject], forbids=False, among=[ban])
        return False
    forbid(scene, verb, subject, [ban])
    if scene.blocked is None and scene.draw.chance(scene.level.blocked):
        scene.blocked = scene.step
    return scene.blocked == scene.step


def _naming(scene: Scene, table: Table, record_id: str) -> Pick:
    if not (label := table.label):
        return ById(table, record_id)
    named = Condition(label, "is", scene.record(table, record_id)[label.at])
    return ByLabel(table, record_id, Description(table, [named]))


class Cleared(AimedClause):
    """The request gives the reason for a first step, which is `about` a record. It is wanted only if it helps."""

    name = "a way to clear"

    act: Act
    way: Way
    about: Pick

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return verb not in scene.verbs and has_story(scene, verb) and bool(_ways(scene.domain, verb))

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        verb = cls.verb_for(scene)
        act, way = Act.asking_for(scene, verb), scene.draw.choice(_ways(scene.domain, verb))
        (subject,), first = act.subjects, way.first
        act.arguments.options = {}  # They might or might not be meant for the first step too.
        target: Any = scene.facet(subject, way.bar.facet.holder) if way.bar.via else subject.id
        if not scene.exists(target) or way.ask in scene.asks:
            raise Misfit
        if way.ban and _rule(scene, verb, subject, way.ban):
            target = scene.take(Need(first.table), way.bar.at(Facet(way.bar.field)))[0]
        scene.settle(subject, way.bar)
        story = Story(when=(*ready_for(first), *drawn(way.occasion.when, scene.draw)))
        story.stage(scene, [Subject(first.table, target, way.values)])
        record = scene.record(first.table, target)
        if sum(not effects.unmet(each, record) for each, _ in _lifts(scene.domain, way.bar)) != 1:
            raise Misfit
        scene.verbs, scene.asks = scene.verbs | {verb, first}, scene.asks | {way.ask}
        self = cls(act, way, _naming(scene, first.table, target))
        scene.require("step", self)
        return self

    def _helps(self, desk: Desk, subject: Subject, about: str) -> Calls[bool]:
        bar = self.way.bar
        if self.way.ban and (yield from allows(desk, self.act.verb, subject)):
            return False
        barred = (yield from desk.facet(subject, bar.facet.holder)) if bar.via else subject.id
        return barred == about and (yield from desk.test(subject, bar))

    def solve(self, desk: Desk) -> Calls[None]:
        act, way, cleared = self.act, self.way, None
        record_id = (yield from act.subject.solve(desk)) if act.subject else None
        subject = yield from act.arguments.solve(desk, act.verb.table, record_id)
        about = yield from self.about.solve(desk)
        if (yield from self._helps(desk, subject, about)) == desk.heeds(self):
            basis, desk.basis = desk.basis, ()  # It need not wait for what only the main write relies on.
            step = Subject(way.first.table, about, way.values)
            for name, value in way.values.items():
                desk.worked_out(way.first.takes[name], value)
            cleared = yield from desk.write(way.first, step, consults=True)
            desk.basis = basis
        desk.expect(subject, act.arguments.story.when, act.verb)
        yield from desk.write(act.verb, subject, consults=True, cleared=cleared)
