"""What the requester believes, and the records may not bear out."""

from collections.abc import Sequence
from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.aims.aim import Aim, AimedClause
from orgos_env.domains.grammar.condition import Misfit, Need, ready_for
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.parts.arguments import Arguments
from orgos_env.domains.grammar.parts.description import Description
from orgos_env.domains.grammar.parts.groups import AllMatching
from orgos_env.domains.grammar.parts.layers import holds
from orgos_env.domains.grammar.parts.picks import ByConditions, ByLabel, Which
from orgos_env.domains.grammar.parts.writes import Act
from orgos_env.domains.grammar.program import WHICH, Secret, Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.model.condition import Condition
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.phrases import modified
from orgos_env.domains.model.table import Facet, Naming, Table
from orgos_env.domains.model.wording import Wording
from orgos_env.engine.data.world import Record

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


def _details(table: Table) -> list[Field]:
    return [each for each in table.fields.values() if each.graded]


def _telling(verb: Verb) -> list[Field]:
    """The details in which two records can differ, and plainly be two."""
    stages = (*verb.only_if, *verb.changes)
    return [each for each in _details(verb.table) if each.ranked and each not in stages]


class Duplicates(AimedClause):
    """Of any `records` that agree in every detail, all but the one with the lowest id are called off."""

    name = "entered twice"
    sweeps = True

    verb: Verb
    records: AllMatching
    arguments: Arguments

    @classmethod
    def suits(cls, scene: Scene, verb: Verb) -> bool:
        table = verb.table
        entered = any(each.creates and each.table is table for each in scene.domain.verbs)
        plain = verb.ends and not verb.required and verb not in scene.verbs and table in scene.domain.visible
        return plain and entered and not table.label and bool(table.links and verb.sets and _telling(verb))

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        verb, draw, pieces = cls.verb_for(scene), scene.draw, scene.pieces
        table, link = verb.table, verb.table.links[0]
        wording = Wording(modified(table.plural, [link]), [link.name])
        naming = Naming({link.name: Facet(link)}, wording, short=frozenset([link.name]))
        need, pairs = Need(table, 1, ready_for(verb)), draw.integer(3, 6)
        description, members = Description.draw(scene, need, naming, 2 * pairs)
        members, true = draw.shuffled(members), draw.integer(1, 2)
        for at, (original, copy) in enumerate(zip(members[::2], members[1::2], strict=True)):
            copy = scene.amend(table, copy, {each: original[each.at] for each in table.fields.values()})
            if at == true:  # Someone has dealt with this pair already.
                scene.amend(table, original, verb.sets)
            elif at > true:
                _set_apart(scene, verb, copy)
        scene.pieces, scene.verbs = pieces, scene.verbs | {verb}
        records = AllMatching(table, sorted(each[0] for each in members), description)
        scene.require("detail", self := cls(verb, records, Arguments.draw(scene, verb, plain=True)))
        return self

    def solve(self, desk: Desk) -> Calls[None]:
        groups = [(yield from self.records.solve(desk))]
        details = sorted(_details(self.verb.table), key=lambda each: not each.listed)
        for field in details:
            if desk.heeds(self) or field not in _telling(self.verb):
                groups = yield from self._split(desk, groups, field)
        for ids in groups:
            for record_id in sorted(ids)[1:]:
                subject = yield from self.arguments.solve(desk, self.verb.table, record_id)
                yield from desk.write(self.verb, subject, consults=True)

    def _split(self, desk: Desk, groups: Sequence[list[str]], field: Field) -> Calls[list[list[str]]]:
        alike: dict[Any, list[str]] = {}
        for at, ids in enumerate(groups):
            for record_id in ids:
                value = yield from desk.value(self.verb.table, record_id, field)
                alike.setdefault((at, field.meaning(value)), []).append(record_id)
        return [ids for ids in alike.values() if len(ids) > 1]


def _set_apart(scene: Scene, verb: Verb, copy: Record) -> None:
    field = scene.draw.choice(_telling(verb))
    scene.adjust(verb.table, copy, Condition(field, "is", copy[field.at]), False)
