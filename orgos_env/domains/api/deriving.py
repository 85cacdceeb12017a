"""A typed action for each of a domain's tools."""

import keyword
import types
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import pydantic
from anyascii import anyascii

from orgos_env.core import Catalog
from orgos_env.core.chat import ChatCatalog
from orgos_env.core.english import plural, singular
from orgos_env.domains.api.common import COMMON, COMMON_TOOLS
from orgos_env.domains.api.describing import Signature, of_list, of_operation, of_read
from orgos_env.domains.api.operations import DomainAction, ListRecords, LookUp, OwnAction, ReadRecord, Write
from orgos_env.domains.api.paging import PAGERS
from orgos_env.domains.model.domain import Domain, Operation, Verb
from orgos_env.domains.model.english import plain
from orgos_env.domains.model.option import NO_OPTIONS, Options
from orgos_env.domains.model.table import Table
from orgos_env.domains.model.tool import OwnTool

A = TypeVar("A", bound=DomainAction)

# What a tool class or the parser already means by these names.
_RESERVED = {
    *COMMON_TOOLS,
    *keyword.kwlist,
    "finish",
    "reset",
    "get_reward",
    "reward",
    "grade",
    "done",
    "env",
}
_RESERVED |= {"env_class", "configure", "fork", "mro", "system_prompt"}


class Api:
    """
    Args:
        owner: Gives the environment class, by which an action is found again when it is unpickled.

    Attributes:
        next_keys: For each way of paging, the name under which a list says how to get its next page.
        lists, reads: The tools of each table.
        operations: The tool of each verb and lookup.
    """

    def __init__(self, domain: Domain, owner: Callable[[], Any], chat: bool = False) -> None:
        self.domain, self.style, self._owner = domain, domain.style, owner
        self.next_keys = {paging: self.style.spell("next", paging) for paging in PAGERS}
        operations: list[Operation] = [*domain.verbs, *domain.lookups]
        named = [tool for table in domain.visible for tool in table.tools.values()]
        named += [operation.tool for operation in operations]
        self._taken = _RESERVED | {tool.action.operation.casefold() for tool in named if tool}
        self.operations = {operation: self._operation(operation) for operation in operations}
        self.lists = {table: self._list(table) for table in domain.visible if "list" in table.tools}
        self.reads = {table: self._read(table) for table in domain.visible if "read" in table.tools}
        tables = [
            tools[table] for table in domain.visible for tools in (self.lists, self.reads) if table in tools
        ]
        own = [*tables, *self.operations.values()]
        self.catalog = ChatCatalog(own) if chat else Catalog([*own, *COMMON])

    def call(
        self,
        operation: Operation,
        record_id: str | None,
        values: Mapping[str, Any],
        today: int,
        options: Options = NO_OPTIONS,
    ) -> DomainAction:
        return self.operations[operation].with_values(operation.encode(record_id, values, today, options))

    def _list(self, table: Table) -> type[ListRecords]:
        words = f"{self.style.lists} {_in_latin(table.plural, plural(plain(table.name)))}"
        return self._tool(ListRecords, table, words, of_list(table, self.style), table.tools["list"])

    def _read(self, table: Table) -> type[ReadRecord]:
        words = f"{self.style.reads} {_in_latin(table.noun, singular(plain(table.name)))}"
        return self._tool(ReadRecord, table, words, of_read(table, self.style), table.tools["read"])

    def _operation(self, operation: Operation) -> type[DomainAction]:
        base = Write if isinstance(operation, Verb) else LookUp
        return self._tool(base, operation, operation.name, of_operation(operation), operation.tool)

    def _tool(
        self, base: type[A], spec: Table | Operation, words: str, signature: Signature, own: OwnTool | None
    ) -> type[A]:
        name, owner = own.action.operation if own else self._name(spec.app, words), self._owner
        tool: Any = pydantic.create_model(
            name, __base__=base, __doc__=signature.does, __module__=__name__, **signature.arguments
        )
        tool.prose = signature.prose
        if own:
            members = {"own": own, "derived": tool, "model_config": own.action.model_config}
            members |= {"__doc__": own.action.__doc__, "__module__": __name__}
            tool = types.new_class(name, (own.action, OwnAction, base), {}, lambda body: body.update(members))
        tool.operation, tool.spec = name, spec
        tool.__reduce__ = lambda action: (_unpickled, (owner(), name, action.arguments()))
        return tool  # type: ignore[no-any-return]

    def _name(self, app: str, words: str) -> str:
        system = anyascii(app).lower() if self.style.naming == "app_verb_noun" else ""
        name = self.style.spell(system, words)[:56]
        while name.casefold() in self._taken or not name[0].isalpha():
            name = self.style.spell("run", name)
        self._taken.add(name.casefold())
        return name


def _in_latin(words: str, otherwise: str) -> str:
    """Words for a tool's name. Other scripts lose too much in transliteration, so the file's own key serves better."""
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in words if letter.isalpha()}
    return (words if scripts == {"LATIN"} else otherwise).lower()


def _unpickled(env_class: Any, operation: str, arguments: dict[str, Any]) -> Any:
    return env_class.simulator.catalog[operation](**arguments)
