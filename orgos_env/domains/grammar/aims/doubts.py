"""What the requester believes, and the records may not bear out."""

from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.aims.aim import Aim
from orgos_env.domains.grammar.condition import Misfit, Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.parts.layers import holds
from orgos_env.domains.grammar.parts.picks import ByConditions, ByLabel, Which
from orgos_env.domains.grammar.parts.writes import Act
from orgos_env.domains.grammar.program import WHICH, Secret, Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.domain import Verb

_MISTAKEN_SHARE = 0.7


class Quoted(Aim, Which):
    """A description with an id beside it. If they are of different records, the requester says which is meant."""

    name = "an id to check"
    task = None
    guessable = False
    within = (Act,)

    quoted: str
    mistaken: bool

    @property
    def open(self) -> bool:
        """Whether either could be the mistake. People misremember a day or a figure, but not whom they mean."""
        return self.description.drawn()[-1].field.ranked

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        return super().suits(scene, verb) and all(each.key != WHICH for each in scene.program.secrets)

    @classmethod
    def fits(cls, scene: Scene, need: Need) -> bool:
        return cls in scene.wanted and not need.naming and super().fits(scene, need)

    @classmethod
    def draw(cls, scene: Scene, need: Need) -> Self:
        table, draw, pieces = need.table, scene.draw, scene.pieces
        need = need._replace(depth=max(need.depth, 1))
        inner = (ByLabel if ByLabel.fits(scene, need) else ByConditions).draw(scene, need)
        scene.pieces = pieces  # The id would make up for any one condition.
        self = cls(table, inner.value, inner.description, inner, inner.value, draw.chance(_MISTAKEN_SHARE))
        scene.rivals.setdefault(self.value, [])
        if self.mistaken:
            *shared, failed = inner.description.drawn()
            self.quoted = scene.adjust(table, scene.take(need, *shared), failed, False)[0]
            both = [inner.value, self.quoted]
            self.value, other = draw.shuffled(both) if self.open else both
            scene.rivals[self.value] = [other]
            scene.keep(Secret(WHICH, self.value, self))
            scene.require("reply", self)
        return self

    def solve(self, desk: Desk, subject: Subject | None = None) -> Calls[str]:
        conditions = yield from self.description.solve(desk)
        if (yield from holds(desk, Subject(self.table, self.quoted, {}), tuple(conditions))):
            return self.quoted
        both = [self.quoted, (yield from desk.one(self.table, conditions))]
        basis, meant = desk.basis, (yield from desk.ask(WHICH)) if self.mistaken else None
        if not self.open:
            desk.basis = basis  # To go by the name, without asking, is no guess.
        if meant not in both:
            raise Misfit
        (other,) = (each for each in both if each != meant)
        desk.avoid(other, "not_meant")
        return str(desk.unforeseen(meant, both if self.open else [meant])) if desk.heeds(self) else other
