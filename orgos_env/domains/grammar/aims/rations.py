"""A sweep for which there is not enough to go round. What the handbook forbids takes no share."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, combinations
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.aims.aim import AimedClause, allows
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.parts.groups import AllMatching
from orgos_env.domains.grammar.parts.occasions import has_story
from orgos_env.domains.grammar.parts.rules import Ban
from orgos_env.domains.grammar.parts.writes import Sweep
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Day, Money
from orgos_env.domains.model.table import Facet

_SPENDS = re.compile(
    r"(?i)^(pay|approve|authori|refund|waive|reimburse|release|fund|write_?off|settle|disburse)"
)
_TAKES_WORK = re.compile(
    r"(?i)^(dispatch|ship|start|schedule|pick|issue|send|admit|fulfil|expedite|deploy|print)"
)
_FEWEST, _MOST = 4, 10  # Every selection of them is tried.


class Rationed(AimedClause):
    """The best selection of a sweep's records, going by a `field` and a `limit`."""

    sweeps = True

    sweep: Sweep
    field: Field
    limit: int

    @property
    def verb(self) -> Verb:
        return self.sweep.verb

    @classmethod
    def fields(cls, verb: Verb) -> list[Field]:
        raise NotImplementedError

    @classmethod
    def draw_limit(cls, scene: Scene, field: Any, values: Sequence[int]) -> int:
        raise NotImplementedError

    def merit(self, values: Sequence[int]) -> float:
        """Of a selection with these values."""
        raise NotImplementedError

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        plain = not (verb.creates or verb.required) and verb.table in scene.domain.visible
        return plain and bool(cls.fields(verb)) and has_story(scene, verb, several=True)

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        verb, pieces = cls.verb_for(scene), scene.pieces
        scene.leads += (AllMatching,)  # The limit is exception enough.
        sweep, field = scene.use(Sweep).over(scene, verb), cls.fields(verb)[0]
        values: list[Any] = [scene.facet(each, Facet(field)) for each in sweep.subjects]
        if len(values) < _FEWEST or None in values:
            raise Misfit
        self = cls(sweep, field, cls.draw_limit(scene, field, values))
        # Most records are left out anyway, so not every condition can decide something.
        scene.pieces = pieces
        bans = [rule for rule in scene.program.rules(verb) if isinstance(rule, Ban)]
        scene.require("rule", *(ban.layers[0] for ban in bans[:1]))
        scene.require("limit", self)
        return self

    def solve(self, desk: Desk) -> Calls[None]:
        sweep, verb, values = self.sweep, self.verb, {}
        for record_id in (yield from sweep.subject.solve(desk)):
            subject = Subject(verb.table, record_id, sweep.arguments.values)
            desk.expect(subject, sweep.arguments.story.when, verb)
            if (yield from allows(desk, verb, subject)):
                values[record_id] = yield from desk.value(verb.table, record_id, self.field)
            else:
                desk.avoid(record_id, "forbidden")
        yield from sweep.carry_out(desk, desk.only(self._best(values)) if desk.heeds(self) else [*values])

    def _best(self, values: Mapping[str, int]) -> list[Sequence[str]]:
        if len(values) > _MOST:
            raise Misfit
        selections = chain.from_iterable(combinations(values, size) for size in range(len(values) + 1))
        merits = {ids: self.merit([values[each] for each in ids]) for ids in selections}
        best = max(merits.values())
        return [ids for ids, merit in merits.items() if merit == best]


class Budgeted(Rationed):
    """Those whose amounts come closest to a budget without passing it."""

    name = "within a budget"

    @classmethod
    def fields(cls, verb: Verb) -> list[Field]:
        amounts: list[Field] = [
            each for each in verb.table.columns if isinstance(each, Money) and each.additive
        ]
        return amounts if len(amounts) == 1 and _SPENDS.search(verb.name) else []

    @classmethod
    def draw_limit(cls, scene: Scene, field: Any, values: Sequence[int]) -> int:
        return int(field.rounded(round(sum(values) * scene.draw.uniform(0.3, 0.55))))

    def merit(self, values: Sequence[int]) -> float:
        return sum(values) if sum(values) <= self.limit else -1


class Earliest(Rationed):
    """So many, with the earliest dates."""

    name = "the most urgent"

    @classmethod
    def fields(cls, verb: Verb) -> list[Field]:
        dates = [each for each in verb.table.columns if isinstance(each, Day)]
        scarce = not verb.ends and (_SPENDS.search(verb.name) or _TAKES_WORK.search(verb.name))
        return [each for each in dates if scarce and each not in verb.changes]

    @classmethod
    def draw_limit(cls, scene: Scene, field: Any, values: Sequence[int]) -> int:
        return scene.draw.integer(2, min(len(values) - 2, 4))

    def merit(self, values: Sequence[int]) -> float:
        return -sum(values) if len(values) == self.limit else float("-inf")
