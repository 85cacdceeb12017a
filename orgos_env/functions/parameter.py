"""One parameter of a user's function: how a model sends it, and what the function then gets."""

import copy
import inspect
import warnings
from collections.abc import Iterable, Mapping, MutableMapping, MutableSequence, MutableSet
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import EnumType
from functools import cached_property
from pathlib import Path
from types import GenericAlias, NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin
from uuid import UUID

from pydantic import Field, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from typing_extensions import TypedDict, is_typeddict

from orgos_env.core import Refusal
from orgos_env.core.result import echo
from orgos_env.core.shape import fields_of, left_out, shape_of
from orgos_env.functions.data import NotData, as_data, is_set
from orgos_env.functions.limits import limits

_FORMS: Mapping[type, str] = {
    date: "2031-03-09",
    datetime: "2031-03-09T14:30:00",
    time: "14:30:00",
    timedelta: "PT45M",
    Decimal: "12.50",
}
"""The types that travel as text, and that an agent may work out, each with an example."""
_TEXTS = (*_FORMS, UUID, Path)
_TYPES = (
    "str, int, float, bool, a Literal, an Enum, a date or time, a Decimal, or a list, a dict, "
    "a pydantic model, a TypedDict or a dataclass of these that does not hold itself"
)


class Intake:
    """How a function gets one argument.

    Attributes:
        form: An example, if it takes a date, a time or a decimal as text.
    """

    def __init__(self, declared: inspect.Parameter, hint: Any) -> None:
        self.name, default, self.form = declared.name, declared.default, _form_of(hint)
        self._info = info = FieldInfo.from_annotated_attribute(
            hint, Field() if default is declared.empty else default
        )
        self.is_required = info.is_required()
        # Python would pass a `Field` itself, and let one call's changes to a default reach other episodes.
        is_mutable = isinstance(default, MutableSequence | MutableMapping | MutableSet)
        self.needs_default = is_mutable or default is declared.empty or isinstance(default, FieldInfo)

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        constrained: Any = Annotated[(_readable(self._info.annotation), *self._info.metadata, None)]
        return TypeAdapter(constrained)

    def default(self, earlier: dict[str, Any]) -> Any:
        if self._info.default_factory:
            return self._info.get_default(call_default_factory=True, validated_data=earlier)
        return copy.deepcopy(self._info.default) if self.needs_default else self._info.default

    def convert(self, sent: Any) -> Any:
        if isinstance(sent, float) and sent.is_integer() and int in get_args(self._info.annotation):
            sent = int(sent)  # An `int | float` travels as a float.
        try:
            value = self._adapter.validate_python(sent)
        except ValidationError as error:
            problem = error.errors()[0]
            has_members = shape_of(self._info.annotation).core.members
            where = ".".join(map(str, (self.name, *problem["loc"]))) if has_members else self.name
            raise Refusal("invalid_arguments", f"{echo(where)}: {problem['msg']}.") from None
        # The order in which a set yields its items depends on the order in which they went in.
        return type(value)(sorted(value, key=repr)) if is_set(value) else value


class Parameter(Intake):
    """One whose schema comes from its type and its description.

    Attributes:
        kind, field: Its declaration in the tool's action.
        is_verbatim: Whether it can hold a word such as "N/A", or be empty.
    """

    def __init__(self, tool: str, declared: inspect.Parameter, hint: Any, description: str | None) -> None:
        super().__init__(declared, hint)
        self.kind, info = sent_type(hint), self._info
        if self.kind is None:
            raise TypeError(
                f"A model cannot send {declared} to {tool}. Change its type to {_TYPES}, or give `schemas`."
            )
        if info.validation_alias:
            raise TypeError(f"The parameter {self.name} of {tool} has an alias. Give it that name instead.")
        if not (description := description or info.description):
            raise TypeError(
                f"The docstring of {tool} does not describe {self.name}. "
                f'Add a section "Args:" with the line "{self.name}: What it is." for the model to read.'
            )
        details = _details(info, description)
        details["json_schema_extra"] = self._limits() or None
        self.description = details["description"]
        # The action's default never reaches the function, so the user's factory need not run for it.
        self.field = left_out(**details) if info.default_factory else Field(info.default, **details)
        shape = shape_of(self.kind)
        is_text = shape.kind is str and not shape.values and not self.form
        self.is_verbatim = is_text or bool(shape.item or shape.members)

    def _limits(self) -> dict[str, Any]:
        """A default that is no value of the type, such as a sentinel, is not shown."""
        with warnings.catch_warnings(action="ignore"):  # Of a member's default that is no JSON.
            schema = self._adapter.json_schema()
        if not self.is_required and not self._info.default_factory:
            with suppress(ValidationError, NotData):
                self._adapter.validate_python(self._info.default)
                schema["default"] = as_data(self._info.default)
        return limits(schema, schema.get("$defs", {}))


