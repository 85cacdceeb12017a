"""One write or another, by what a read shows."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.arguments import Arguments, Named
from orgos_env.domains.grammar.clauses.writing import choose_verb, consults
from orgos_env.domains.grammar.condition import Condition, Misfit, false_of, true_of
from orgos_env.domains.grammar.drawing.need import Need, ready_for
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause, Pick, pick
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.conditions import statement
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Facet, Verb
from orgos_env.domains.model.quantities import Quantity
from orgos_env.domains.model.several import Tags
from orgos_env.domains.model.words import Choice, Flag


@dataclass(eq=False)
class Branch(Clause):
    name = "if and else"
    weights = (0, 0, 1.2, 1.5, 1.5, 2)
    leads = "act"

    subject: Pick
    condition: Condition
    ways: list[tuple[Verb, Arguments]]
    consults: bool

    @classmethod
    def fits(cls, scene: Scene, reports: bool) -> bool:
        return super().fits(scene, reports) and (scene.step > 0 or not scene.followers)

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        draw, first = scene.draw, choose_verb(scene, on_records=True)
        table = first.table
        others = [verb for verb in scene.domain.requestable if verb.table is table and not verb.creates]
        second = scene.among([verb for verb in others if verb is not first or verb.takes])
        if not scene.level.handbook and (consults(scene, first) or consults(scene, second)):
            raise Misfit
        links = [link for link in table.links if scene.level.links and link.to in scene.domain.visible]
        facets = [
            Facet(None, field)
            for field in table.fields.values()
            if field not in (*first.only_if, *second.only_if, *first.changes, *second.changes)
        ]
        facets += [
            Facet(link, field) for link in links if draw.chance(0.4) for field in link.to.fields.values()
        ]
        facet = scene.among(
            [each for each in facets if isinstance(each.field, Choice | Flag | Quantity | Tags)]
        )
        # Either write would go through, so trying one tells nothing.
        need = Need(
            table, scene.level.links, ready_for(first) + ready_for(second), (facet.via or facet.field,)
        )
        subject = pick(scene, need._replace(existing=True))
        value = scene.facet(Subject(table, subject.value, {}), facet)
        condition = (true_of if draw.chance(0.5) else false_of)(draw, facet.field, value, facet.via)
        ways = [(verb, Arguments.draw(scene, verb, [subject.value], plain=True)) for verb in (first, second)]
        if not all(arguments.complete() for _, arguments in ways):
            raise Misfit
        scene.verbs |= {first, second}
        scene.weigh("condition", condition)
        return cls(subject, condition, ways, scene.level.handbook)

    def words(self, speech: Speech) -> None:
        name, short = self.subject.words(speech, after="..."), f"that {self.subject.table.noun}"
        if name != short and (
            self.condition.via or " " in name.removeprefix(self.subject.table.noun).strip()
        ):
            speech.preface(f"{speech.pick('Have a look at', 'Check', 'Take a look at', 'Review')} {name}.")
            name = short
        then, otherwise = (arguments.words(speech, Named(short)) for _, arguments in self.ways)
        speech.state(f"If {statement(speech, self.condition, name)}, {then}.")
        speech.add(f"{speech.pick('Otherwise,', 'If not,', 'In any other case,')} {otherwise}.")

    def solve(self, desk: Desk) -> Calls[None]:
        table, record_id = self.subject.table, (yield from self.subject.solve(desk))
        holds = yield from desk.test(Subject(table, record_id, {}), self.condition)
        verb, arguments = self.ways[holds != desk.heeds(self.condition)]
        yield from desk.write(verb, (yield from arguments.solve(desk, table, record_id)), self.consults)
