"""The rules of the handbook."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Condition, Misfit, ready_for
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Rule
from orgos_env.domains.grammar.parts.arguments import Arguments
from orgos_env.domains.grammar.parts.layers import caught, layer, split
from orgos_env.domains.grammar.program import Page, Subject
from orgos_env.domains.grammar.solving.desk import Blocked, Desk
from orgos_env.domains.grammar.solving.facts import Tested
from orgos_env.domains.model.domain import Facet, Link, Verb

_BOTH = (False, True)


def _known(scene: Scene, subject: Subject, facets: Sequence[Facet]) -> list[tuple[Facet, Any]]:
    return [(facet, value) for facet in facets if (value := scene.facet(subject, facet)) is not None]


class Ban(Rule):
    """It forbids a verb on some records. `apart` is set where its exceptions stand on a page of their own."""

    name = "handbook ban"
    task = "policy"
    guessable = True
    topic = "restrictions"

    verb: Verb
    layers: list[Condition]
    apart: bool = False

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return bool(verb.facets) and verb not in scene.verbs

    @classmethod
    def draw(cls, scene: Scene, verb: Verb, subjects: Sequence[Subject]) -> Self:
        """Where the handbook may govern any write, the obstacle has enough writes to forbid by itself."""
        left_to_obstacle = scene.level.blocked and scene.level.handbook
        forbids = len(subjects) == 1 and not left_to_obstacle and scene.draw.chance(0.5)
        return cls.publish(scene, verb, subjects, forbids)

    @classmethod
    def publish(cls, scene: Scene, verb: Verb, subjects: Sequence[Subject], forbids: bool) -> Self:
        ban, deciding = cls.around(scene, verb, subjects, forbids)
        scene.require("rule", *deciding)
        if forbids:
            scene.blocked = scene.step
        ban.apart = len(ban.layers) > 1 and scene.level.reaches("hard") and scene.draw.chance(0.5)
        page = scene.issue(verb, ban, lambda: cls.around(scene, verb, subjects, not forbids)[0])
        if ban.apart:
            effective = scene.draw.integer(page.effective, -1)
            scene.publish(Page(verb, effective, Exceptions(ban)))
        return ban

    @classmethod
    def around(
        cls, scene: Scene, verb: Verb, subjects: Sequence[Subject], forbids: bool
    ) -> tuple[Self, list[Condition]]:
        """A ban that splits several subjects, or has this verdict on one. With it come the layers that decide."""
        draw, most = scene.draw, 1 + scene.level.exceptions
        if len(subjects) > 1:
            layers = split(scene, subjects, verb.facets, draw.integer(1, most))
            return cls(verb, layers), layers
        known = _known(scene, subjects[0], draw.shuffled(verb.facets))
        depths = range(forbids, min(len(known), most) + 1, 2)
        holding = scene.among([depth for depth in depths for _ in range(1 + depth)])
        size = holding + (holding < most and (not holding or draw.chance(0.6)))
        layers = []
        for facet, value in known:
            depth = len(layers)
            if depth < size and (found := layer(scene, facet, value, depth < holding, depth)):
                layers.append(found)
        if len(layers) < max(holding, 1):
            raise Misfit
        return cls(verb, layers), layers[holding - 1 : holding] if holding else []

    def enforce(self, desk: Desk, subject: Subject, page: Page) -> Calls[bool]:
        if desk.unforeseen((yield from caught(desk, subject, self.layers)), _BOTH):
            desk.avoid(subject.id, "forbidden")
            via, field = self.layers[0].via, self.layers[0].field
            tested = (yield from desk.facet(subject, Facet(None, via))) if via else subject.id
            raise Blocked("forbidden", (page, Tested(tested, field)) if tested else (page,), subject.id)
        return False


class Exceptions(Rule):
    """The second page of a ban, with which its conditions are tested."""

    topic = "exceptions"

    ban: Ban


def is_banned(scene: Scene, verb: Verb) -> bool:
    return any(isinstance(rule, Ban) for rule in scene.program.rules(verb))


def _settled(verb: Verb) -> list[Link]:
    """The links of a verb's record whose targets are known before it is carried out."""
    if verb.creates:
        return [link for link in verb.table.links if link.name in verb.required]
    return [link for link in verb.table.links if link.name not in verb.takes]


def _firsts(scene: Scene, verb: Verb) -> list[tuple[Verb, Link | None]]:
    """Each verb that may come first, with the link to the record that it then works on."""
    firsts = [first for first in verb.after if first in scene.domain.requestable and first not in scene.verbs]
    firsts = [first for first in firsts if scene.hard_to_guess(FirstStep, first.takes.values(), ways=2)]
    own = [(first, None) for first in firsts if first.table is verb.table and not verb.creates]
    return [*own, *((first, link) for first in firsts for link in _settled(verb) if link.to is first.table)]


class FirstStep(Rule):
    """A rule that requires another write first. `checks` is set where the handbook may govern the first step too."""

    name = "required first step"
    task = "policy"
    order = 1
    topic = "steps"

    verb: Verb
    condition: Condition
    first: Verb
    link: Link | None
    arguments: Arguments
    checks: bool

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return bool(verb.facets) and verb not in scene.verbs and bool(_firsts(scene, verb))

    @classmethod
    def draw(cls, scene: Scene, verb: Verb, subjects: Sequence[Subject]) -> Rule:
        first, link = scene.draw.choice(_firsts(scene, verb))
        facets = [facet for facet in verb.facets if facet.field not in first.changes]
        ids: list[Any] = [scene.facet(each, Facet(None, link)) if link else each.id for each in subjects]
        if not all(map(scene.exists, ids)):
            raise Misfit
        for record_id in ids:
            if record_id not in scene.held:
                scene.hold(first.table, scene.record(first.table, record_id), ready_for(first))

        def rule(applies: bool) -> FirstStep:
            if len(subjects) > 1:
                (condition,) = split(scene, subjects, facets, 1)
            else:
                known = _known(scene, subjects[0], facets)
                drawn = (layer(scene, *each, applies, 0) for each in scene.draw.shuffled(known))
                condition = scene.among([*islice(filter(None, drawn), 1)])
            arguments = Arguments.draw(scene, first, ids, plain=True)
            if not arguments.complete() or arguments.picks():
                raise Misfit
            return cls(verb, condition, first, link, arguments, scene.level.handbook)

        self = rule(applies := scene.long_odds or scene.draw.chance(0.6))
        scene.verbs |= {first}
        if applies:
            scene.require("rule", self)
        if len(subjects) > 1 or not applies:
            scene.require("rule", self.condition)
        scene.issue(verb, self, lambda: rule(not applies or scene.draw.chance(0.5)))
        return self

    def enforce(self, desk: Desk, subject: Subject, page: Page) -> Calls[bool]:
        applies = not desk.heeds(self.condition) or (yield from desk.test(subject, self.condition))
        if not desk.heeds(self) or not desk.unforeseen(applies, _BOTH):
            return False
        basis, desk.basis = desk.basis, (page,)  # It need not wait for what only the main write relies on.
        target = (yield from desk.facet(subject, Facet(None, self.link))) if self.link else subject.id
        takes, stated = self.first.takes, (yield from self.arguments.solve(desk)).values
        values = {
            name: desk.unforeseen(value, takes[name].pool) if takes[name].graded else value
            for name, value in stated.items()
        }
        yield from desk.write(self.first, Subject(self.first.table, target, values), self.checks)
        desk.basis = (*basis, page)
        return True
