"""A user's function under a schema that is given outright."""

import copy
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Literal

from orgos_env.core import Action
from orgos_env.core.exact import exact_action
from orgos_env.core.result import suggest
from orgos_env.core.schemas.refs import SchemaError
from orgos_env.functions.grounds import letters
from orgos_env.functions.parameter import Intake
from orgos_env.functions.snapshot import leaves
from orgos_env.functions.tool import Mistakes, Tool, name_of

Schema = Mapping[str, Any]


class GivenTool(Tool):
    """The schema alone says what a model may send. Where a parameter has a type, the function gets that."""

    def __init__(
        self,
        function: Callable[..., object],
        mistakes: Mistakes,
        schema: Schema,
        hints: Mapping[str, Any] | None = None,
    ) -> None:
        try:
            self._schema, self._exact = schema, exact_action(schema).exact_schema
        except SchemaError as error:
            raise SchemaError(f"The schema of {schema['function']['name']} cannot be used. {error}") from None
        declared = self._take(function, mistakes, self._exact.name)
        named = [each for each in declared if each.kind is not each.VAR_KEYWORD]
        self._hints = hints or {
            each.name: Any if each.annotation is each.empty else self._hint(each) for each in named
        }
        self._intakes = {each.name: Intake(each, self._hints[each.name]) for each in named}
        spelled = {letters(each.name): each.name for each in named}
        self._names = {
            name: name if name in self._intakes else spelled.get(letters(name), name)
            for name in self._exact.shape.members
        }
        """By each argument, the function's own name for it."""
        properties = self._exact.parameters.get("properties", {})
        self._defaults = {
            name: each["default"]
            for name, each in properties.items()
            if isinstance(each, dict) and "default" in each
        }
        self._check(takes_any=len(named) < len(declared))

    def __reduce__(self) -> tuple[Any, ...]:
        return GivenTool, (self.function, self.mistakes, self._schema, self._hints)

    def _check(self, takes_any: bool) -> None:
        for name, own in self._names.items():
            if own not in self._intakes and not takes_any:
                raise TypeError(
                    f"The schema of {self.name} has the argument {name}, and the function lacks it."
                )
        fields = self._exact.shape.fields
        sure = {
            own for name, own in self._names.items() if fields[name].is_required() or name in self._defaults
        }
        for own, intake in self._intakes.items():
            if intake.is_required and own not in sure:
                raise TypeError(
                    f"{self.name} needs {own}, which its schema does not require. Give the parameter a default."
                )

    @property
    def manual(self) -> str:
        return "\n".join(text for _, text in leaves(dict(self._schema)) if isinstance(text, str))

    def sent(self, args: tuple[object, ...], kwargs: dict[str, object]) -> dict[str, object]:
        names = {own: name for name, own in self._names.items()}
        return {names.get(own, own): value for own, value in (super().sent(args, {}) | kwargs).items()}

    def bind(self, sent: Mapping[str, object]) -> Callable[[object], object]:
        """What is left out has the schema's default, since that is the one that a model was told."""
        values = {
            self._names.get(name, name): value
            for name, value in {**copy.deepcopy(self._defaults), **sent}.items()
        }
        others = {name: value for name, value in values.items() if name not in self._intakes}
        return partial(super().bind(values), **others)

    def action_type(self, kind: Literal["read", "write"], reduce: Callable[[Action], Any]) -> type[Action]:
        return exact_action(self._schema, kind)


def given_tools(
    functions: list[tuple[str, Callable[..., object]]], mistakes: Mistakes, schemas: Iterable[Schema]
) -> list[Tool]:
    """Each function under the schema with its name, in whatever spelling, or else under its own."""
    names = [name or name_of(function) for name, function in functions]
    found: dict[int, Schema] = {}
    for schema in map(_in_openai_form, schemas):
        name = schema["function"]["name"]
        fitting = [at for at, own in enumerate(names) if own == name]
        fitting += [at for at, own in enumerate(names) if letters(own) == letters(name)]
        if not fitting:
            raise TypeError(f"No function is named as the schema {name!r} is. {suggest(name, names)}")
        if found.setdefault(fitting[0], schema) is not schema:
            raise TypeError(f"Two schemas are for the function {names[fitting[0]]}.")
    return [
        GivenTool(function, mistakes, found[at]) if at in found else Tool(function, mistakes, name)
        for at, (name, function) in enumerate(functions)
    ]


def _in_openai_form(schema: Any) -> Schema:
    match schema:
        case {"function": {"name": str()}}:
            return dict(schema)
        case {"name": str()}:
            names = {"inputSchema": "parameters", "input_schema": "parameters"}
            kept = ("name", "description", "parameters", *names)
            function = {names.get(key, key): value for key, value in schema.items() if key in kept}
            return {"type": "function", "function": function}
    raise TypeError("schemas is a list of tools in OpenAI's or MCP's form, each with a name.")
