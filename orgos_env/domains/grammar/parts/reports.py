"""What to report: the clauses that ask for an answer."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any, ClassVar, Self

from orgos_env.core import Calls
from orgos_env.core.answers.numbers import Numbers
from orgos_env.domains.grammar.condition import Misfit, Need
from orgos_env.domains.grammar.drawing.scene import Scene
from orgos_env.domains.grammar.drawing.story import NO_STORY, Story
from orgos_env.domains.grammar.part import Clause, Group, Part, Pick, Slot, Value, group, pick
from orgos_env.domains.grammar.parts.arguments import Arguments, draw_options
from orgos_env.domains.grammar.parts.occasions import is_sayable
from orgos_env.domains.grammar.parts.picks import Earlier
from orgos_env.domains.grammar.parts.stated import Stated, new_value
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.grammar.solving.desk import Desk
from orgos_env.domains.grammar.solving.facts import Covered, Shown
from orgos_env.domains.model.condition import drawn
from orgos_env.domains.model.domain import Lookup, Question, Verb, Way
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.quantities import Count, Day, Money, Quantity, mark, round_values
from orgos_env.domains.model.several import Several, Tags
from orgos_env.domains.model.table import Link, Table
from orgos_env.domains.model.words import Choice, Text
from orgos_env.domains.spec import FieldSpec

_COUNT = FieldSpec(type="count", range=[0, 1])
_MOST_NAMES = 100  # Enough to tell what the names in a long list are like.
_FEW_CASES, _MOST_CASES, _CROSSED_SHARE, _NAMED_FIRST_SHARE = 3, 5, 0.4, 0.7


class Reporting(Clause):
    task = "answer"
    reports = True


def _questions(scene: Scene, way: Way) -> list[Question]:
    """Those of the file's that the speaker can ask."""
    return [
        each
        for each in scene.domain.questions
        if each.way == way
        and bool(each.ask.mine) == bool(scene.customer)
        and each.table in scene.domain.visible
        and is_sayable(scene, each.ask, several=way != "value")
    ]


def _asking(scene: Scene, question: Question) -> tuple[Story, Need]:
    story = Story(ask=question.ask, when=drawn(question.when, scene.draw))
    scene.asks |= {question.ask}
    unsaid = (question.field,) if question.field else ()
    return story, story.about(scene, Need(question.table, scene.depth, unsaid=unsaid, existing=True))


def _goes_by_its_name(scene: Scene, table: Table, field: Field) -> bool:
    """People ask for "the due date", but for a status or a linked record in words that only a file's questions have."""
    has_own_words = scene.domain.questions and isinstance(field, Choice | Tags)
    return not (has_own_words or isinstance(field, Link) or field is table.label)


class TellValue(Reporting):
    """Report a field of one record. The `story` is that of one of the file's questions."""

    name = "report a value"
    personal = True

    subject: Pick
    field: Field
    story: Story = NO_STORY

    @classmethod
    def hosts(cls, kind: type[Part]) -> bool:
        return issubclass(kind, Pick)

    @classmethod
    def follows_on(cls, scene: Scene, verb: Verb) -> bool:
        """Where a file has questions, one must be about "it", and ask for what the verb leaves alone."""
        own = (each for each in scene.domain.questions if each.table is verb.table and not each.ask.mine)
        asked = {each.field for each in own if not each.ask.namings}
        return not verb.creates and (not scene.domain.questions or bool(asked - verb.changes))

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        earlier = [export for export in scene.exports if any(kind.follows for kind in scene.wanted)]
        known = {field for export in earlier for field in export.revealed}
        tables = [export.table for export in earlier] or scene.domain.visible
        tables = [table for table in tables if table in scene.domain.visible]
        questions = [
            each for each in _questions(scene, "value") if each.table in tables and each.field not in known
        ]
        if scene.customer or questions or (earlier and scene.domain.questions):
            question: Any = scene.among(questions)
            story, need = _asking(scene, question)
            if earlier and not Earlier.fits(scene, need):
                raise Misfit
            subject = pick(scene, need)
            story.stage(scene, [Subject(question.table, subject.value, {})])
            return cls(subject, question.field, story)
        table = scene.among(tables)
        fields = [each for each in table.fields.values() if each.graded and not each.item.members]
        fields = [each for each in fields if each not in known]
        field = scene.among([each for each in fields if _goes_by_its_name(scene, table, each)] or fields)
        return cls(pick(scene, Need(table, scene.depth, unsaid=(field,), existing=True)), field)

    def solve(self, desk: Desk) -> Calls[None]:
        record_id = yield from self.subject.solve(desk)
        desk.expect(Subject(self.subject.table, record_id, {}), self.story.when)
        value = yield from desk.value(self.subject.table, record_id, self.field)
        if value == ():
            raise Misfit
        desk.rely(Shown(record_id, self.field))
        desk.report(self.field, value)


