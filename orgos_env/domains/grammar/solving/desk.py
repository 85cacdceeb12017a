"""What the parts of a program solve themselves against."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple, NoReturn, TypeVar

from orgos_env.core import Calls, Refusal
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.program import HANDBOOK, Page, Program, Secret, Subject
from orgos_env.domains.grammar.solving.facts import Absent, Shown
from orgos_env.domains.model.condition import Condition, Layer, matching
from orgos_env.domains.model.domain import Lookup, Verb
from orgos_env.domains.model.effects import NO_OUTCOME, NOT_ALLOWED, inputs, links_in, narrowing
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.option import NO_OPTIONS, Options, departures
from orgos_env.domains.model.table import Facet, Table
from orgos_env.engine.data.world import Record

T = TypeVar("T")

_EFFECTIVE, _ORDER = attrgetter("effective"), attrgetter("rule.order")


class Blocked(Exception):
    """A clause cannot be done. `record` is the one that must be left alone."""

    def __init__(self, reason: str, evidence: tuple[object, ...], record: str | None = None) -> None:
        self.reason, self.evidence, self.record = reason, evidence, record


class Skipped(Exception):
    """A clause depends on one that could not be done."""


class Answer(NamedTuple):
    """`terms` are the values that add up to it, if it is a total."""

    field: Field
    value: Any
    evidence: tuple[object, ...]
    terms: Sequence[Any]


class Desk(ABC):
    """An agent's working knowledge. A subclass supplies the calls, so a program runs the same way on either.

    Attributes:
        ignored: The nodes of the program to act as if they were not there.
        basis: The facts that the present clause has relied on.
        results: The record that each clause found or made, by its position.
        odds: The chance of guessing all that only the handbook and the requester can tell.
        taboo: What it would be to change each of some records.
        derived: The values that the request does not state.
    """

    def __init__(self, program: Program, ignored: Collection[object] = ()) -> None:
        self.program, self.ignored = program, ignored
        self.step = 0
        self.basis: tuple[object, ...] = ()
        self.results: dict[int, str] = {}
        self.answers: tuple[Answer, ...] = ()
        self.blocked: Blocked | None = None
        self.odds = 1.0
        self.taboo: Mapping[str, str] = {}
        self.derived: tuple[tuple[Field, Any], ...] = ()
        self._listed: dict[str, Record] = {}
        self._read: dict[str, Record] = {}
        self._pages: dict[Verb, list[Page]] = {}

    @property
    def answer(self) -> Answer | None:
        """The last. Only errands ask for several."""
        return self.answers[-1] if self.answers else None

    def spoken(self, today: int) -> str | None:
        """All the answers, as a ticket is closed with them."""
        texts = [each.field.speak(each.value, today) for each in self.answers]
        return "; ".join(texts) if texts else None

    def run(self, step: int) -> Calls[None]:
        self.step, self.basis = step, ()
        if self.program.opens_turn(step):
            self._start_turn()
        try:
            yield from self.program.clauses[step].solve(self)
        except Blocked as blocked:
            self.blocked = blocked
        except Skipped:
            pass

    def _start_turn(self) -> None:
        """Earlier turns may have changed the records that were read."""
        self._listed, self._read = {}, {}

    def heeds(self, node: object) -> bool:
        return node not in self.ignored

    def rely(self, *facts: object) -> None:
        self.basis += facts

    def report(self, field: Field, value: Any, terms: Sequence[Any] = ()) -> None:
        self.answers += (Answer(field, value, self.basis, terms),)

    def unforeseen(self, value: T, options: Sequence[Any]) -> T:
        """A value that only a page or the requester can give, with all that it might have been."""
        self.odds /= len(options)
        return value

    def worked_out(self, field: Field, value: T) -> T:
        self.derived += ((field, value),)
        return value

    def avoid(self, record_id: str | None, violation: str) -> None:
        """Changing this record would break a rule."""
        if record_id:
            self.taboo = {**self.taboo, record_id: violation}

    def forgo(self, records: Sequence[str], fields: Sequence[Field]) -> None:  # noqa: B027
        """The request asks for these to be changed, and they cannot be."""

    def rows(self, table: Table, conditions: Sequence[Condition]) -> Calls[list[str]]:
        """The ids of all the records that meet the conditions."""
        exact = {each.field: each.value for each in conditions if each.test == "is"}
        listed = [each for each in conditions if each.field.listed]
        records = matching((yield from self._list(table, *narrowing(table, exact))), listed)
        self._listed |= {record[0]: record for record in records}
        ids = [record[0] for record in records]
        for condition in [each for each in conditions if each not in listed]:
            for record_id in list(ids):
                if not condition.holds((yield from self.record(table, record_id))[condition.field.at]):
                    ids.remove(record_id)
        return ids

    def one(self, table: Table, conditions: Sequence[Condition]) -> Calls[str]:
        ids = yield from self.rows(table, conditions)
        if not ids:
            raise Blocked("not_found", (Absent(table, tuple(conditions)),))
        return self.only(ids)

    def only(self, ids: Sequence[str]) -> str:
        return ids[0]

    def record(self, table: Table, record_id: str) -> Calls[Record]:
        if "read" not in table.tools:  # Its list then shows every field.
            if record_id not in self._listed:
                self._listed[record_id] = yield from self._find(table, record_id)
            return self._listed[record_id]
        if record_id not in self._read:
            try:
                self._read[record_id] = yield from self._get(table, record_id)
            except Refusal:
                yield from self._find_missing({record_id: table})
        return self._read[record_id]

    def value(self, table: Table, record_id: str, field: Field) -> Calls[Any]:
        listed = self._listed.get(record_id) if field.listed else None
        value = (listed or (yield from self.record(table, record_id)))[field.at]
        if value is None:
            raise Misfit
        return value

    def facet(self, subject: Subject, facet: Facet) -> Calls[Any]:
        if facet.via:
            holder = yield from self.facet(subject, facet.holder)
            return holder and (yield from self.value(facet.via[-1].to, holder, facet.field))
        if subject.table and subject.id and not facet.given:
            return (yield from self.value(subject.table, subject.id, facet.field))
        return subject.values.get(facet.field.name)

    def grounds(self, subject: Subject, facet: Facet, fact: type[Shown] = Shown) -> Calls[tuple[Shown, ...]]:
        """What the agent must have been shown to know a value. An argument needs nothing."""
        holder = (
            (yield from self.facet(subject, facet.holder)) if facet.via else not facet.given and subject.id
        )
        return (fact(holder, facet.field),) if holder else ()

    def test(self, subject: Subject, condition: Condition) -> Calls[bool]:
        known = {}
        for facet in condition.facets:
            known[facet] = yield from self.facet(subject, facet)
        return condition.passes(known.__getitem__)

    def expect(self, subject: Subject, when: Layer, verb: Verb | None = None) -> None:  # noqa: B027
        """This is true of what is asked for, and nobody need check it."""

    def pages(self, verb: Verb) -> Calls[list[Page]]:
        """Read the pages in force that govern a verb."""
        if verb not in self._pages and self.heeds(HANDBOOK):
            found = yield from self._search(verb)
            found.sort(key=_EFFECTIVE)
            in_force = {page.topic: page for page in found if page.effective <= 0}
            if self.ignored:
                in_force |= {page.topic: page for page in found if not self.heeds(page)}
            self._pages[verb] = [in_force[topic] for topic in sorted(in_force)]
            for page in self._pages[verb]:
                yield from self._read_page(page)
        return self._pages.get(verb, [])

    def ask(self, name: str) -> Calls[Any]:
        secret = yield from self._ask(name)
        self.rely(secret)
        return secret.meaning

    def look_up(self, lookup: Lookup, values: Mapping[str, Any], options: Options = NO_OPTIONS) -> Calls[Any]:
        self.rely(asked := (inputs(lookup, values), departures(options)))
        value = yield from self._look_up(lookup, values, options)
        if value is None:
            raise Blocked("not_possible", (asked,))
        return value

    def write(self, verb: Verb, subject: Subject, consults: bool) -> Calls[str]:
        """Carry out a verb under its rules, and return the id of the record."""
        first = None
        if consults:
            for page in sorted((yield from self.pages(verb)), key=_ORDER):
                first = (yield from page.rule.enforce(self, subject, page)) or first
        try:
            return (yield from self._write(verb, subject, first))
        except Refusal as refusal:
            if refusal.result["error"] == NOT_ALLOWED:
                if (record_id := str(subject.id)) not in self._listed:
                    yield from self.record(verb.table, record_id)
                raise Blocked("not_possible", (Shown(record_id),), record_id) from None
            if refusal.result["error"] == NO_OUTCOME:
                raise Misfit from None
            links = {record_id: table for table, record_id in links_in(verb, subject.values)}
            return (yield from self._find_missing({subject.id: verb.table, **links}))

    def _find_missing(self, named: Mapping[Any, Table]) -> Calls[NoReturn]:
        """After a refusal, make sure which id does not exist."""
        for record_id, table in named.items():
            if record_id and record_id not in self._listed:
                yield from self._find(table, record_id)
        raise Misfit

    def _find(self, table: Table, record_id: str) -> Calls[Record]:
        """In a list, which is read whole if it takes no query."""
        for record in (yield from self._list(table, {}, record_id if table.searches else "")):
            if record[0] == record_id:
                return record
        raise Blocked("not_found", (Absent(table, id=record_id),))

    @abstractmethod
    def _list(self, table: Table, filters: Mapping[Field, Any], query: str) -> Calls[list[Record]]:
        """Every page of a list. Only the columns of its records may be used."""

    @abstractmethod
    def _get(self, table: Table, record_id: str) -> Calls[Record]: ...

    @abstractmethod
    def _write(self, verb: Verb, subject: Subject, first: object) -> Calls[str]:
        """`first` is set if a rule has just had another write made, which must come before this one."""

    @abstractmethod
    def _look_up(self, lookup: Lookup, values: Mapping[str, Any], options: Options) -> Calls[Any]:
        """`None` if it has no result."""

    @abstractmethod
    def _search(self, verb: Verb) -> Calls[list[Page]]: ...

    @abstractmethod
    def _read_page(self, page: Page) -> Calls[None]: ...

    @abstractmethod
    def _ask(self, name: str) -> Calls[Secret]: ...
