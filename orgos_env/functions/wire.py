"""Between a function's own values and the JSON data that a model sends and reads."""

import dataclasses
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum, EnumType
from pathlib import Path
from types import GenericAlias, NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin
from uuid import UUID

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from orgos_env.core import Result

FORMS: Mapping[type, str] = {
    date: "2031-03-09",
    datetime: "2031-03-09T14:30:00",
    time: "14:30:00",
    timedelta: "PT45M",
    Decimal: "12.50",
}
"""The types that travel as text, and that an agent may work out, each with an example."""
_TEXTS = (*FORMS, UUID, Path)


def wire_type(annotation: Any) -> Any:
    """The type in which a model sends an argument, or `None` if it cannot.

    >>> wire_type(set[date] | None), wire_type(dict)
    (list[str] | None, None)
    """
    origin, args = get_origin(annotation), get_args(annotation)
    if inner := getattr(annotation, "__supertype__", None) or getattr(annotation, "__value__", None):
        return wire_type(inner)
    if origin is Annotated:
        return wire_type(args[0])
    if isinstance(annotation, EnumType) or origin is Literal:
        values = tuple(as_data(value) for value in args or annotation if value is not None)
        listed: Any = Literal[values] if len(set(map(type, values))) == 1 else None
        return listed and (listed | None if None in args else listed)
    if origin in (Union, UnionType):
        kinds = {wire_type(arg) for arg in args if arg is not NoneType}
        kind = float if kinds == {int, float} else kinds.pop() if len(kinds) == 1 else None
        return kind and (kind | None if NoneType in args else kind)
    if isinstance(origin, type) and issubclass(origin, Mapping) and args:
        item = wire_type(args[1])
        return item and GenericAlias(dict, (str, item))
    if isinstance(origin, type) and issubclass(origin, Iterable):
        items = {wire_type(arg) for arg in args if arg is not ...}
        return GenericAlias(list, (items.pop(),)) if len(items) == 1 and all(items) else None
    return annotation if annotation in (str, int, float, bool) else str if annotation in _TEXTS else None


def form_of(annotation: Any) -> str | None:
    """An example of the text that stands for a value of this type, or for its items, if it is one of `FORMS`."""
    inner = filter(None, map(form_of, get_args(annotation)))
    return FORMS.get(annotation) if isinstance(annotation, type) else next(inner, None)


def as_result(value: object) -> Result:
    """A result is an object, and the key `error` is kept for refusals."""
    data = as_data(value)
    return data if isinstance(data, dict) and "error" not in data else {"result": data}


def as_data(value: Any, within: tuple[int, ...] = ()) -> Any:
    """JSON data that shares nothing with the value, and is the same in every process."""
    if isinstance(value, Enum):
        return as_data(value.value)
    if isinstance(value, str | int | None):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if id(value) in within:
        return "..."
    within = (*within, id(value))
    if (fields := _public_fields(value)) is not None:
        return {str(as_data(key)): as_data(item, within) for key, item in fields.items()}
    if hasattr(value, "tolist"):
        return as_data(value.tolist())
    if isinstance(value, Collection | Iterator) and not isinstance(value, bytes):
        items = [as_data(item, within) for item in value]
        return sorted(items, key=repr) if isinstance(value, Set) else items
    return to_jsonable_python(value, fallback=str, bytes_mode="base64")


def _public_fields(value: Any) -> Mapping[Any, Any] | None:
    if isinstance(value, Mapping):
        return value
    if isinstance(value, BaseModel):
        return value.model_dump()
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
    elif hasattr(value, "__dict__") and not isinstance(value, Iterable):
        names = list(vars(value))
    else:
        return None
    return {name: getattr(value, name) for name in names if not name.startswith("_")}
