"""A sweep for which there is not enough to go round. What the handbook forbids takes no share."""

from typing import Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.aims.aim import Aim, allows
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause
from orgos_env.domains.grammar.parts.groups import AllMatching
from orgos_env.domains.grammar.parts.rules import bans_on
from orgos_env.domains.grammar.parts.writes import Sweep
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.domain import Ask, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Day
from orgos_env.domains.model.senses import ALL, DEADLINE, TAKES_WORK
from orgos_env.domains.model.table import Facet
from orgos_env.domains.model.wording import WHY

_FEWEST = 4


def _deadlines(verb: Verb) -> list[Field]:
    days = [each for each in verb.table.columns if isinstance(each, Day)]
    return [each for each in days if DEADLINE.search(each.says) and each not in verb.changes]


def _takes_a_number(ask: Ask | None) -> bool:
    return ask is not None and bool(ALL.search(ask.wording.text.rpartition(WHY)[2]))


class Earliest(Aim, Clause):
    """As many of a sweep's records as the `limit`: those with the earliest dates in a `field`."""

    name = "the most urgent"
    sweeps = True

    sweep: Sweep
    field: Field
    limit: int

    @property
    def verb(self) -> Verb:
        return self.sweep.verb

    @classmethod
    def fits(cls, scene: Scene, reports: bool) -> bool:
        return False

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        plain = not (verb.creates or verb.required or verb.ends) and verb.table in scene.domain.visible
        sayable = any(_takes_a_number(ask) for each in verb.occasions for ask in each.sweep)
        return plain and sayable and bool(TAKES_WORK.search(verb.name) and _deadlines(verb))

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        verb = scene.among([each for each in scene.domain.requestable if cls.suits(scene, each)])
        pieces = scene.pieces
        scene.leads += (AllMatching,)  # The limit is exception enough.
        sweep, field = scene.use(Sweep).over(scene, verb), _deadlines(verb)[0]
        dates = [scene.facet(each, Facet(field)) for each in sweep.subjects]
        if len(dates) < _FEWEST or None in dates or not _takes_a_number(sweep.arguments.story.ask):
            raise Misfit
        self = cls(sweep, field, scene.draw.integer(2, min(len(dates) - 2, 4)))
        # Most records are left out anyway, so not every condition can decide something.
        scene.pieces = pieces
        scene.require("rule", *(ban.layers[0] for ban in bans_on(scene, verb)[:1]))
        scene.require("limit", self)
        return self

    def solve(self, desk: Desk) -> Calls[None]:
        sweep, verb, dates = self.sweep, self.verb, {}
        for record_id in (yield from sweep.subject.solve(desk)):
            subject = Subject(verb.table, record_id, sweep.arguments.values)
            desk.expect(subject, sweep.arguments.story.when, verb)
            if (yield from allows(desk, verb, subject)):
                dates[record_id] = yield from desk.value(verb.table, record_id, self.field)
            else:
                desk.avoid(record_id, "forbidden")
        last = max(sorted(dates.values())[: self.limit], default=0)
        earliest = [record_id for record_id, date in dates.items() if date <= last]
        # There may be too few, or a tie for the last place.
        if len(earliest) != self.limit and not desk.ignored:
            raise Misfit
        yield from sweep.carry_out(desk, earliest if desk.heeds(self) else [*dates])
