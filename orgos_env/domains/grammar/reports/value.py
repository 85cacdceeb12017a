"""Report a field of one record."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Condition, Misfit
from orgos_env.domains.grammar.drawing.need import Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause, Part, Pick, pick
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.solving.facts import Shown
from orgos_env.domains.grammar.values.reading import attribute
from orgos_env.domains.grammar.wording.conditions import predicate
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Link
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.words import Flag


@dataclass(eq=False)
class TellValue(Clause):
    name = "report a value"
    weights = (1, 3, 3, 2, 1.5, 1)
    leads = "answer"
    reports = True

    subject: Pick
    field: Field

    @classmethod
    def hosts(cls, kind: type[Part]) -> bool:
        return issubclass(kind, Pick)

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        earlier = [export.table for export in scene.exports if any(kind.follows for kind in scene.wanted)]
        table = scene.among(
            [table for table in earlier or scene.domain.visible if table in scene.domain.visible]
        )
        field = scene.among([field for field in table.fields.values() if field.graded])
        return cls(pick(scene, Need(table, scene.depth, unsaid=(field,), existing=True)), field)

    def words(self, speech: Speech) -> None:
        field = self.field
        if isinstance(field, Flag):
            name = self.subject.words(speech, after="...")
            state = predicate(speech, Condition(field, "is", True)).removeprefix("is ")
            speech.inquire(f"whether {name} is {state}", f"Is {name} {state}?")
            return
        phrase = attribute(field, self.subject.words(speech))
        phrase = f"the id of {phrase}" if isinstance(field, Link) else phrase
        word = "Who" if field.spec.type == "person" and "name" not in field.says else "What"
        speech.inquire(phrase, f"{word} {'is' if isinstance(field, Link) else field.be} {phrase}?")

    def solve(self, desk: Desk) -> Calls[None]:
        record_id = yield from self.subject.solve(desk)
        value = yield from desk.value(self.subject.table, record_id, self.field)
        if value == ():
            raise Misfit
        desk.rely(Shown(record_id, self.field))
        desk.report(self.field, value)
