"""The rules of the handbook: those of the file's that an episode puts in force."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any, Self

from orgos_env.core import Calls, Draw
from orgos_env.domains.grammar.condition import Misfit, ready_for
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.drawing.story import Story
from orgos_env.domains.grammar.part import Rule
from orgos_env.domains.grammar.parts.arguments import Arguments
from orgos_env.domains.grammar.parts.groups import ByIds
from orgos_env.domains.grammar.parts.layers import caught, holds, is_caught, set_depth, spread
from orgos_env.domains.grammar.program import Page, Subject
from orgos_env.domains.grammar.solving.desk import Blocked, Desk
from orgos_env.domains.grammar.solving.facts import Tested
from orgos_env.domains.model.condition import Condition, Layer, drawn
from orgos_env.domains.model.domain import Prerequisite, Prohibition, Verb
from orgos_env.domains.model.table import Facet

_BOTH = (False, True)
_TRIES = 5


def _fixed(nodes: Iterable[object]) -> set[Facet]:
    return {each.facet for each in nodes if isinstance(each, Condition) and each.test == "is"}


def _prohibitions(scene: Scene, verb: Verb) -> Sequence[Prohibition]:
    """In a sweep, only those that can tell one record from another, in the calls that there is room for."""
    if "sweep" not in scene.parts:
        return verb.prohibitions
    may_read = scene.level.calls[1] >= 3 * scene.level.members[1]
    shared = _fixed(each.node for each in scene.pieces if each.step == scene.step)
    # Even before the sweep is described, what all of its occasions fix is known.
    occasions = [_fixed(each.when) for each in verb.occasions if each.sweep]
    if occasions and not scene.level.weights[ByIds.name]:
        shared |= set.intersection(*occasions)

    def tells(layer: Layer) -> bool:
        own = [facet for each in layer for facet in each.facets if not facet.given]
        if not shared.isdisjoint(own):  # To make a record fit the rule would take it out of the sweep.
            return False
        return bool(own) and (may_read or all(facet.field.listed and not facet.via for facet in own))

    telling = [(rule, len([*takewhile(tells, rule.layers)])) for rule in verb.prohibitions]
    return [rule._replace(layers=rule.layers[: max(size, rule.fewest)]) for rule, size in telling if size]


class Ban(Rule):
    """It forbids a verb on some records. `apart` is set where its exceptions stand on a page of their own."""

    name = "handbook ban"
    task = "policy"
    guessable = True
    topic = "restrictions"

    verb: Verb
    layers: list[Layer]
    why: str
    apart: bool = False

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return verb not in scene.verbs and bool(_prohibitions(scene, verb)) and not is_banned(scene, verb)

    @classmethod
    def any(cls, draw: Draw, verb: Verb, exceptions: int, among: Sequence[Prohibition] = ()) -> Self:
        """One of a verb's, with its thresholds drawn, and at most so many exceptions that it can do without."""
        layers, why, fewest = draw.choice(among or verb.prohibitions)
        size = max(1 + draw.integer(0, exceptions), 1 + draw.integer(0, exceptions), fewest)
        return cls(verb, [drawn(layer, draw) for layer in layers[:size]], why)

    @classmethod
    def draw(cls, scene: Scene, verb: Verb, subjects: Sequence[Subject]) -> Self:
        """Where the handbook may govern any write, the obstacle has enough writes to forbid by itself."""
        left_to_obstacle = scene.level.blocked and scene.level.handbook
        forbids = len(subjects) == 1 and not left_to_obstacle and scene.draw.chance(0.5)
        return cls.publish(scene, verb, subjects, forbids)

    @classmethod
    def publish(
        cls,
        scene: Scene,
        verb: Verb,
        subjects: Sequence[Subject],
        forbids: bool,
        among: Sequence[Prohibition] = (),
    ) -> Self:
        """One that splits several subjects, or has this verdict on one."""
        for _ in range(_TRIES):
            with suppress(Misfit):
                ban = cls.any(scene.draw, verb, scene.level.exceptions, among or _prohibitions(scene, verb))
                scene.require("rule", *ban._decide(scene, subjects, forbids))
                break
        else:
            raise Misfit
        if forbids:
            scene.blocked, scene.banned = scene.step, True
        may_part = cls is Ban and len(ban.layers) > 1 and scene.level.reaches("hard")
        ban.apart = may_part and scene.draw.chance(0.5)
        page = scene.issue(verb, ban, lambda: ban._rival(scene, subjects))
        if ban.apart:
            effective = scene.draw.integer(page.effective, -1)
            scene.publish(Page(verb, effective, Exceptions(ban)))
        return ban

    def _decide(self, scene: Scene, subjects: Sequence[Subject], forbids: bool) -> list[Layer]:
        """Change the records to suit, and return the layers that then decide."""
        if len(subjects) > 1:
            return spread(scene, subjects, self.layers)
        depths = range(forbids, len(self.layers) + 1, 2)
        depth = scene.among([depth for depth in depths for _ in range(1 + depth)])
        set_depth(scene, subjects[0], self.layers, depth)
        return self.layers[depth - 1 : depth] if depth else []

    def _rival(self, scene: Scene, subjects: Sequence[Subject]) -> "Ban | None":
        """Another edition, which has another verdict."""
        verdicts = [is_caught(scene, each, self.layers) for each in subjects]
        others = (self.any(scene.draw, self.verb, scene.level.exceptions) for _ in range(_TRIES))
        return next(
            (ban for ban in others if [is_caught(scene, each, ban.layers) for each in subjects] != verdicts),
            None,
        )

    def enforce(self, desk: Desk, subject: Subject, page: Page) -> Calls[bool]:
        if not desk.unforeseen((yield from caught(desk, subject, self.layers)), _BOTH):
            return False
        desk.avoid(subject.id, "forbidden")
        evidence: list[object] = [page]
        for facet in (facet for condition in self.layers[0] for facet in condition.facets):
            evidence += yield from desk.grounds(subject, facet, Tested)
        raise Blocked("forbidden", tuple(evidence), subject.id)