class TellMade(Reporting):
    """Report the id of what an earlier clause made."""

    name = "report a new id"
    task = "chain"
    follows = personal = True

    record: Earlier
    field: Link

    @classmethod
    def follows_on(cls, scene: Scene, verb: Verb) -> bool:
        """Where two clauses are all that there is room for, the first must take enough calls by itself."""
        short = scene.level.clauses[1] <= 2 and scene.level.calls[0] > 3
        links = sum(isinstance(field, Link) for field in verb.takes.values())
        return verb.creates and (links > 1 or not short)

    @classmethod
    def has_material(cls, scene: Scene) -> bool:
        return any(cls.follows_on(scene, verb) for verb in scene.domain.requestable)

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

    personal = True
    way: ClassVar[Way]

    records: Group
    field: Field
    story: Story = NO_STORY

    @classmethod
    def has_material(cls, scene: Scene) -> bool:
        """Where a file has questions, no other tally is asked for."""
        if scene.domain.questions or scene.customer:
            return bool(_questions(scene, cls.way))
        return super().has_material(scene)

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        if not scene.domain.questions:
            table, field = scene.among(cls.subjects(scene))
            records = group(scene, Need(table, scene.depth, unsaid=(field,) if field else (), existing=True))
            return cls(records, field or cls.answer(scene, table))
        question = scene.among(_questions(scene, cls.way))
        story, need = _asking(scene, question)
        records = group(scene, need)
        story.stage(scene, [Subject(need.table, each, {}) for each in records.value])
        return cls(records, question.field or cls.answer(scene, need.table), story)

    @classmethod
    def subjects(cls, scene: Scene) -> Sequence[tuple[Table, Field | None]]:
        """The tables that it can be about, with any field that it needs."""
        return [(table, None) for table in scene.domain.visible]

    @classmethod
    def answer(cls, scene: Scene, table: Table) -> Field:
        return Count(table.plural, _COUNT, scene.domain.style)

    def members(self, desk: Desk) -> Calls[list[str]]:
        ids: list[str] = yield from self.records.solve(desk)
        if len(ids) < 2 and not desk.ignored:
            raise Misfit
        for record_id in ids:
            desk.expect(Subject(self.records.table, record_id, {}), self.story.when)
        desk.rely(Covered(tuple(ids)))
        return ids


class TellCount(Tally):
    name = "report a count"
    way = "count"

    def solve(self, desk: Desk) -> Calls[None]:
        desk.report(self.field, len((yield from self.members(desk))))


class TellTotal(Tally):
    name = "report a total"
    way = "sum"

    @classmethod
    def subjects(cls, scene: Scene) -> Sequence[tuple[Table, Field]]:
        return [
            (table, field)
            for table in scene.domain.visible
            for field in table.fields.values()
            if field.additive
        ]

    def solve(self, desk: Desk) -> Calls[None]:
        terms = []
        for record_id in (yield from self.members(desk)):
            terms.append((yield from desk.value(self.records.table, record_id, self.field)))
            desk.rely(Shown(record_id, self.field))
        desk.report(self.field, sum(terms), terms)


class TellIds(Tally):
    name = "report ids"
    way = "ids"

    @classmethod
    def answer(cls, scene: Scene, table: Table) -> Field:
        return Several.of(Link.of(table, scene.domain.style))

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
        return bool(_answerable(scene)) and not scene.customer

    @classmethod
    def hosts(cls, kind: type[Part]) -> bool:
        return issubclass(kind, Value) and kind.task == "clarify"

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        lookup = scene.favoured(_answerable(scene))
        return cls(lookup, Arguments.draw(scene, lookup))

    def solve(self, desk: Desk) -> Calls[None]:
        values = (yield from self.arguments.solve(desk)).values
        desk.report(self.lookup.gives, (yield from desk.look_up(self.lookup, values, self.arguments.options)))


