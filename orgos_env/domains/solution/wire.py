"""The reference solution: a program run through the tools, on their results alone."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from orgos_env.core import Action, Calls, Refusal, Result, Steps
from orgos_env.domains.api.common import AskRequester, CloseRequest, ReadPage, SearchHandbook
from orgos_env.domains.api.deriving import Api
from orgos_env.domains.api.operations import Write, decoded
from orgos_env.domains.api.results import FORMS, parsed
from orgos_env.domains.grammar.condition import Misfit
from orgos_env.domains.grammar.program import PAGING, WHICH, Page, Program, Secret, Subject
from orgos_env.domains.grammar.solving.desk import Desk, Skipped
from orgos_env.domains.model.domain import Lookup, Verb
from orgos_env.domains.model.english import plain
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.option import Options
from orgos_env.domains.model.table import Table, list_values
from orgos_env.domains.play.faults import CHECK_FIRST, CODES, alike, search_for
from orgos_env.engine.data.world import Record

_WHICH_ONE = "More than one record fits. Which do you mean?"


class Given(NamedTuple):
    """The briefing as data, and a stand-in for reading English.

    Attributes:
        program: Its turns alone, without pages or secrets.
        page: What a page means, from the id that a search has shown.
        secret: What a reply means, from its text.
    """

    api: Api
    program: Program
    today: int
    page: Callable[[str], Page | None] = lambda _: None
    secret: Callable[[str], Secret | None] = lambda _: None


class Wire(Desk):
    def __init__(self, given: Given, ignored: Collection[object] = ()) -> None:
        super().__init__(given.program, ignored)
        self.given, self.api, self.today = given, given.api, given.today
        self.form = FORMS[given.api.style.results]
        self._ids: dict[Page, str] = {}

    def solve(self) -> Steps:
        for step in range(len(self.program.clauses)):
            yield from self.run(step)
        outcome: Any = self.blocked.reason if self.blocked else "done"
        yield CloseRequest(outcome=outcome, answer=self.spoken(self.today))

    def _send(self, action: Action) -> Calls[Result]:
        result = yield from self.recover(action, (yield action))
        if "error" in result:
            raise Refusal(result["error"], result["message"])
        return result

    def recover(self, action: Action, result: Result) -> Calls[Result]:
        """See a call through any fault, given its first result."""
        while result.get("error") in CODES:
            in_doubt = result["message"] == CHECK_FIRST and isinstance(action, Write)
            if in_doubt and (made := (yield from self._find_made(action))):
                return made
            result = yield action
        return result

    def _find_made(self, action: Any) -> Calls[Result | None]:
        verb, table = action.spec, action.spec.table
        values = decoded(action, verb.takes.values(), self.today)
        listed = yield from self._list(table, *search_for(verb, values))
        made = alike(verb, values, listed)
        return self.form.one(table, made[0], (), self.today) if made else None

    def _list(self, table: Table, filters: Mapping[Field, Any], query: str) -> Calls[list[Record]]:
        if table not in self.api.lists or not table.can_list(filters, query):
            raise Misfit  # Only a solver that has cut a corner comes to this.
        values = list_values(filters, query)
        records = []
        while True:
            result = yield from self._send(self.api.lists[table].with_values(values))
            rows, more = self.form.read_page(table, result)
            records += [parsed(table, row, self.today) for row in rows]
            if not table.paging or not self.heeds(PAGING):
                return records
            values[table.paging] = more[self.api.next_keys[table.paging]]
            if values[table.paging] is None:
                return records

    def _get(self, table: Table, record_id: str) -> Calls[Record]:
        result = yield from self._send(
            self.api.reads[table].with_values({table.key: table.ids.kind(record_id)})
        )
        return parsed(table, self.form.read_one(table, result), self.today)

    def _write(self, verb: Verb, subject: Subject, first: object) -> Calls[str]:
        result = yield from self._send(
            self.api.call(verb, subject.id, subject.values, self.today, subject.options)
        )
        return subject.id or str(self.form.read_one(verb.table, result)[verb.table.key] if result else "")

    def _look_up(self, lookup: Lookup, values: Mapping[str, Any], options: Options) -> Calls[Any]:
        result = yield from self._send(self.api.call(lookup, None, values, self.today, options))
        sent = self.form.read_value(result)[lookup.gives.key] if result else None
        return None if sent is None else lookup.gives.decode(sent, self.today)

    def _search(self, verb: Verb) -> Calls[list[Page]]:
        result = yield from self._send(SearchHandbook(query=self.api.operations[verb].operation))
        found = {page: hit["page_id"] for hit in result["pages"] if (page := self.given.page(hit["page_id"]))}
        self._ids |= found
        return [*found]

    def _read_page(self, page: Page) -> Calls[None]:
        yield from self._send(ReadPage(page_id=self._ids[page]))

    def _ask(self, name: str) -> Calls[Secret]:
        what = plain(name).lower().removesuffix(" cents").removesuffix(" id")
        question = _WHICH_ONE if name == WHICH else f"What should the {what} be?"
        result = yield from self._send(AskRequester(question=question, field=name))
        if not (secret := self.given.secret(result["reply"])):
            raise Skipped
        return secret
