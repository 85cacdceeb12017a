"""Report what a lookup gives."""

from dataclasses import dataclass
from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.arguments import Arguments
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause, Part, Value
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.wording.speech import Speech
from orgos_env.domains.model.domain import Lookup
from orgos_env.domains.model.several import Several


def answerable(scene: Scene) -> list[Lookup]:
    return [lookup for lookup in scene.domain.lookups if lookup.gives.graded]


def question(lookup: Lookup, phrase: str) -> str:
    """A lookup's wording as a question, where it is a noun phrase."""
    be = "are" if isinstance(lookup.gives, Several) else "is"
    return f"What {be} {phrase}?" * phrase.startswith("the ")


@dataclass(eq=False)
class TellLookup(Clause):
    name = "report a lookup"
    weights = (0.1, 2, 2, 1, 0.7, 0.4)
    leads = "answer"
    reports = True

    lookup: Lookup
    arguments: Arguments

    @classmethod
    def has_material(cls, scene: Scene) -> bool:
        return bool(answerable(scene))

    @classmethod
    def hosts(cls, kind: type[Part]) -> bool:
        return issubclass(kind, Value) and kind.leads == "clarify"

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        lookup = scene.among(answerable(scene))
        return cls(lookup, Arguments.draw(scene, lookup))

    def words(self, speech: Speech) -> None:
        phrase = self.arguments.words(speech)
        speech.inquire(phrase, question(self.lookup, phrase))

    def solve(self, desk: Desk) -> Calls[None]:
        values = (yield from self.arguments.solve(desk)).values
        desk.report(self.lookup.gives, (yield from desk.look_up(self.lookup, values)))
