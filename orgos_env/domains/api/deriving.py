"""A typed action for each of a domain's tools."""

import keyword
import unicodedata
from collections.abc import Callable, Mapping
from types import GenericAlias
from typing import Annotated, Any, TypeVar

import pydantic
from anyascii import anyascii
from typing_extensions import TypedDict

from orgos_env.core import Action, Catalog
from orgos_env.core.chat import ChatCatalog
from orgos_env.core.english import capital, listed, one, plural, singular
from orgos_env.domains.api.common import COMMON, COMMON_TOOLS
from orgos_env.domains.api.operations import ListRecords, LookUp, ReadRecord, Write
from orgos_env.domains.api.paging import PAGERS
from orgos_env.domains.model.domain import Domain, Lookup, Operation, Verb
from orgos_env.domains.model.english import plain
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.option import NO_OPTIONS, Option, Options
from orgos_env.domains.model.quantities import Day
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.table import Link, Table
from orgos_env.domains.model.words import Flag

A = TypeVar("A", bound=Action)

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
# Null means left out. Saying so in every optional argument's schema would lengthen each prompt.
_OR_NULL = pydantic.WrapValidator(lambda value, check: None if value is None else check(value))


class Api:
    """
    Args:
        owner: Gives the environment class, by which an action is found again when it is unpickled.

    Attributes:
        next_key: The name under which a list says how to get its next page.
        lists, reads: The tools of each table.
        operations: The tool of each verb and lookup.
    """

    def __init__(self, domain: Domain, owner: Callable[[], Any], chat: bool = False) -> None:
        self.domain, self.style, self.pager = domain, domain.style, PAGERS[domain.style.paging]
        self.next_key = self.style.spell("next", self.pager.key)
        self._owner, self._taken = owner, set(_RESERVED)
        self.operations: dict[Operation, type[Action]] = {verb: self._write(verb) for verb in domain.verbs}
        self.operations |= {lookup: self._look_up(lookup) for lookup in domain.lookups}
        self.lists = {table: self._list(table) for table in domain.visible}
        self.reads = {table: self._read(table) for table in domain.visible}
        tables = [tool for table in domain.visible for tool in (self.lists[table], self.reads[table])]
        own = [*tables, *self.operations.values()]
        self.catalog = ChatCatalog(own) if chat else Catalog([*own, *COMMON])

    def call(
        self,
        operation: Operation,
        record_id: str | None,
        values: Mapping[str, Any],
        today: int,
        options: Options = NO_OPTIONS,
    ) -> Action:
        arguments = {operation.takes[n].key: operation.takes[n].encode(v, today) for n, v in values.items()}
        arguments |= {each.field.key: each.field.encode(value, today) for each, value in options.items()}
        if isinstance(operation, Verb) and record_id:
            arguments[operation.table.key] = record_id
        return self.operations[operation](**arguments)

    def _list(self, table: Table) -> type[ListRecords]:
        arguments = {field.key: _argument(field.annotation, _filter(field), True) for field in table.filters}
        searched = listed(["id", *(field.says for field in table.searched)], "or")
        arguments["query"] = _argument(str, f"Words in the {searched}.", True)
        arguments[self.pager.key] = _argument(self.pager.annotation, self.pager.description, True)
        does = f"{capital(self.style.lists)} {table.plural}, in brief."
        words = f"{self.style.lists} {_in_latin(table.plural, plural(plain(table.name)))}"
        return self._tool(ListRecords, table, table.app, words, does, arguments)

    def _read(self, table: Table) -> type[ReadRecord]:
        does = f"{capital(self.style.reads)} {one(table.noun)} in full.{_glossary(table)}"
        words = f"{self.style.reads} {_in_latin(table.noun, singular(plain(table.name)))}"
        return self._tool(ReadRecord, table, table.app, words, does, _id_of(table))

    def _write(self, verb: Verb) -> type[Write]:
        arguments = ({} if verb.creates else _id_of(verb.table)) | _arguments(verb)
        return self._tool(Write, verb, verb.app, verb.name, verb.does + _side_effects(verb), arguments)

    def _look_up(self, lookup: Lookup) -> type[LookUp]:
        return self._tool(LookUp, lookup, lookup.app, lookup.name, lookup.does, _arguments(lookup))

    def _tool(self, base: type[A], spec: Any, app: str, words: str, does: str, arguments: Any) -> type[A]:
        system = anyascii(app).lower() if self.style.naming == "app_verb_noun" else ""
        name = self.style.spell(system, words)[:56]
        while name.casefold() in self._taken or not name[0].isalpha():
            name = self.style.spell("run", name)
        self._taken.add(name.casefold())
        tool: Any = pydantic.create_model(name, __base__=base, __doc__=does, __module__=__name__, **arguments)
        owner = self._owner
        tool.operation, tool.spec = name, spec
        if isinstance(spec, Operation):
            tool.prose = tuple(field.key for field in spec.takes.values() if not field.graded)
        tool.__reduce__ = lambda action: (_unpickled, (owner(), name, action.arguments()))
        return tool  # type: ignore[no-any-return]


