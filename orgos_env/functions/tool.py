"""A user's function as an operation."""

import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping
from types import NoneType, SimpleNamespace
from typing import Any, get_args, get_type_hints

from pydantic import Field, TypeAdapter, ValidationError, create_model
from pydantic.fields import FieldInfo

from orgos_env.core import Action, Finish, Refusal
from orgos_env.functions.docstring import read_docstring
from orgos_env.functions.wire import as_data, form_of, wire_type

_TYPES = (
    "str, int, float, bool, a Literal, an Enum, a date or time, a Decimal, or a list or dict of one of these"
)


class Tool:
    """A function whose first parameter is the state. It is checked when the tool is made.

    Attributes:
        signature: Without the state.
        forms: An example for each parameter that takes a date, a time or a decimal as text.
    """

    def __init__(self, function: Callable[..., object], hints: Mapping[str, Any] | None = None) -> None:
        self.function, self.name = function, _name(function)
        self.description, descriptions = read_docstring(function.__doc__ or "")
        if not self.description:
            raise TypeError(f"{self.name} needs a docstring, which tells the model what the tool does.")
        parameters = list(inspect.signature(function).parameters.values())
        if not parameters or parameters[0].kind > inspect.Parameter.POSITIONAL_OR_KEYWORD:
            raise TypeError(f"{self.name} needs a first parameter, which takes the state.")
        self.signature = inspect.Signature(parameters[1:])
        self.forms: dict[str, str] = {}
        self._adapters: dict[str, TypeAdapter[Any]] = {}
        self._fields: dict[str, Any] = {}
        self._hints = hints or {parameter.name: self._hint(parameter) for parameter in parameters[1:]}
        for parameter in parameters[1:]:
            self._declare(parameter, descriptions.get(parameter.name))

    def __reduce__(self) -> tuple[Any, ...]:
        """With its types, which a function that travels without its module cannot look up."""
        return Tool, (self.function, self._hints)

    @property
    def manual(self) -> str:
        """All that a model reads of it."""
        return "\n".join([self.description, *(field.description for _, field in self._fields.values())])

    def _declare(self, parameter: inspect.Parameter, description: str | None) -> None:
        name, hint = parameter.name, self._hints[parameter.name]
        if (kind := wire_type(hint)) is None:
            raise TypeError(f"A model cannot send {parameter} to {self.name}. Change its type to {_TYPES}.")
        if not (description := description or FieldInfo.from_annotation(hint).description):
            raise TypeError(
                f"The docstring of {self.name} does not describe {name}. "
                f'Add a section "Args:" with the line "{name}: What it is." for the model to read.'
            )
        if form := form_of(hint):
            self.forms[name], description = form, f"{description} Written like {form}."
        # A null counts as left out, so what may be `None` cannot be required.
        required = parameter.default is parameter.empty and NoneType not in get_args(kind)
        default = (
            ... if required else None if parameter.default is parameter.empty else as_data(parameter.default)
        )
        self._fields[name] = kind, Field(default, description=description, examples=[form] if form else None)
        self._adapters[name] = TypeAdapter(hint)

    def _hint(self, parameter: inspect.Parameter) -> Any:
        name = parameter.name
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD) or name.startswith("_"):
            raise TypeError(
                f"A model cannot send {parameter} to {self.name}. Give each parameter a plain name."
            )
        if parameter.annotation is parameter.empty:
            raise TypeError(f"The parameter {name} of {self.name} needs a type, such as `{name}: str`.")
        # One at a time, since the types of the state and of the result need not be importable.
        holder = SimpleNamespace(__annotations__={name: parameter.annotation})
        try:
            scope = getattr(inspect.unwrap(self.function), "__globals__", {})
            return get_type_hints(holder, scope, include_extras=True)[name]
        except NameError as error:
            message = (
                f"The type of {name} in {self.name} is unknown: {error}. Define it at the top of the module."
            )
            raise TypeError(message) from None

    def action_type(self, kind: str, reduce: Callable[[Action], Any]) -> type[Action]:
        """A new class of action. `reduce` says how its instances pickle."""
        forms = self.forms

        def references(action: Action) -> Iterator[str]:
            worked_out = {str(vars(action)[name]) for name in forms}
            return (value for value in Action.references(action) if value not in worked_out)

        name = self.name.title().replace("_", "")
        with warnings.catch_warnings(action="ignore"):  # A parameter may be named as a member of `Action` is.
            made = create_model(name, __base__=Action, __doc__=self.description, **self._fields)
        made.__pydantic_fields__ = {
            name: made.model_fields[name] for name in self._fields
        }  # Such a one came first.
        members = {
            name: inspect.getattr_static(Action, name) for name in self._fields if hasattr(Action, name)
        }
        members |= {"operation": self.name, "kind": kind, "references": references, "choices": made.choices}
        members["__reduce__"] = lambda action: reduce(action)
        for name, member in members.items():
            setattr(made, name, _Member(member) if name in self._fields else member)
        action_type: type[Action] = made
        return action_type

    def bind(self, arguments: Mapping[str, object]) -> inspect.BoundArguments:
        """Arguments in the function's own types. Those left out keep the function's defaults."""
        bound = self.signature.bind_partial()
        for name, parameter in self.signature.parameters.items():
            if (value := arguments.get(name)) is not None:
                bound.arguments[name] = self._convert(name, value)
            else:
                bound.arguments[name] = None if parameter.default is parameter.empty else parameter.default
        return bound

    def _convert(self, name: str, value: object) -> object:
        try:
            return self._adapters[name].validate_python(value)
        except ValidationError as error:
            raise Refusal("invalid_arguments", f"'{name}': {error.errors()[0]['msg']}.") from None


Tools = Mapping[str, Tool]


class _Member:
    """Keeps a member of `Action` in sight when an argument, such as `kind`, has its name."""

    def __init__(self, member: Any) -> None:
        self._member = member

    def __get__(self, action: object, owner: type) -> Any:
        return self._member.__get__(action, owner) if hasattr(self._member, "__get__") else self._member

    def __set__(self, action: object, value: object) -> None:
        raise AttributeError("An action is frozen.")


def _name(function: object) -> str:
    name = getattr(function, "__name__", "")
    if not callable(function) or not name.isidentifier() or name.startswith("_") or name == Finish.operation:
        raise TypeError(
            f"{name or function!r} cannot be a tool. Define a function with `def`, "
            "under a name that is not `finish` and has no leading underscore."
        )
    if inspect.iscoroutinefunction(function):
        raise TypeError(f"{name} is async. Make it a plain function: it works on a state in memory.")
    return name
