"""What to do: the clauses that change something."""

from collections.abc import Sequence
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import (
    Condition,
    Hopeless,
    Misfit,
    Need,
    false_of,
    ready_for,
    true_of,
)
from orgos_env.domains.grammar.drawing.scene import Export, Scene
from orgos_env.domains.grammar.part import Clause, Group, Part, Pick, Rule, group, pick
from orgos_env.domains.grammar.parts.arguments import Arguments
from orgos_env.domains.grammar.parts.rules import FirstStep, is_banned
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Blocked, Desk
from orgos_env.domains.model.domain import Facet, Verb
from orgos_env.domains.model.quantities import Quantity
from orgos_env.domains.model.several import Tags
from orgos_env.domains.model.words import Choice, Flag

_TESTABLE = (Choice, Flag, Quantity, Tags)


class Writing(Clause):
    """A verb on its `subject`. It `consults` the handbook first, and is `ruled` if a rule was drawn for it."""

    verb: Verb
    subject: Pick | Group | None
    arguments: Arguments
    consults: bool = False
    ruled: bool = False

    @property
    def subjects(self) -> list[Subject]:
        """Each call, as it was drawn."""
        return [
            Subject(self.verb.table, each, self.arguments.values, self.arguments.options)
            for each in _ids(self.subject)
        ]

    @classmethod
    def of(cls, scene: Scene, verb: Verb, subject: Any, plain: bool = False) -> Self:
        return cls(verb, subject, Arguments.draw(scene, verb, _ids(subject), plain))

    def govern(self, scene: Scene) -> None:
        """Draw its verb's rules, which are settled from then on."""
        verb, kinds = self.verb, [scene.use(kind) for kind in scene.wanted if kind in Rule.kinds]
        by_chance = not kinds and scene.level.handbook and scene.draw.chance(scene.level.rules)
        if by_chance and any(kind.fits(scene, verb) for kind in Rule.kinds):
            kinds = [scene.choose(Rule.kinds, verb)]
        for kind in kinds:
            kind.draw(scene, verb, self.subjects)
        scene.verbs |= {verb}
        if any(isinstance(rule, FirstStep) for rule in scene.program.rules(verb)):
            self.arguments.options = {}  # They might or might not be meant for the first step too.
        self.consults, self.ruled = _consults(scene, verb), bool(kinds)


class Act(Writing):
    """One write. It has no subject if it creates."""

    name = "single write"
    task = "act"
    exports = True

    subject: Pick | None

    @classmethod
    def hosts(cls, kind: type[Part]) -> bool:
        return True

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        verb = _choose_verb(scene)
        subject = None if verb.creates else pick(scene, Need(verb.table, scene.level.links, ready_for(verb)))
        self = cls.of(scene, verb, subject)
        if subject and not scene.exists(subject.value) and verb.ends:
            raise Misfit  # Nobody asks for a record, and in the same breath to call it off.
        self.govern(scene)
        # "The stay from step 2" has one meaning only if that step names no other stay.
        if subject and not subject.follows and scene.names_once(verb.table) and scene.exists(subject.value):
            scene.exports += (Export(scene.step, verb.table, subject.value, False, subject.revealed()),)
        return self

    def solve(self, desk: Desk) -> Calls[None]:
        record_id = (yield from self.subject.solve(desk)) if self.subject else None
        subject = yield from self.arguments.solve(desk, self.verb.table, record_id)
        desk.results[desk.step] = yield from desk.write(self.verb, subject, self.consults)