def _in_latin(words: str, otherwise: str) -> str:
    """Words for a tool's name. Other scripts lose too much in transliteration, so the file's own key serves better."""
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in words if letter.isalpha()}
    return (words if scripts == {"LATIN"} else otherwise).lower()


def _unpickled(env_class: Any, operation: str, arguments: dict[str, Any]) -> Any:
    return env_class.simulator.catalog[operation](**arguments)


def _argument(annotation: Any, description: str, optional: bool = False) -> tuple[Any, Any]:
    if optional:
        return Annotated[annotation, _OR_NULL], pydantic.Field(default=None, description=description)
    return annotation, pydantic.Field(description=description)


def _id_of(table: Table) -> dict[str, Any]:
    return {table.key: _argument(str, f"The {table.noun} id.")}


def _glossary(table: Table) -> str:
    """Explain each field whose name in the API gives no hint of what requests call it."""

    def starts(words: str) -> set[str]:
        return {word[:4] for word in plain(words).lower().split()}

    unexplained = [field for field in table.fields.values() if field.graded and field not in table.filters]
    odd = [field for field in unexplained if not starts(field.name) & starts(field.says)]
    return "".join(f" {field.key}: {field.says}." for field in odd)


def _side_effects(verb: Verb) -> str:
    """Those that its description would hardly lead one to expect."""
    sentences = []
    for effect in verb.effects:
        field, via = effect.target.field, effect.target.via
        replaced = via and not effect.target.given and via[0].name in verb.takes
        whose = "".join(
            f"{'previous ' * bool(replaced and not at)}{link.says}'s " for at, link in enumerate(via)
        )
        if not effect.fixed:
            deed = {1: "adds to", -1: "lowers", 0: "sets"}[effect.sign]
            sentences.append(f" Also {deed} the {whose}{field.says}.")
        elif via:
            sentences.append(f" Also sets the {whose}{field.says} to {_fixed(field, effect.value)}.")
        elif isinstance(field, Day) and not verb.creates and "today" not in verb.does:
            sentences.append(f" Also sets the {field.says}.")
    return "".join(sentences)


def _filter(field: Field) -> str:
    if isinstance(field, Flag):
        return f"Whether marked as {field.says}."
    return f"By {field.says}."


def _arguments(operation: Operation) -> dict[str, Any]:
    arguments = {}
    for name, field in operation.takes.items():
        description = _described(field, operation.title(field))
        if isinstance(operation, Lookup) and name in operation.defaults:
            description += f" Default: {_fixed(field, operation.defaults[name])}."
        arguments[field.key] = _argument(_type_of(field), description, name in operation.optional)
    return arguments | {option.field.key: _option(option) for option in operation.options}


def _option(option: Option) -> tuple[Any, Any]:
    field = option.field
    description = _described(field, field.title)
    if option.does:
        description = f"{option.does.removesuffix('.')}, {field.hint}." if field.hint else option.does
    if option.default is not None:
        description += f" Default: {_fixed(field, option.default)}."
    return _argument(_type_of(field), description, True)


def _type_of(field: Field) -> Any:
    if isinstance(field, Several):
        return GenericAlias(list, _type_of(field.item))
    members = {
        each.key: Annotated[_type_of(each), pydantic.Field(description=_described(each, each.title))]
        for each in field.members
    }
    return TypedDict(field.name, members) if members else field.annotation  # type: ignore[operator]


def _described(field: Field, title: str) -> str:
    if isinstance(field, Link):
        return f"The {field.says} id" + f" ({one(field.to.noun)})" * (field.to.noun not in field.says) + "."
    if isinstance(field, Flag):
        return f"True for {plain(field.says)}."
    return f"The {title}, {field.hint}." if field.hint else f"The {title}."


def _fixed(field: Field, value: Any) -> str:
    if isinstance(field, Several):
        return ", ".join(_fixed(field.item, each) for each in value) or "none"
    if isinstance(field, Day):
        return f"{value} days from today" if value else "today"
    return str(value).lower() if isinstance(field, Flag) else str(field.encode(value, 0))
