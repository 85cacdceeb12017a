"""What to report: the clauses that ask for an answer."""

from typing import Any, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit, Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.part import Clause, Group, Part, Pick, Value, group, pick
from orgos_env.domains.grammar.parts.arguments import Arguments
from orgos_env.domains.grammar.parts.picks import Earlier
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.solving.facts import Covered, Shown
from orgos_env.domains.model.domain import Link, Lookup, Table, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Count, Day
from orgos_env.domains.model.several import Several
from orgos_env.domains.spec import FieldSpec

_COUNT = FieldSpec(type="count", range=[0, 1])
_WAYS = {"total": sum, "highest": max, "lowest": min}


class Reporting(Clause):
    task = "answer"
    reports = True


class TellValue(Reporting):
    """Report a field of one record."""

    name = "report a value"

    subject: Pick
    field: Field

    @classmethod
    def hosts(cls, kind: type[Part]) -> bool:
        return issubclass(kind, Pick)

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        earlier = [export.table for export in scene.exports if any(kind.follows for kind in scene.wanted)]
        visible = scene.domain.visible
        table = scene.among([table for table in earlier or visible if table in visible])
        field = scene.among([each for each in table.fields.values() if each.graded and not each.item.members])
        return cls(pick(scene, Need(table, scene.depth, unsaid=(field,), existing=True)), field)

    def solve(self, desk: Desk) -> Calls[None]:
        record_id = yield from self.subject.solve(desk)
        value = yield from desk.value(self.subject.table, record_id, self.field)
        if value == ():
            raise Misfit
        desk.rely(Shown(record_id, self.field))
        desk.report(self.field, value)


class TellMade(Reporting):
    """Report the id of what an earlier clause made."""

    name = "report a new id"
    task = "chain"
    follows = True

    record: Earlier
    field: Link

    @classmethod
    def follows_on(cls, scene: Scene, verb: Verb) -> bool:
        """Where two clauses are all that there is room for, the first must take enough calls by itself."""
        short = scene.level.clauses[1] <= 2 and scene.level.calls[0] > 3
        links = any(isinstance(field, Link) for field in verb.takes.values())
        return verb.creates and (links or not short)

    @classmethod
    def has_material(cls, scene: Scene) -> bool:
        return any(verb.creates for verb in scene.domain.requestable)

    @classmethod
    def fits(cls, scene: Scene, reports: bool) -> bool:
        return reports and any(export.made for export in scene.exports)

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        export = scene.among([export for export in scene.exports if export.made])
        return cls(Earlier.of(scene, export), Link.of(export.table, scene.domain.style))

    def solve(self, desk: Desk) -> Calls[None]:
        desk.report(self.field, (yield from self.record.solve(desk)))


class Tally(Reporting):
    """A report on several records. `field` is the type of its answer."""

    records: Group
    field: Field

    @classmethod
    def over(cls, scene: Scene, table: Table, field: Field) -> Self:
        return cls(group(scene, Need(table, scene.depth, unsaid=(field,), existing=True)), field)

    def members(self, desk: Desk) -> Calls[list[str]]:
        ids: list[str] = yield from self.records.solve(desk)
        if len(ids) < 2 and not desk.ignored:
            raise Misfit
        desk.rely(Covered(tuple(ids)))
        return ids


class TellCount(Tally):
    name = "report a count"

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        table = scene.among(scene.domain.visible)
        return cls.over(scene, table, Count(table.plural, _COUNT, scene.domain.style))

    def solve(self, desk: Desk) -> Calls[None]:
        desk.report(self.field, len((yield from self.members(desk))))


class TellTotal(Tally):
    name = "report a total"

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        tables = scene.domain.visible
        sums = [(table, field) for table in tables for field in table.fields.values() if field.additive]
        return cls.over(scene, *scene.among(sums))

    def solve(self, desk: Desk) -> Calls[None]:
        terms = []
        for record_id in (yield from self.members(desk)):
            terms.append((yield from desk.value(self.records.table, record_id, self.field)))
            desk.rely(Shown(record_id, self.field))
        desk.report(self.field, sum(terms), terms)


class TellIds(Tally):
    name = "report ids"

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        table, style = scene.among(scene.domain.visible), scene.domain.style
        link = Link.of(table, style)
        return cls.over(scene, table, Several("ids", link.spec, style).holding(link))

    def solve(self, desk: Desk) -> Calls[None]:
        desk.report(self.field, tuple((yield from self.members(desk))))


def _answerable(scene: Scene) -> list[Lookup]:
    return [lookup for lookup in scene.domain.lookups if lookup.gives.graded]


class TellLookup(Reporting):
    """Report what a lookup gives."""

    name = "report a lookup"

    lookup: Lookup
    arguments: Arguments

    @classmethod
    def has_material(cls, scene: Scene) -> bool:
        return bool(_answerable(scene))

    @classmethod
    def hosts(cls, kind: type[Part]) -> bool:
        return issubclass(kind, Value) and kind.task == "clarify"

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        lookup = scene.among(_answerable(scene))
        return cls(lookup, Arguments.draw(scene, lookup))

    def solve(self, desk: Desk) -> Calls[None]:
        values = (yield from self.arguments.solve(desk)).values
        desk.report(self.lookup.gives, (yield from desk.look_up(self.lookup, values, self.arguments.options)))


def _numeric(scene: Scene) -> list[Lookup]:
    ranked = [each for each in scene.domain.lookups if each.takes and each.gives.ranked]
    return [each for each in ranked if not isinstance(each.gives, Day)]


class TellLookups(Reporting):
    """Report the total, the highest or the lowest of several lookups."""

    name = "combine lookups"

    lookup: Lookup
    calls: list[Arguments]
    way: str

    @classmethod
    def has_material(cls, scene: Scene) -> bool:
        return bool(_numeric(scene))

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        lookup = scene.among(_numeric(scene))
        wording, count = scene.wording(lookup.says), 3 if scene.roundabout else scene.draw.integer(2, 3)
        calls = [Arguments.draw(scene, lookup, plain=True, wording=wording) for _ in range(count)]
        distinct = {ascii(sorted(each.values.items())) for each in calls}
        if len(distinct) < len(calls) or not all(each.complete() for each in calls):
            raise Misfit
        return cls(lookup, calls, scene.draw.choice(list(_WAYS)[not lookup.gives.additive :]))

    def solve(self, desk: Desk) -> Calls[None]:
        values = []
        for arguments in self.calls:
            values.append((yield from desk.look_up(self.lookup, (yield from arguments.solve(desk)).values)))
        combine: Any = _WAYS[self.way]
        desk.report(self.lookup.gives, combine(values), values if combine is sum else ())
