"""What to do: the clauses that change something."""

from collections.abc import Sequence
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Hopeless, Misfit, ready_for
from orgos_env.domains.grammar.drawing.scene import Export, Scene
from orgos_env.domains.grammar.drawing.story import Story
from orgos_env.domains.grammar.part import Clause, Group, Part, Pick, Rule, group, pick
from orgos_env.domains.grammar.parts.arguments import Arguments
from orgos_env.domains.grammar.parts.occasions import draw_story, has_story
from orgos_env.domains.grammar.parts.picks import Earlier, Which
from orgos_env.domains.grammar.parts.rules import FirstStep, is_banned
from orgos_env.domains.grammar.parts.stated import Stated
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Blocked, Desk
from orgos_env.domains.model.condition import Condition
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.model.quantities import Day
from orgos_env.domains.model.senses import TAKES_WORK
from orgos_env.domains.model.table import Link
from orgos_env.domains.model.wording import SUBJECT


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
    def of(cls, scene: Scene, verb: Verb, subject: Any, story: Story, plain: bool = False) -> Self:
        self = cls(verb, subject, _arguments(scene, verb, subject, story, plain))
        # What the requester might have meant is as good a case as what was meant.
        twins = scene.rivals[subject.value] if isinstance(subject, Which) else ()
        story.stage(scene, [*self.subjects, *(self.subjects[0]._replace(id=twin) for twin in twins)])
        return self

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
    exports = personal = True

    subject: Pick | None

    @classmethod
    def hosts(cls, kind: type[Part]) -> bool:
        return True

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        self = cls.asking_for(scene, _choose_verb(scene))
        verb, subject = self.verb, self.subject
        if isinstance(subject, Earlier) and _cuts_short(scene, verb, subject):
            raise Misfit
        self.govern(scene)
        # "That stay" has one meaning only if the clause names no other stay.
        if subject and not subject.follows and scene.names_once(verb.table) and scene.exists(subject.value):
            revealed = (*subject.revealed(), *verb.changes)
            scene.exports += (Export(scene.step, verb.table, subject.value, False, revealed),)
        return self

    @classmethod
    def asking_for(cls, scene: Scene, verb: Verb, plain: bool = False) -> Self:
        story = draw_story(scene, verb)
        # No occasion arises for a record that is only now being made.
        need = story.need(scene, verb)._replace(existing=plain or bool(verb.occasions))
        has_links = any(isinstance(field, Link) for field in verb.takes.values())
        if Earlier in scene.wanted and not (has_links or Earlier.fits(scene, need)):
            raise Misfit  # Nothing else in the clause could be the earlier record.
        return cls.of(scene, verb, None if verb.creates else pick(scene, need), story, plain)

    def solve(self, desk: Desk) -> Calls[None]:
        record_id = (yield from self.subject.solve(desk)) if self.subject else None
        subject = yield from self.arguments.solve(desk, self.verb.table, record_id)
        desk.expect(subject, self.arguments.story.when, self.verb)
        desk.results[desk.step] = yield from desk.write(self.verb, subject, self.consults)