def sent_type(annotation: Any, within: tuple[Any, ...] = ()) -> Any:
    """The type in which a model sends an argument, or `None` if it cannot.

    >>> sent_type(set[date] | None), sent_type(dict)
    (list[str] | None, None)
    """
    origin, args = get_origin(annotation), get_args(annotation)
    if inner := getattr(annotation, "__supertype__", None) or getattr(annotation, "__value__", None):
        return sent_type(inner, within)
    if origin is Annotated:
        return sent_type(args[0], within)
    if isinstance(annotation, EnumType) or origin is Literal:
        values = tuple(as_data(value) for value in args or annotation if value is not None)
        listed: Any = Literal[values] if len(set(map(type, values))) == 1 else None
        return listed and (listed | None if None in args else listed)
    if origin in (Union, UnionType):
        kinds = {sent_type(arg, within) for arg in args if arg is not NoneType}
        kind = float if kinds == {int, float} else kinds.pop() if len(kinds) == 1 else None
        return kind and (kind | None if NoneType in args else kind)
    if isinstance(origin, type) and issubclass(origin, Mapping) and args:
        item = sent_type(args[1], within)
        return item and GenericAlias(dict, (str, item))
    if isinstance(origin, type) and issubclass(origin, Iterable):
        items = {sent_type(arg, within) for arg in args if arg is not ...}
        return GenericAlias(list, (items.pop(),)) if len(items) == 1 and all(items) else None
    if annotation not in within and (fields := fields_of(annotation)):
        return _sent_object(annotation, fields, within)
    return annotation if annotation in (str, int, float, bool) else str if annotation in _TEXTS else None


def _sent_object(kind: type, fields: Mapping[str, FieldInfo], within: tuple[Any, ...]) -> Any:
    """It travels as plain data, so that the user's own class alone fills in defaults and runs validators."""
    members = {}
    for name, info in fields.items():
        if info.validation_alias not in (None, name):
            raise TypeError(f"The member {name} of {kind.__name__} has an alias. Give it that name instead.")
        if not (sent := sent_type(info.annotation, (*within, kind))):
            return None
        members[name] = Annotated[sent, Field(**_details(info, info.description))]
    return _typed_dict(kind, members)


def _details(info: FieldInfo, description: str | None) -> dict[str, Any]:
    if form := _form_of(info.annotation):
        description = f"{description or ''} Written like {form}.".lstrip()
    return {"description": description, "examples": as_data(info.examples) or ([form] if form else None)}


def _readable(annotation: Any) -> Any:
    """With each `TypedDict` as that of `typing_extensions`. Before Python 3.12, pydantic reads no other."""
    if is_typeddict(annotation):
        fields = fields_of(annotation).items()
        return _typed_dict(
            annotation,
            {name: Annotated[(_readable(each.annotation), *each.metadata, None)] for name, each in fields},
        )
    origin, args = get_origin(annotation), get_args(annotation)
    if (readable := tuple(map(_readable, args))) == args:
        return annotation
    generic: Any = Union if origin is UnionType else origin
    return generic[readable]


def _typed_dict(kind: type, members: Mapping[str, Any]) -> Any:
    """With these types for the members of a class."""
    optional = {
        name: NotRequired[members[name]] for name, each in fields_of(kind).items() if not each.is_required()
    }
    return TypedDict(kind.__name__, {**members, **optional})  # type: ignore[operator]


def _form_of(annotation: Any) -> str | None:
    """An example of the text that stands for a value of this type, or for its items, if it is one of `_FORMS`."""
    inner = filter(None, map(_form_of, get_args(annotation)))
    return _FORMS.get(annotation) if isinstance(annotation, type) else next(inner, None)
