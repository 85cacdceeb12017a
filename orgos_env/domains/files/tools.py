"""Which tools a file's tables have, and the tools that it shows as a real API does."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from orgos_env.core import Draw
from orgos_env.core.english import listed
from orgos_env.core.result import echo, to_text
from orgos_env.core.shape import shape_of
from orgos_env.domains.api.common import COMMON_TOOLS
from orgos_env.domains.api.describing import Signature, of_list, of_operation, of_read
from orgos_env.domains.api.paging import PAGERS
from orgos_env.domains.errors import DomainError, unknown
from orgos_env.domains.files.fields import Builder, at
from orgos_env.domains.model.domain import Operation, Verb
from orgos_env.domains.model.effects import ANY_DAY
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.populating import stated
from orgos_env.domains.model.table import Link, Table
from orgos_env.domains.model.tool import OwnTool
from orgos_env.domains.model.wording import SUBJECT
from orgos_env.domains.spec import FieldSpec, Schema, TableSpec, ToolSpec

_TYPING_KEYS = {"type", "enum", "const", "anyOf", "oneOf", "allOf", "$ref"}
_TURNS = {"query": "word", "offset": 10, "page": 2, "cursor": "c0a1b2c3d"}
_SAMPLES = 12


class OwnTools:
    """They are `shown` in the file's own style alone, since each other style is to look different."""

    def __init__(self, builder: Builder, constants: Mapping[str, object], shown: bool) -> None:
        self._builder, self._constants, self._shown = builder, constants, shown
        self._places = dict.fromkeys(COMMON_TOOLS, "A tool that every domain has")

    def about(self, about: str) -> str:
        """The agent must be told the constants."""
        told = [f"{name} is {to_text(value)}" for name, value in self._constants.items()]
        return f"{about.rstrip('.')} (in calls, {listed(told)})" if told and self._shown else about

    def equip(self, table: Table, spec: TableSpec) -> None:
        """Settle what its lists take and show. Without a tool that reads one record, they show everything."""
        place, style, fields = f"tables.{table.name}", self._builder.style, [*table.fields.values()]
        table.tools = dict.fromkeys(kind for kind, has in (("list", spec.list_), ("read", spec.read)) if has)
        if not spec.list_:
            table.columns, table.filters, table.searches = [], [], False
        elif not spec.read:
            table.columns = fields
        if self._shown and isinstance(spec.list_, ToolSpec):
            filters = [each for each in fields if each.filterable or each.searchable]
            meanings = _by_name(filters) | {key: key for key in _TURNS}
            names = self._names(f"{place}.list", spec.list_, meanings)
            if names is not None:
                _narrow(f"{place}.list.arguments", table, names)
            table.tools["list"] = self._tool(
                f"{place}.list", spec.list_, names, of_list(table, style), filters
            )
        if self._shown and isinstance(spec.read, ToolSpec):
            names, link = self._names(f"{place}.read", spec.read, _as_subject(table)), self._id_of(table)
            table.tools["read"] = self._tool(f"{place}.read", spec.read, names, of_read(table, style), [link])
        for field in table.columns:
            field.listed = True

    def of(self, place: str, spec: ToolSpec | None, operation: Operation) -> OwnTool | None:
        if not (spec and self._shown):
            return None
        fields = [*operation.takes.values(), *(option.field for option in operation.options)]
        meanings = _by_name(fields)
        if isinstance(operation, Verb) and not operation.creates:
            meanings = _as_subject(operation.table) | meanings
            fields.append(self._id_of(operation.table))
        return self._tool(place, spec, self._names(place, spec, meanings), of_operation(operation), fields)

    def _id_of(self, table: Table) -> Link:
        return Link(table.key, FieldSpec(type="link", to=table.name), self._builder.style).leading_to(table)

    def _names(self, place: str, spec: ToolSpec, meanings: Mapping[str, str]) -> dict[str, str] | None:
        """For each key, the argument that stands for it."""
        if spec.arguments is None:
            return None
        names: dict[str, str] = {}
        for name, schema in spec.arguments.items():
            meant = schema.get("is", name not in self._constants and name)
            if meant is False:
                continue
            with at(f"{place}.arguments.{_shown(name)}"):
                if not isinstance(meant, str) or meant not in meanings:
                    advice = "Say with `is` what it stands for, or give `is = false` if it is not simulated."
                    raise ValueError(f"{unknown('value', str(meant), meanings)} {advice}")
                if names.setdefault(meanings[meant], name) != name:
                    raise ValueError(f"{echo(names[meanings[meant]])} stands for the same.")
        return names

    def _tool(
        self,
        place: str,
        spec: ToolSpec,
        names: dict[str, str] | None,
        derived: Signature,
        fields: Iterable[Field],
    ) -> OwnTool:
        from orgos_env.core.exact import exact_action  # It takes a while, and no built-in domain needs it.

        if (other := self._places.setdefault(spec.name, place)) != place:
            raise DomainError(f"{place}.name: {other} has the same name.")
        names = {key: key for key in derived.arguments} if names is None else names
        if missing := [key for key in derived.arguments if key not in names]:
            raise DomainError(f"{place}.arguments: None stands for {missing[0]}. Add one, with `is`.")
        given = {name: {} for name in names.values()} if spec.arguments is None else spec.arguments
        constants = {name: self._constants[name] for name in given if name in self._constants}
        constants = {name: value for name, value in constants.items() if "is" not in given[name]}
        properties = {name: _property(name, given[name], names, derived, constants) for name in given}
        needed = {names[key] for key, (_, info) in derived.arguments.items() if info.is_required()}
        needed.update(constants)
        parameters = {"type": "object", "properties": properties}
        parameters |= {"required": [name for name in given if name in needed]} if needed else {}
        description = derived.does if spec.description is None else spec.description
        function = {"name": spec.name, "description": description, "parameters": parameters | spec.parameters}
        with at(place):
            prose = tuple(names[key] for key in derived.prose if key in names)
            action = exact_action({"type": "function", "function": function}, derived.kind, prose)
        idle = {name: each.get("default") for name, each in properties.items() if name not in names.values()}
        tool = OwnTool(action, names, idle | constants, constants)
        samples = {field.key: self._samples(field) for field in fields}
        return _checked(place, tool, {key: samples.get(key) or [_TURNS[key]] for key in names}, needed)

    def _samples(self, field: Field) -> list[Any]:
        """Values that requests ask for, with the ends of a range and all of a choice."""
        draw, forms = Draw("samples"), {table.kind: table.ids for table in self._builder.tables.values()}
        values = [stated(field, draw, lambda kind: forms[kind].some(20, draw)) for _ in range(_SAMPLES)]
        if field.ranked:
            values += [field.pool[0], field.pool[-1]]
        elif field.filterable and not isinstance(field, Link):
            values += field.pool
        return [field.encode(value, ANY_DAY) for value in dict.fromkeys(values)]