class Branch(Clause):
    """One write or another, by what a read shows. The first of the `ways` has the wording of both."""

    name = "if and else"
    task = "act"

    subject: Pick
    condition: Condition
    ways: list[tuple[Verb, Arguments]]
    consults: bool

    @classmethod
    def has_material(cls, scene: Scene) -> bool:
        verbs = scene.domain.requestable
        return super().has_material(scene) and any(has_story(scene, verb, forks=True) for verb in verbs)

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        first = _choose_verb(scene, forks=True)
        story = draw_story(scene, first, forks=True)
        fork: Any = story.occasion.fork
        condition, second = fork.test.drawn(scene.draw), fork.other
        unchecked = not scene.level.handbook and (_consults(scene, first) or _consults(scene, second))
        if unchecked or second not in scene.domain.verbs:
            raise Misfit
        need = story.need(scene, first)
        # Either write would go through, so trying tells nothing.
        need = need._replace(
            conditions=(*need.conditions, *ready_for(second)), unsaid=(condition.facet.start,)
        )
        subject = pick(scene, need._replace(existing=True))
        arguments = _arguments(scene, first, subject, story, plain=True)
        if condition.options:
            arguments.mentioned[fork.name] = Stated(condition.field, condition.value)
        call = Subject(first.table, subject.value, arguments.values)
        story.stage(scene, [call])
        scene.settle(call, condition, scene.draw.chance(0.5))
        scene.verbs |= {first, second}
        scene.require("condition", condition)
        ways = [(first, arguments), (second, Arguments(second, second.says[0], {}))]
        return cls(subject, condition, ways, scene.level.handbook)

    def solve(self, desk: Desk) -> Calls[None]:
        table, record_id = self.subject.table, (yield from self.subject.solve(desk))
        holds = yield from desk.test(Subject(table, record_id, {}), self.condition)
        verb, arguments = self.ways[holds != desk.heeds(self.condition)]
        subject = yield from arguments.solve(desk, table, record_id)
        desk.expect(subject, self.ways[0][1].story.when, verb)
        yield from desk.write(verb, subject, self.consults)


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
        return cls.over(scene, _choose_verb(scene, several=True))

    @classmethod
    def over(cls, scene: Scene, verb: Verb) -> Self:
        label = verb.table.label and verb.table.label.name
        if any(field.name == label or field.spec.type == "email" for field in verb.takes.values()):
            raise Misfit  # Nobody gives several records one name.
        story = draw_story(scene, verb, several=True)
        need = story.need(scene, verb)._replace(plain=bool(verb.occasions) and not story.ask)
        self = cls.of(scene, verb, group(scene, need), story)
        self.govern(scene)
        self.skips = is_banned(scene, verb) or scene.level.handbook
        return self

    def solve(self, desk: Desk) -> Calls[None]:
        yield from self.carry_out(desk, (yield from self.subject.solve(desk)))

    def carry_out(self, desk: Desk, ids: Sequence[str]) -> Calls[dict[str, Blocked]]:
        """Return what stood in the way of each record that was passed over."""
        arguments = yield from self.arguments.settled(desk)
        basis, left = desk.basis, {}
        for record_id in ids:
            desk.basis = basis  # No record waits for what only another relies on.
            subject = yield from arguments.solve(desk, self.verb.table, record_id)
            desk.expect(subject, self.arguments.story.when, self.verb)
            try:
                yield from desk.write(self.verb, subject, self.consults)
            except Blocked as blocked:
                if not desk.ignored and not (self.skips and blocked.reason == "forbidden"):
                    raise Misfit from None
                left[record_id] = blocked
        if not desk.ignored and (len(ids) < 2 or len(left) == len(ids)):
            raise Misfit
        return left


def _cuts_short(scene: Scene, verb: Verb, subject: Earlier) -> bool:
    """Whether it does now what an earlier clause has put off. To defer an invoice and pay it has two readings."""
    earlier = (each for each in scene.program.clauses if isinstance(each, Act) and each.subject)
    moved = (field for each in earlier if each.subjects[0].id == subject.value for field in each.verb.changes)
    return bool(TAKES_WORK.search(verb.name)) and any(isinstance(field, Day) for field in moved)


def _choose_verb(scene: Scene, several: bool = False, forks: bool = False) -> Verb:
    """A verb that suits what is wanted. One with rules is used again only where the handbook is always read."""
    ruled = () if scene.level.handbook else [page.verb for page in scene.program.pages]
    followers = () if scene.step else scene.followers
    verbs = scene.ranked(scene.domain.requestable)
    if scene.verbs and scene.draw.chance(0.85):
        verbs.sort(key=scene.verbs.__contains__)
    for verb in verbs:
        free = not (several and verb.creates) and verb not in ruled
        if free and has_story(scene, verb, several, forks) and _suits(scene, verb, followers):
            return verb
    raise Hopeless if scene.wanted or followers else Misfit


def _suits(scene: Scene, verb: Verb, followers: Sequence[type[Part]]) -> bool:
    followed = all(kind.follows_on(scene, verb) for kind in followers)
    return followed and all(kind.suits(scene, verb) for kind in scene.wanted)


def _arguments(
    scene: Scene, verb: Verb, subject: Pick | Group | None, story: Story, plain: bool
) -> Arguments:
    arguments = Arguments.draw(scene, verb, _ids(subject), plain, story=story)
    if subject and story.ask and SUBJECT in story.ask.namings:
        arguments.mentioned |= subject.mentions()
    return arguments


def _ids(subject: Pick | Group | None) -> Sequence[str | None]:
    return subject.value if isinstance(subject, Group) else [subject.value if subject else None]


def _consults(scene: Scene, verb: Verb) -> bool:
    return scene.level.handbook or bool(scene.program.rules(verb))
