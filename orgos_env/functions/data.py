"""A function's own values as the JSON data that a model reads."""

import dataclasses
import math
import sys
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, Sequence, Set, Sized, ValuesView
from datetime import date, time, timedelta
from enum import Enum
from functools import cache
from numbers import Number
from pathlib import PurePath
from typing import Any
from uuid import UUID

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from orgos_env.core import Result

VALUES = (str, bytes, Number, Enum, date, time, timedelta, UUID, PurePath, type(None))
"""The types that have no parts."""


class NotData(TypeError):
    """A value that a model cannot be shown, or a state that cannot be copied."""


def as_result(value: object) -> Result:
    """A result is an object, and the key `error` is kept for refusals."""
    data = as_data(value)
    return data if isinstance(data, dict) and "error" not in data else {"result": data}


def drained(value: Any) -> Any:
    """With a list for an iterator, be it the value or in a dict, so that it can be read more than once."""
    if type(value) is dict and any(isinstance(item, Iterator) for item in value.values()):
        return {key: drained(item) for key, item in value.items()}
    return list(value) if isinstance(value, Iterator | KeysView | ValuesView | ItemsView) else value


def as_data(thing: Any, within: tuple[int, ...] = ()) -> Any:
    """JSON data that shares nothing with the value, and is the same in every process."""
    if id(thing) in within:
        return "..."
    value, within = native(thing), (*within, id(thing))
    if isinstance(value, Enum):
        return as_data(value.value)
    if isinstance(value, str | int | None):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, VALUES):
        return to_jsonable_python(value, fallback=str, bytes_mode="base64")
    if isinstance(value, BaseModel):
        return as_data(value.model_dump(), within)
    if isinstance(value, Mapping):
        pairs = [[as_data(key), as_data(item, within)] for key, item in value.items()]
        by_text = {str(key): item for key, item in pairs}
        return by_text if len(by_text) == len(pairs) else pairs  # Such as the keys 1 and "1".
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return as_data(dict(zip(value._fields, value, strict=True)), within)
    if isinstance(value, Sequence | Set | ValuesView):
        items = [as_data(item, within) for item in value]
        return sorted(items, key=repr) if is_set(value) else items
    if fields := _public_fields(value):
        return as_data(fields, within)
    has_text = any("__str__" in vars(base) for base in type(value).__mro__[:-1])
    if not has_text or isinstance(value, Iterable | Sized):  # The text of a container may be cut short.
        raise NotData(
            f"A model cannot be shown a {type(value).__name__}. Return dicts, lists or objects with public fields."
        )
    return str(value)


def is_set(value: object) -> bool:
    return isinstance(value, Set) and not isinstance(value, KeysView | ItemsView)


def native(value: Any) -> Any:
    """One of numpy's or pandas' objects in Python's own types. Anything else is left as it is."""
    if pandas := sys.modules.get("pandas"):
        if value is pandas.NA or value is pandas.NaT:
            return None
        if isinstance(value, pandas.Timestamp | pandas.Timedelta):
            return value.isoformat()
        if isinstance(value, pandas.Series | pandas.DataFrame):
            return _rows(value)
    if not hasattr(type(value), "tolist"):
        return value
    dtype = getattr(value, "dtype", None)
    if names := getattr(dtype, "names", None):
        return {name: value[name] for name in names}
    return (value.astype(str) if getattr(dtype, "kind", "") in ("M", "m") else value).tolist()


def _rows(table: Any) -> Any:
    """A frame's rows or a series' values. Labels that only count them from 0 are left out."""
    index = table.index
    is_labelled = any(index.names) or list(index) != list(range(len(index)))
    if table.ndim == 1 and index.is_unique:
        return table.to_dict() if is_labelled else table.tolist()
    frame = table.reset_index(allow_duplicates=True) if is_labelled else table
    if frame.columns.is_unique:
        return frame.to_dict("records")
    return {"columns": list(frame), "data": list(frame.itertuples(index=False, name=None))}


def _public_fields(value: Any) -> dict[str, Any]:
    """Its public attributes, and each property that stands for a private one."""
    kind: type = type(value)
    if dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind)]
    else:
        names = [*slots(kind), *getattr(value, "__dict__", ())]
    if isinstance(value, Iterable) and any(name.startswith("_") for name in names):
        return {}  # Its items may well be in the private ones.
    bare = (name.removeprefix(f"_{kind.__name__}").lstrip("_") for name in names)
    public = (name for name in bare if name in names or isinstance(getattr(kind, name, None), property))
    return {name: getattr(value, name) for name in public if hasattr(value, name)}


@cache
def slots(kind: type) -> list[str]:
    declared = (name for base in kind.__mro__ for name in vars(base).get("__slots__", ()))
    return [name for name in declared if not name.startswith("__")]