class Branch(Clause):
    """One write or another, by what a read shows."""

    name = "if and else"
    task = "act"

    subject: Pick
    condition: Condition
    ways: list[tuple[Verb, Arguments]]
    consults: bool

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        draw, first = scene.draw, _choose_verb(scene, on_records=True)
        table = first.table
        others = [verb for verb in scene.domain.requestable if verb.table is table and not verb.creates]
        second = scene.among([verb for verb in others if verb is not first or verb.takes])
        if not scene.level.handbook and (_consults(scene, first) or _consults(scene, second)):
            raise Misfit
        links = [link for link in table.links if scene.level.links and link.to in scene.domain.visible]
        touched = (*first.only_if, *second.only_if, *first.changes, *second.changes)
        facets = [Facet(None, field) for field in table.fields.values() if field not in touched]
        links = [link for link in links if draw.chance(0.4)]
        facets += [Facet(link, field) for link in links for field in link.to.fields.values()]
        facet = scene.among([each for each in facets if isinstance(each.field, _TESTABLE)])
        # Either write would go through, so trying tells nothing.
        ready, unsaid = ready_for(first) + ready_for(second), (facet.via or facet.field,)
        subject = pick(scene, Need(table, scene.level.links, ready, unsaid, existing=True))
        value = scene.facet(Subject(table, subject.value, {}), facet)
        condition = (true_of if draw.chance(0.5) else false_of)(draw, facet.field, value, facet.via)
        ways = [(verb, Arguments.draw(scene, verb, [subject.value], plain=True)) for verb in (first, second)]
        if not all(arguments.complete() for _, arguments in ways):
            raise Misfit
        scene.verbs |= {first, second}
        scene.require("condition", condition)
        return cls(subject, condition, ways, scene.level.handbook)

    def solve(self, desk: Desk) -> Calls[None]:
        table, record_id = self.subject.table, (yield from self.subject.solve(desk))
        holds = yield from desk.test(Subject(table, record_id, {}), self.condition)
        verb, arguments = self.ways[holds != desk.heeds(self.condition)]
        yield from desk.write(verb, (yield from arguments.solve(desk, table, record_id)), self.consults)


class Sweep(Writing):
    """The same write on several records. With `skips`, those that the handbook forbids are to be passed over."""

    name = "sweep"
    task = "sweep"
    sweeps = True

    subject: Group
    skips: bool = False

    @classmethod
    def hosts(cls, kind: type[Part]) -> bool:
        return kind.task == "policy"

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        verb = _choose_verb(scene, on_records=True)
        label = verb.table.label and verb.table.label.name
        if any(field.name == label or field.spec.type == "email" for field in verb.takes.values()):
            raise Misfit  # Nobody gives several records one name.
        self = cls.of(scene, verb, group(scene, Need(verb.table, scene.level.links, ready_for(verb))))
        self.govern(scene)
        self.skips = is_banned(scene, verb) or scene.level.handbook
        return self

    def solve(self, desk: Desk) -> Calls[None]:
        ids, done = (yield from self.subject.solve(desk)), 0
        basis = desk.basis
        for record_id in ids:
            desk.basis = basis  # No record waits for what only another relies on.
            subject = yield from self.arguments.solve(desk, self.verb.table, record_id)
            try:
                yield from desk.write(self.verb, subject, self.consults)
                done += 1
            except Blocked as blocked:
                if not desk.ignored and not (self.skips and blocked.reason == "forbidden"):
                    raise Misfit from None
        if not desk.ignored and (len(ids) < 2 or not done):
            raise Misfit


def _choose_verb(scene: Scene, on_records: bool = False) -> Verb:
    """A verb that suits what is wanted. One with rules is used again only where the handbook is always read."""
    ruled = () if scene.level.handbook else [page.verb for page in scene.program.pages]
    followers = () if scene.step else scene.followers
    verbs = scene.draw.shuffled(scene.domain.requestable)
    if scene.verbs and scene.draw.chance(0.85):
        verbs.sort(key=scene.verbs.__contains__)
    for verb in verbs:
        if not (on_records and verb.creates) and verb not in ruled and _suits(scene, verb, followers):
            return verb
    raise Hopeless if scene.wanted or followers else Misfit


def _suits(scene: Scene, verb: Verb, followers: Sequence[type[Part]]) -> bool:
    followed = all(kind.follows_on(scene, verb) for kind in followers)
    return followed and all(kind.suits(scene, verb) for kind in scene.wanted)


def _ids(subject: Pick | Group | None) -> Sequence[str | None]:
    return subject.value if isinstance(subject, Group) else [subject.value if subject else None]


def _consults(scene: Scene, verb: Verb) -> bool:
    return scene.level.handbook or bool(scene.program.rules(verb))
