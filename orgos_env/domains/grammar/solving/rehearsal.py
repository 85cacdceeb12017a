"""Running a program straight on the world: what it does there are the request's goals."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import ceil
from typing import Any, NamedTuple, Self

from orgos_env.core import Calls
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.program import PAGING, Page, Program, Secret, Subject
from orgos_env.domains.grammar.solving.desk import Blocked, Desk
from orgos_env.domains.model import effects
from orgos_env.domains.model.condition import Condition, Layer, meets
from orgos_env.domains.model.domain import Domain, Lookup, Operation, Verb
from orgos_env.domains.model.effects import Change
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.formula import Formula
from orgos_env.domains.model.option import Options
from orgos_env.domains.model.table import Table
from orgos_env.engine.data.world import Record, World


@dataclass(eq=False)
class Goal:
    """A write that the request needs.

    Attributes:
        subject: The call that the reference makes.
        record: The id that it works on, or that the new record gets.
        ends: By id, what the fields of that record, and of any other that it changes, must hold afterwards.
        evidence: What the agent must have been shown before it, or else it is a guess.
        after: The write that a rule requires before it.
    """

    verb: Verb
    subject: Subject
    record: str
    ends: Mapping[str, Mapping[Field, Any]]
    evidence: tuple[object, ...]
    after: "Goal | None"
    step: int


class Upshot(NamedTuple):
    """All that a clause comes to."""

    writes: list[tuple[str, Mapping[Field, Any]]]
    answer: object
    reason: object


class Strayed(Exception):
    """With a piece ignored, a clause has changed a record that it otherwise leaves alone."""


class Rehearsal(Desk):
    """It makes no calls, but counts them. It raises `Misfit` where a request would have two meanings.

    Attributes:
        used: For each call, the table that it lists, the record that it reads, its verb, or the like.
        expected: With something ignored, the ids of the records that would otherwise be changed.
        paged: The positions of the clauses that turned a page.
    """

    def __init__(self, domain: Domain, program: Program, world: World, salt: int) -> None:
        super().__init__(program)
        self.domain, self.world, self.salt = domain, world.fork(), salt
        self.goals: tuple[Goal, ...] = ()
        self.used: tuple[tuple[str, Any], ...] = ()
        self.paged: frozenset[int] = frozenset()
        self.expected: Collection[str] = ()
        self._start_turn()

    def _start_turn(self) -> None:
        """Within a turn the order of the work must not matter. A later turn may read and change anything."""
        super()._start_turn()
        self._changes: tuple[Change, ...] = ()
        self._written: frozenset[tuple[str, Field]] = frozenset()
        self._given = self._written

    def fork(self, ignored: Collection[object] = (), expected: Collection[str] = ()) -> Self:
        # Going through `__dict__` would slow down every later use of an attribute, in both rehearsals.
        twin = object.__new__(type(self))
        twin.ignored, twin.expected, twin.world = ignored, expected, self.world.fork()
        twin.domain, twin.program, twin.salt = self.domain, self.program, self.salt
        twin.step, twin.basis, twin.results = self.step, self.basis, dict(self.results)
        twin.answers, twin.blocked = self.answers, self.blocked
        twin.goals, twin.used, twin.taboo = self.goals, self.used, self.taboo
        twin.derived, twin.paged, twin.odds = self.derived, self.paged, self.odds
        twin._changes, twin._written, twin._given = self._changes, self._written, self._given
        twin._listed, twin._read = dict(self._listed), dict(self._read)
        twin._pages = {} if ignored else dict(self._pages)
        return twin

    def play(self, step: int) -> Upshot:
        """Run one clause."""
        done, blocked, odds = len(self.goals), self.blocked, self.odds
        next(self.run(step), None)
        if self.blocked is not blocked:
            self._insist(blocked is None and len(self.goals) == done)
            self.odds = odds / 2
        writes = [write for goal in self.goals[done:] for write in goal.ends.items()]
        return Upshot(writes, self.answer and self.answer.value, self.blocked and self.blocked.reason)

    def _insist(self, holds: object) -> None:
        if not holds and not self.ignored:
            raise Misfit

    def _require(self, possible: object) -> None:
        """Not even a careless agent can make a call that no tool takes."""
        if not possible:
            raise Misfit

    def _require_valid(
        self, operation: Operation, record_id: str | None, values: Mapping[str, Any], options: Options
    ) -> None:
        if tool := operation.tool:
            given = {name: value for name, value in values.items() if value is not None}
            self._require(not tool.problem(operation.encode(record_id, given, effects.ANY_DAY, options)))

    def only(self, ids: Sequence[str]) -> str:
        if len(ids) > 1:
            raise Misfit
        return ids[0]

    def forgo(self, records: Sequence[str], fields: Sequence[Field]) -> None:
        # A later clause that read these fields might or might not count as depending on this one.
        self._written |= set(product(records, fields))

    def expect(self, subject: Subject, when: Layer, verb: Verb | None = None) -> None:
        """A requester may be wrong about a record that is missing, or that the tool refuses."""
        record = self.world.find(subject.id) if subject.id else None
        if when and not self.ignored and not (record and verb and effects.unmet(verb, record)):
            read = effects.reader(self.world, record, subject.values)
            self._insist(all(each.passes(read) or None in map(read, each.facets) for each in when))

    def rows(self, table: Table, conditions: Sequence[Condition]) -> Calls[list[str]]:
        # It must not matter whether a list is read before the request's writes or after them.
        for changed, before, after, _ in self._changes:
            if changed is table:
                self._insist((before is not None and meets(before, conditions)) == meets(after, conditions))
        return super().rows(table, conditions)

    def value(self, table: Table, record_id: str, field: Field) -> Calls[Any]:
        self._insist((record_id, field) not in self._written)
        return super().value(table, record_id, field)

    def write(self, verb: Verb, subject: Subject, consults: bool) -> Calls[str]:
        try:
            return (yield from super().write(verb, subject, consults))
        except Blocked:
            self.forgo([str(subject.id)], verb.graded)
            raise

    def _list(self, table: Table, filters: Mapping[Field, Any], query: str) -> Calls[list[Record]]:
        self._insist(table in self.domain.visible)
        self._require(table.can_list(filters, query))
        records = effects.search(self.world, table, filters, query)
        self.used += (("list", table),) * max(ceil(len(records) / table.page), 1)
        if len(records) > table.page:
            self.paged |= {self.step}
        return records if self.heeds(PAGING) else records[: table.page]
        yield

    def _get(self, table: Table, record_id: str) -> Calls[Record]:
        self._insist(table in self.domain.visible)
        self.used += (("get", (table, record_id)),)
        return self.world.get(table.kind, record_id)
        yield

    def _write(self, verb: Verb, subject: Subject, first: object) -> Calls[str]:
        self.used += (("write", verb),)
        self._require_valid(verb, subject.id, subject.values, subject.options)
        changes = effects.preview(self.world, verb, subject.id, subject.values)
        formulas = [each.value for each in verb.effects if isinstance(each.value, Formula)]
        inputs = self._inputs(formulas, changes[0].before, subject.values) if formulas else set()
        own, *others = changes
        for change in changes:  # Nothing judges a rehearsal, so its journal needs only what was made.
            (self.world.put if change.before else self.world.create)(change.after)
        ends = {own.id: own.graded()}
        if own.before is None:
            self._given |= {(own.id, own.table.fields[name]) for name in subject.values}
        else:
            self._insist(altered := own.altered())
            self._given |= self._claim(own, ends[own.id])
            if not altered:
                return own.id
        for change in others:
            # Two writes may have the same effect on one record, as two cancellations do on their room.
            self._claim(change, altered := change.altered())
            if altered:
                ends[change.id] = {field: change.values[field] for field in altered}
        if self.ignored and own.id not in self.expected:
            raise Strayed
        self._changes, self._given = self._changes + tuple(changes), self._given | inputs
        required = self.goals[-1] if first and self.goals else None
        self.goals += (Goal(verb, subject, own.id, ends, self.basis, required, self.step),)
        return own.id
        yield

    def _inputs(
        self, formulas: Iterable[Formula], record: Record | None, values: Mapping[str, Any]
    ) -> set[tuple[str, Field]]:
        """The cells that a tool reads. This turn may not change them, or the order of its calls would matter."""
        facets = [facet for formula in formulas for facet in formula.facets]
        holders = [(facet.cell(record, values, self.world.find)[0], facet.field) for facet in facets]
        cells = {(holder[0], field) for holder, field in holders if holder}
        self._insist(self._written.isdisjoint(cells))
        return cells

    def _claim(self, change: Change, fresh: Collection[Field]) -> set[tuple[str, Field]]:
        """In this turn, no call may have given the change's fields a value, and nothing written the `fresh` ones."""
        cells = {(change.id, field) for field in change.graded()}
        self._insist(self._given.isdisjoint(cells) and self._written.isdisjoint(product([change.id], fresh)))
        self._written |= cells
        return cells

    def _look_up(self, lookup: Lookup, values: Mapping[str, Any], options: Options) -> Calls[Any]:
        self.used += (("lookup", lookup),)
        self._require_valid(lookup, None, values, options)
        if effects.inputs(lookup, values) == self.program.no_result:
            return None
        self._given |= self._inputs(filter(None, [lookup.formula]), None, values)
        if (value := effects.look_up(self.world, lookup, values, self.salt)) is None:
            raise Misfit
        return value
        yield

    def _search(self, verb: Verb) -> Calls[list[Page]]:
        self.used += (("search", verb),)
        return [page for page in self.program.pages if page.verb is verb]
        yield

    def _read_page(self, page: Page) -> Calls[None]:
        self.used += (("read", page),)
        return
        yield

    def _ask(self, name: str) -> Calls[Secret]:
        self.used += (("ask", name),)
        return next(secret for secret in self.program.secrets if secret.key == name)
        yield
