"""A value that the request leaves out, so the requester must be asked for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.arguments import argument_name
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import (
    Slot,
    Term,
    Value,
)
from orgos_env.domains.grammar.program import Secret, Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.stated import Stated
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Link, Verb
from orgos_env.domains.model.field import Field

_TYPE_NAMES = {
    "money": ("amount", "price", "cost"),
    "count": ("number", "quantity"),
    "date": ("date", "day", "when"),
}


def _names(field: Field, argument: str) -> list[str]:
    names = [field.name, field.says, field.title, argument, *_TYPE_NAMES.get(field.spec.type, ())]
    return [*names, field.to.noun, field.to.key] if isinstance(field, Link) else names


@dataclass(eq=False)
class Asked(Value):
    name = "asking back"
    weights = (0, 0, 0, 0.6, 0.7, 0.8)
    leads = "clarify"
    inline = False

    field: Field
    options: Sequence[Any]

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return any(scene.hard_to_guess(cls, [field]) for field in verb.droppable)

    @classmethod
    def fits(cls, scene: Scene, slot: Slot) -> bool:
        # Left out, an optional value or one with a table in the handbook would not be missing.
        ruled = any(
            page.verb is slot.operation and page.rule.field is slot.field for page in scene.program.pages
        )
        required = slot.field.name not in slot.operation.optional
        return slot.droppable and required and not ruled and scene.hard_to_guess(cls, [slot.field])

    @classmethod
    def draw(cls, scene: Scene, slot: Slot) -> Self:
        field, what = slot.field, argument_name(slot.operation, slot.field.name)
        term = Stated.draw(scene, slot._replace(plain=True))

        def reply(speech: Speech) -> str:
            frame = speech.pick(
                "The {} should be {}.",
                "Sorry, I left that out. For the {}, use {}.",
                "For the {}, put {}.",
                "Ah yes, the {}: {}.",
            )
            return frame.format(what, term.words(speech))

        scene.keep(Secret(field.key, _names(field, what), term, reply))
        self = cls(
            field,
            [record[0] for record in scene.world.all(field.to.kind)]
            if isinstance(field, Link)
            else field.pool,
        )
        self.value = term.value
        return self

    def words(self, speech: Speech, before: str = "", after: str = "") -> str:
        return ""

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[Any]:
        told: Term = yield from desk.ask(self.field.key)
        return desk.unforeseen((yield from told.solve(desk)), self.options)
