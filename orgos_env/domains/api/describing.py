"""What a derived tool says of itself and of its arguments."""

from collections.abc import Mapping
from types import GenericAlias
from typing import Annotated, Any, Literal, NamedTuple

import pydantic
from typing_extensions import TypedDict

from orgos_env.core.english import capital, listed, one
from orgos_env.domains.api.paging import PAGERS
from orgos_env.domains.model.domain import Lookup, Operation, Verb
from orgos_env.domains.model.english import plain
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.option import Option
from orgos_env.domains.model.quantities import Day
from orgos_env.domains.model.several import Links, Several
from orgos_env.domains.model.style import Style
from orgos_env.domains.model.table import Link, Table
from orgos_env.domains.model.words import Flag

# Null means left out. Saying so in every optional argument's schema would lengthen each prompt.
_OR_NULL = pydantic.WrapValidator(lambda value, check: None if value is None else check(value))


class Signature(NamedTuple):
    """`arguments` has, by its key, each one's annotation and its pydantic field."""

    does: str
    arguments: Mapping[str, Any]
    prose: tuple[str, ...] = ()
    kind: Literal["read", "write"] = "read"


def of_list(table: Table, style: Style) -> Signature:
    arguments = {field.key: _argument(field.annotation, _filter(field), True) for field in table.filters}
    if table.searches:
        searched = listed(["id", *(field.says for field in table.searched)], "or")
        arguments["query"] = _argument(str, f"Words in the {searched}.", True)
    if table.paging:
        arguments[table.paging] = _argument(
            PAGERS[table.paging].annotation, PAGERS[table.paging].description, True
        )
    brief = ", in brief" * ("read" in table.tools)
    return Signature(f"{capital(style.lists)} {table.plural}{brief}.", arguments, ("query",))


def of_read(table: Table, style: Style) -> Signature:
    return Signature(f"{capital(style.reads)} {one(table.noun)} in full.{_glossary(table)}", _id_of(table))


def of_operation(operation: Operation) -> Signature:
    prose = tuple(field.key for field in operation.takes.values() if not field.graded)
    if not isinstance(operation, Verb):
        return Signature(operation.does, _arguments(operation), prose)
    arguments = ({} if operation.creates else _id_of(operation.table)) | _arguments(operation)
    return Signature(operation.does + _side_effects(operation), arguments, prose, "write")


def _argument(annotation: Any, description: str, optional: bool = False) -> tuple[Any, Any]:
    if optional:
        return Annotated[annotation, _OR_NULL], pydantic.Field(default=None, description=description)
    return annotation, pydantic.Field(description=description)


def _id_of(table: Table) -> dict[str, Any]:
    return {table.key: _argument(table.ids.kind, f"The {table.noun} id.")}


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
    if isinstance(field, Links):
        return f"The {title}, as {field.item.to.noun} ids."
    if isinstance(field, Flag):
        return f"True for {plain(field.says)}."
    return f"The {title}, {field.hint}." if field.hint else f"The {title}."


def _fixed(field: Field, value: Any) -> str:
    if isinstance(field, Several):
        return ", ".join(_fixed(field.item, each) for each in value) or "none"
    if isinstance(field, Day):
        return f"{value} days from today" if value else "today"
    return str(value).lower() if isinstance(field, Flag) else str(field.encode(value, 0))
