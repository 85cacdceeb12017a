"""One write."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.arguments import Arguments
from orgos_env.domains.grammar.clauses.writing import choose_verb, consults, govern, mention_handbook
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.need import Need, ready_for
from orgos_env.domains.grammar.drawing.scene import Export, Scene
from orgos_env.domains.grammar.part import Clause, Part, Pick, pick
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Verb


@dataclass(eq=False)
class Act(Clause):
    """`subject` is `None` for a verb that creates. `ruled` is set where a rule may forbid or add to it."""

    name = "single write"
    weights = (5, 6, 6, 5, 4, 4)
    leads = "act"

    verb: Verb
    subject: Pick | None
    arguments: Arguments
    consults: bool
    ruled: bool = False

    @classmethod
    def hosts(cls, kind: type[Part]) -> bool:
        return True

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        verb = choose_verb(scene)
        subject = None if verb.creates else pick(scene, Need(verb.table, scene.level.links, ready_for(verb)))
        record_id = subject.value if subject else None
        arguments = Arguments.draw(scene, verb, [record_id])
        if subject and not scene.exists(record_id) and verb.ends:
            raise Misfit  # Nobody asks for a record, and in the same breath to call it off.
        rules = govern(scene, verb, [arguments.drawn(verb.table, record_id)])
        # "The stay from step 2" has one meaning only if that step names no other stay.
        if (
            subject
            and scene.mentions.count(verb.table) == 1
            and scene.exists(record_id)
            and not subject.follows
        ):
            scene.exports += (Export(scene.step, verb.table, subject.value, False, subject.said()),)
        return cls(verb, subject, arguments, consults(scene, verb), bool(rules))

    def words(self, speech: Speech) -> None:
        speech.order(self.arguments.words(speech, self.subject))
        if self.ruled:
            mention_handbook(speech)

    def solve(self, desk: Desk) -> Calls[None]:
        record_id = (yield from self.subject.solve(desk)) if self.subject else None
        subject = yield from self.arguments.solve(desk, self.verb.table, record_id)
        desk.results[desk.step] = yield from desk.write(self.verb, subject, self.consults)