@cache
def _comparable(lookup: Lookup) -> list[Field]:
    """The arguments whose cases someone would compare, such as places, kinds or sizes.

    An answer names each case beside its figure, so no case may look like a figure.
    """
    gives = lookup.gives
    if not gives.ranked or isinstance(gives, Day):
        return []

    def stands_apart(field: Field) -> bool:
        if isinstance(field, Choice | Text):
            words = ", ".join(field.pool[:_MOST_NAMES])
            return not any(map(str.isdigit, words)) and not any(Numbers().find(words.lower()))
        is_marked = gives.spec.unit or isinstance(gives, Money)
        return bool(field.ranked and is_marked and mark(field) and not mark(field).startswith(mark(gives)))

    governors = {each.governor for each in lookup.takes.values()}
    return [each for each in lookup.takes.values() if each not in governors and stands_apart(each)]


def variable(first: Arguments) -> list[Field]:
    """The arguments of a lookup that could be asked about again, by naming another value and no more."""
    lookup: Any = first.operation
    marks = [mark(lookup.takes[name].item) for name in first.terms]
    shown = [each for each in _comparable(lookup) if each.name in first.wording.shown(first.inline())]
    if any(lookup.takes[name].spec.type == "person" for name in first.terms):
        shown = [each for each in shown if each.spec.type != "company"]  # It would be another person.
    return [each for each in shown if not each.ranked or marks.count(mark(each)) == 1]


def other_cases(scene: Scene, first: Arguments, field: Field, count: int) -> list[Stated]:
    """Up to `count` further values for an argument. None is one that the call already has."""
    lookup: Any = first.operation
    slot = Slot(lookup, field, False, [Subject(None, None, first.values)])
    if isinstance(field, Quantity) and not (field.governor or isinstance(field, Day)):
        ladder = round_values(field.pool[0], field.pool[-1])  # People compare round figures.
        values = scene.draw.shuffled(value for value in ladder if value and value in field.pool)
    else:
        values = [new_value(scene, slot) for _ in range(3 * count)]
    taken = (first.values[field.name], lookup.defaults.get(field.name))
    values = [value for value in dict.fromkeys(values) if value not in taken][:count]
    if not values:
        raise Misfit
    return [Stated(field, value) for value in values]


class TellLookups(Reporting):
    """Report what a lookup gives for every combination of the `cases` of one or two of its arguments."""

    name = "combine lookups"

    lookup: Lookup
    arguments: Arguments
    cases: list[list[Stated]]

    @classmethod
    def has_material(cls, scene: Scene) -> bool:
        return any(map(_comparable, scene.domain.lookups)) and not scene.customer

    @classmethod
    def draw(cls, scene: Scene) -> Self:
        draw, lookup = scene.draw, scene.favoured([*filter(_comparable, scene.domain.lookups)])
        first = Arguments.draw(scene, lookup, plain=True)
        fields = draw.shuffled(variable(first))
        if not fields or not first.complete():
            raise Misfit
        first.options = draw_options(scene, lookup) if scene.wide else {}
        if draw.chance(_NAMED_FIRST_SHARE):
            fields.sort(key=lambda field: field.ranked)
        # Higher up, such a question stands among others, and a long list of cases would read as a table.
        room = _FEW_CASES if scene.level.reaches("medium") else scene.level.calls[1] - 1
        if fields[1:] and room >= 4 and draw.chance(_CROSSED_SHARE):
            counts = [1 + (room >= 6 and draw.chance(0.2)), 1]
        else:
            counts = [min(draw.integer(1 + scene.roundabout, _MOST_CASES - 1), room - 1)]
        cases = []
        for field, count in zip(fields, counts, strict=False):
            if field.ranked:  # The value that was drawn first would be the odd one out.
                row = sorted(other_cases(scene, first, field, count + 1), key=lambda term: term.value)
            else:
                row = [Stated(field, first.values[field.name]), *other_cases(scene, first, field, count)]
            if len(row) < 2:
                raise Misfit
            cases.append(row)
            first = first.stating(row[0])
        return cls(lookup, first, cases)

    @property
    def calls(self) -> list[Arguments]:
        """All the cases of the first argument, for each of the second."""
        return [self.arguments.stating(*terms) for terms in product(*self.cases[::-1])]

    def solve(self, desk: Desk) -> Calls[None]:
        values = []
        for arguments in self.calls:
            call = yield from arguments.solve(desk)
            values.append((yield from desk.look_up(self.lookup, call.values, call.options)))
        if len(set(values)) < len(values):
            raise Misfit  # One figure might then be given for two.
        desk.report(self.figures, tuple(values))

    @property
    def figures(self) -> Field:
        """The type of its answer."""
        return Several.of(self.lookup.gives)
