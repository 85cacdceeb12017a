"""A rule that requires another write first."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from orgos_env.core import Calls
from orgos_env.domains.grammar.arguments import Arguments, Named
from orgos_env.domains.grammar.condition import Condition, Misfit
from orgos_env.domains.grammar.drawing.need import ready_for
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.layers import layer, split
from orgos_env.domains.grammar.part import Rule
from orgos_env.domains.grammar.program import Page, Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.conditions import described
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Facet, Link, Verb
from orgos_env.domains.model.english import owning

_BOTH = (False, True)


def _steps(scene: Scene, verb: Verb) -> list[tuple[Verb, Link | None]]:
    """Each verb that may come first, with the link to the record that it then works on."""
    if not verb.after:
        return []
    required = verb.takes.keys() - verb.optional
    links = [
        link
        for link in verb.table.links
        if (link.name in required if verb.creates else link.name not in verb.takes)
    ]
    steps = [step for step in verb.after if step in scene.domain.requestable and step not in scene.verbs]
    steps = [step for step in steps if scene.hard_to_guess(FirstStep, step.takes.values(), ways=2)]
    own: list[tuple[Verb, Link | None]] = [
        (step, None) for step in steps if step.table is verb.table and not verb.creates
    ]
    return own + [(step, link) for step in steps for link in links if link.to is step.table]


@dataclass(eq=False)
class FirstStep(Rule):
    """`checks` is set where the handbook may govern the first step too."""

    name = "required first step"
    weights = (0, 0, 0, 1.5, 2, 4)
    leads = "policy"
    order = 1
    field = None

    verb: Verb
    condition: Condition
    step: Verb
    link: Link | None
    arguments: Arguments
    checks: bool

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return bool(verb.facets) and verb not in scene.verbs and bool(_steps(scene, verb))

    @classmethod
    def draw(cls, scene: Scene, verb: Verb, subjects: Sequence[Subject]) -> Rule:
        step, link = scene.draw.choice(_steps(scene, verb))
        facets = [facet for facet in verb.facets if facet.field not in step.changes]
        ids: list[Any] = [scene.facet(each, Facet(None, link)) if link else each.id for each in subjects]
        if not all(map(scene.exists, ids)):
            raise Misfit
        for record_id in ids:
            if record_id not in scene.held:
                scene.held.add(
                    scene.conform(step.table, scene.record(step.table, record_id), ready_for(step))[0]
                )

        def rule(applies: bool) -> FirstStep:
            if len(subjects) > 1:
                (condition,) = split(scene, subjects, facets, 1)
            else:
                known = [
                    (each, value) for each in facets if (value := scene.facet(subjects[0], each)) is not None
                ]
                drawn = (layer(scene, *each, applies, 0) for each in scene.draw.shuffled(known))
                condition = scene.among([*islice(filter(None, drawn), 1)])
            arguments = Arguments.draw(scene, step, ids, plain=True)
            if not arguments.complete() or arguments.picks():
                raise Misfit
            return cls(verb, condition, step, link, arguments, scene.level.handbook)

        self = rule(applies := scene.long_odds or scene.draw.chance(0.6))
        scene.verbs |= {step}
        scene.weigh(
            "rule or its exception", *[self] * applies, *[self.condition] * (len(subjects) > 1 or not applies)
        )
        scene.issue(verb, "Steps to take first", self, lambda: rule(not applies or scene.draw.chance(0.5)))
        return self

    def paragraph(self, speech: Speech) -> str:
        noun = self.verb.table.noun
        records = described(speech, self.verb.table, [self.condition], many=False, exact=False)
        records = "new " * self.verb.creates + records
        step = self.arguments.words(
            speech, Named(f"the {owning(noun)} {self.link.says}" if self.link else f"the {noun}")
        )
        others = f"Other {self.verb.table.plural} need no such step."
        return (
            f"For any {records}, there is a step that must come first: {step}. Only then go ahead. {others}"
        )

    def enforce(self, desk: Desk, subject: Subject, page: Page) -> Calls[bool]:
        applies = not desk.heeds(self.condition) or (yield from desk.test(subject, self.condition))
        if not desk.heeds(self) or not desk.unforeseen(applies, _BOTH):
            return False
        basis, desk.basis = desk.basis, (page,)  # It need not wait for what only the main write relies on.
        target = (yield from desk.facet(subject, Facet(None, self.link))) if self.link else subject.id
        takes, stated = self.step.takes, (yield from self.arguments.solve(desk)).values
        values = {
            name: desk.unforeseen(value, takes[name].pool) if takes[name].graded else value
            for name, value in stated.items()
        }
        yield from desk.write(self.step, Subject(self.step.table, target, values), self.checks)
        desk.basis = (*basis, page)
        return True