class Exceptions(Rule):
    """The second page of a ban, with which its conditions are tested."""

    topic = "exceptions"

    ban: Ban


class FurtherBan(Ban):
    """A second ban on a verb, on a page of its own. It tests other things than the first."""

    topic = "limitations"

    @classmethod
    def _open(cls, scene: Scene, verb: Verb) -> list[Prohibition]:
        tested = {each.facet for ban in bans_on(scene, verb) for each in ban.layers[0]}
        prohibitions = _prohibitions(scene, verb)
        return [rule for rule in prohibitions if tested.isdisjoint(each.facet for each in rule.layers[0])]

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return is_banned(scene, verb) and bool(cls._open(scene, verb))

    @classmethod
    def draw(cls, scene: Scene, verb: Verb, subjects: Sequence[Subject]) -> Self:
        return cls.publish(scene, verb, subjects, forbids=False, among=cls._open(scene, verb))


def bans_on(scene: Scene, verb: Verb) -> list[Ban]:
    """Those in force. An edition is published after the one that it rivals."""
    firsts: dict[str, Ban] = {}
    for rule in scene.program.rules(verb):
        if isinstance(rule, Ban):
            firsts.setdefault(rule.topic, rule)
    return [*firsts.values()]


def is_banned(scene: Scene, verb: Verb) -> bool:
    return bool(bans_on(scene, verb))


def _prerequisites(scene: Scene, verb: Verb) -> list[Prerequisite]:
    return [
        rule
        for rule in verb.prerequisites
        if rule.first in scene.domain.requestable
        and rule.first not in scene.verbs
        and scene.hard_to_guess(FirstStep, rule.first.takes.values(), ways=2)
    ]


class FirstStep(Rule):
    """A rule that requires another write first. `checks` is set where the handbook may govern the first step too."""

    name = "required first step"
    task = "policy"
    order = 1
    topic = "steps"

    verb: Verb
    when: Layer
    first: Verb
    link: Facet | None
    arguments: Arguments
    why: str
    checks: bool

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return verb not in scene.verbs and bool(_prerequisites(scene, verb))

    @classmethod
    def draw(cls, scene: Scene, verb: Verb, subjects: Sequence[Subject]) -> Rule:
        first, link, when, values, why = scene.draw.choice(_prerequisites(scene, verb))
        ids: list[Any] = [scene.facet(each, link) if link else each.id for each in subjects]
        if not all(map(scene.exists, ids)):
            raise Misfit
        for record_id in ids:
            for condition in ready_for(first):
                scene.settle(Subject(first.table, record_id, {}), condition)

        def edition() -> FirstStep:
            arguments = Arguments.draw(
                scene, first, ids, plain=True, story=Story(when=drawn(values, scene.draw))
            )
            if not arguments.complete() or arguments.picks():
                raise Misfit
            return cls(verb, drawn(when, scene.draw), first, link, arguments, why, scene.level.handbook)

        def rival() -> FirstStep | None:
            other = edition()
            return other if other._steps(scene, subjects) != self._steps(scene, subjects) else None

        self = edition()
        applies = not when or len(subjects) > 1 or scene.long_odds or scene.draw.chance(0.6)
        if when and len(subjects) > 1:
            spread(scene, subjects, [self.when])
        else:
            set_depth(scene, subjects[0], [self.when], applies)
        scene.verbs |= {first}
        scene.require("rule", *[self] * applies)
        # To take a step that has been taken changes nothing, so a test of just that can be ignored.
        if (len(subjects) > 1 or not applies) and any(each.field not in first.changes for each in when):
            scene.require("rule", self.when)
        scene.issue(verb, self, rival)
        return self

    def _steps(self, scene: Scene, subjects: Sequence[Subject]) -> list[object]:
        return [is_caught(scene, each, [self.when]) and self.arguments.values for each in subjects]

    def enforce(self, desk: Desk, subject: Subject, page: Page) -> Calls[bool]:
        applies = not desk.heeds(self.when) or (yield from holds(desk, subject, self.when))
        if not desk.heeds(self) or not desk.unforeseen(applies, _BOTH):
            return False
        basis, desk.basis = desk.basis, (page,)  # It need not wait for what only the main write relies on.
        target = (yield from desk.facet(subject, self.link)) if self.link else subject.id
        takes, stated = self.first.takes, (yield from self.arguments.solve(desk)).values
        values = {
            name: desk.unforeseen(value, takes[name].pool) if takes[name].graded else value
            for name, value in stated.items()
        }
        yield from desk.write(self.first, Subject(self.first.table, target, values), self.checks)
        desk.basis = (*basis, page)
        return True