def _by_name(fields: Iterable[Field]) -> dict[str, str]:
    return {name: field.key for field in fields for name in (field.key, field.name)}


def _as_subject(table: Table) -> dict[str, str]:
    return dict.fromkeys((SUBJECT, "id", table.key), table.key)


def _shown(name: str) -> str:
    return repr(name)[1:-1][:40]


def _narrow(place: str, table: Table, names: Mapping[str, str]) -> None:
    """A list has the filters, the query and the paging that its arguments stand for, and no others."""
    paging = [key for key in PAGERS if key in names]
    if paging[1:]:
        raise DomainError(f"{place}: A list turns its pages in one way, and this has {listed(paging)}.")
    table.paging, table.searches = next(iter(paging), None), "query" in names
    table.filters = [field for field in table.fields.values() if field.key in names]
    table.columns = [field for field in table.fields.values() if field in (*table.columns, *table.filters)]


def _property(
    name: str, given: Schema, names: Mapping[str, str], derived: Signature, constants: Mapping[str, object]
) -> Schema:
    """A schema that has a type is shown as it is. Any other gets what it lacks."""
    own = {key: value for key, value in given.items() if key != "is"}
    if own.keys() & _TYPING_KEYS:
        return own
    if name in constants:
        return shape_of(type(constants[name])).json_schema() | own
    for annotation, info in (derived.arguments[key] for key in names if names[key] == name):
        return shape_of(annotation).json_schema() | {"description": info.description} | own
    return own


def _checked(place: str, tool: OwnTool, samples: Mapping[str, Sequence[Any]], needed: set[str]) -> OwnTool:
    """The schema must take the calls that requests need. A list may be stricter, and is then asked for less."""
    schema, is_list = tool.schema, place.endswith(".list")
    parts, values = schema.parameters["properties"], {tool.names[key]: each for key, each in samples.items()}
    for name, some in (values | {name: [value] for name, value in tool.fixed.items()}).items():
        refused = [value for value in some if not schema.accepts(parts.get(name, False), value)]
        if refused and (len(refused) == len(some) or not is_list):
            raise DomainError(
                f"{place}.arguments.{_shown(name)}: Its schema refuses {echo(to_text(refused[0]))}, "
                "which a request can need. Change the schema, or the values that are drawn."
            )
    fixed, turns = dict(tool.fixed), {tool.names.get(key) for key in PAGERS}
    for name in [name for name in schema.parameters.get("required", ()) if name not in needed]:
        if schema.accepts(parts.get(name, False), tool.idle.get(name)):
            fixed[name] = tool.idle.get(name)
        elif not (is_list and name in values and name not in turns):
            raise DomainError(
                f"{place}.parameters.required: Nothing gives {echo(name)} a value in every call."
            )
    return replace(tool, fixed=fixed)
