"""One parameter of a user's function: how a model sends it, and what the function then gets."""

import copy
import inspect
from collections.abc import Iterable, Mapping, MutableMapping, MutableSequence, MutableSet
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import EnumType
from pathlib import Path
from types import GenericAlias, NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin
from uuid import UUID

from pydantic import Field, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from orgos_env.core import Refusal
from orgos_env.core.shape import shape_of
from orgos_env.functions.data import as_data, is_set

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
    "str, int, float, bool, a Literal, an Enum, a date or time, a Decimal, or a list or dict of one of these"
)


class Parameter:
    """
    Attributes:
        kind, field: Its declaration in the tool's action.
        form: An example, if it takes a date, a time or a decimal as text.
        is_verbatim: Whether it can hold a word such as "N/A", or be empty.
    """

    def __init__(self, tool: str, declared: inspect.Parameter, hint: Any, description: str | None) -> None:
        self.name, default = declared.name, declared.default
        self._info = info = FieldInfo.from_annotated_attribute(
            hint, Field() if default is declared.empty else default
        )
        self.kind, self.form = sent_type(hint), _form_of(hint)
        if self.kind is None:
            raise TypeError(f"A model cannot send {declared} to {tool}. Change its type to {_TYPES}.")
        if info.validation_alias:
            raise TypeError(f"The parameter {self.name} of {tool} has an alias. Give it that name instead.")
        if not (description := description or info.description):
            raise TypeError(
                f"The docstring of {tool} does not describe {self.name}. "
                f'Add a section "Args:" with the line "{self.name}: What it is." for the model to read.'
            )
        self.description = f"{description} Written like {self.form}." if self.form else description
        # The action's default never reaches the function, so the user's factory need not run for it.
        absent: Any = {"default_factory": tuple} if info.default_factory else {"default": info.default}
        examples = as_data(info.examples) or ([self.form] if self.form else None)
        self.field = Field(**absent, description=self.description, examples=examples)
        shape = shape_of(self.kind)
        is_text = shape.kind is str and not shape.values and not self.form
        self.is_verbatim = is_text or shape.is_list or shape.kind is dict
        constrained: Any = Annotated[(info.annotation, *info.metadata, None)]
        self._adapter: TypeAdapter[Any] = TypeAdapter(constrained)
        # Python would pass a `Field` itself, and let one call's changes to a default reach other episodes.
        is_mutable = isinstance(default, MutableSequence | MutableMapping | MutableSet)
        self.needs_default = is_mutable or default is declared.empty or isinstance(default, FieldInfo)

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
            raise Refusal("invalid_arguments", f"'{self.name}': {error.errors()[0]['msg']}.") from None
        # The order in which a set yields its items depends on the order in which they went in.
        return type(value)(sorted(value, key=repr)) if is_set(value) else value


def sent_type(annotation: Any) -> Any:
    """The type in which a model sends an argument, or `None` if it cannot.

    >>> sent_type(set[date] | None), sent_type(dict)
    (list[str] | None, None)
    """
    origin, args = get_origin(annotation), get_args(annotation)
    if inner := getattr(annotation, "__supertype__", None) or getattr(annotation, "__value__", None):
        return sent_type(inner)
    if origin is Annotated:
        return sent_type(args[0])
    if isinstance(annotation, EnumType) or origin is Literal:
        values = tuple(as_data(value) for value in args or annotation if value is not None)
        listed: Any = Literal[values] if len(set(map(type, values))) == 1 else None
        return listed and (listed | None if None in args else listed)
    if origin in (Union, UnionType):
        kinds = {sent_type(arg) for arg in args if arg is not NoneType}
        kind = float if kinds == {int, float} else kinds.pop() if len(kinds) == 1 else None
        return kind and (kind | None if NoneType in args else kind)
    if isinstance(origin, type) and issubclass(origin, Mapping) and args:
        item = sent_type(args[1])
        return item and GenericAlias(dict, (str, item))
    if isinstance(origin, type) and issubclass(origin, Iterable):
        items = {sent_type(arg) for arg in args if arg is not ...}
        return GenericAlias(list, (items.pop(),)) if len(items) == 1 and all(items) else None
    return annotation if annotation in (str, int, float, bool) else str if annotation in _TEXTS else None


def _form_of(annotation: Any) -> str | None:
    """An example of the text that stands for a value of this type, or for its items, if it is one of `_FORMS`."""
    inner = filter(None, map(_form_of, get_args(annotation)))
    return _FORMS.get(annotation) if isinstance(annotation, type) else next(inner, None)
