"""A rule that forbids a verb on some records, perhaps with an exception on a second page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Condition, Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.layers import caught, layer, split
from orgos_env.domains.grammar.part import Rule
from orgos_env.domains.grammar.program import Page, Subject
from orgos_env.domains.grammar.solving.desk import Blocked, Desk
from orgos_env.domains.grammar.solving.facts import Tested
from orgos_env.domains.grammar.wording.conditions import described, statement
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Facet, Verb

RESTRICTIONS = "Restrictions"
_BOTH = (False, True)


@dataclass(eq=False)
class Ban(Rule):
    """`apart` is set where its exceptions stand on a page of their own."""

    name = "handbook ban"
    weights = (0, 0, 0, 3, 3, 3)
    leads = "policy"
    guessable = True
    order = 0
    field = None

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
        scene.weigh("rule or its exception", *deciding)
        if forbids:
            scene.blocked = scene.step
        ban.apart = len(ban.layers) > 1 and scene.rung > 2 and scene.draw.chance(0.5)
        page = scene.issue(verb, RESTRICTIONS, ban, lambda: cls.around(scene, verb, subjects, not forbids)[0])
        if ban.apart:
            effective = scene.draw.integer(page.effective, -1)
            scene.publish(Page(verb, "Exceptions", effective, _Exceptions(), ban.exceptions))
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
        values = [(facet, scene.facet(subjects[0], facet)) for facet in draw.shuffled(verb.facets)]
        known = [(facet, value) for facet, value in values if value is not None]
        depths = range(forbids, min(len(known), most) + 1, 2)
        holding = scene.among([depth for depth in depths for _ in range(1 + depth)])
        size = holding + (holding < most and (not holding or draw.chance(0.6)))
        layers = []
        for facet, value in known:
            if len(layers) < size and (
                found := layer(scene, facet, value, len(layers) < holding, len(layers))
            ):
                layers.append(found)
        if len(layers) < max(holding, 1):
            raise Misfit
        return cls(verb, layers), layers[holding - 1 : holding] if holding else []

    def paragraph(self, speech: Speech) -> str:
        records = described(speech, self.verb.table, self.layers[:1], many=False, exact=False)
        records = "new " * self.verb.creates + records
        frame = speech.pick(
            "This is not allowed for any {}.",
            "Do not do this for any {}, whoever asks.",
            "It must not be done for any {}.",
        )
        return (
            frame.format(records)
            if self.apart
            else f"{frame.format(records)} {self.exceptions(speech)}".strip()
        )

    def exceptions(self, speech: Speech) -> str:
        what = f'the rule on the page "{RESTRICTIONS}"' if self.apart else "this restriction"
        frames = (
            f"By way of exception, {what} does not apply if {{}}.",
            "That exception is withdrawn if, in addition, {}, and the restriction then stands.",
        )
        subject = f"the {self.verb.table.noun}"
        return " ".join(
            frame.format(statement(speech, each, subject))
            for frame, each in zip(frames, self.layers[1:], strict=False)
        )

    def enforce(self, desk: Desk, subject: Subject, page: Page) -> Calls[None]:
        if desk.unforeseen((yield from caught(desk, subject, self.layers)), _BOTH):
            desk.avoid(subject.id, "forbidden by the handbook")
            via, field = self.layers[0].via, self.layers[0].field
            tested = (yield from desk.facet(subject, Facet(None, via))) if via else subject.id
            raise Blocked("forbidden", (page, Tested(tested, field)) if tested else (page,), subject.id)


class _Exceptions:
    """The second page. Its conditions are tested with the ban that they belong to."""

    order = 0
    field = None

    def enforce(self, desk: Desk, subject: Subject, page: Page) -> Calls[None]:
        return
        yield
