"""Rows in the form from which `datasets` gives them back exactly.

Inferred features would give each call the arguments of all the others, as nulls, so lists of messages and of
schemas are JSON. The parser behind that feature is inexact: it reads 0.3 as 0.30000000000000004, but 0.30 as 0.3.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias

from tool_envs.errors import UsageError, require

if TYPE_CHECKING:
    from datasets import Dataset

Row: TypeAlias = dict[str, Any]

_STRING_OR_DECIMAL = re.compile(r'"(?:[^"\\]|\\.)*"|-?\d+\.\d+(?![\de])')
_MOST_DIGITS = 15


@cache
def _json_feature() -> Any:
    return require("datasets", "data").Json()


def _reads_as(text: str, value: object) -> bool:
    feature = _json_feature()
    try:
        return bool(feature.decode_example(text) == value)
    except ValueError:
        return False


def _respelled(found: re.Match[str]) -> str:
    if (text := found[0]).startswith('"'):
        return text
    padded = (text + "0" * zeros for zeros in range(_MOST_DIGITS))
    shifted = (f"{Decimal(text).scaleb(places):f}e{-places}" for places in range(-_MOST_DIGITS, _MOST_DIGITS))
    spellings = chain(padded, shifted)
    return next((each for each in spellings if _reads_as(each, float(text))), text)


def _cell(value: object) -> str:
    text = json.dumps(value)
    if not re.search(r"\.\d", text) or _reads_as(text, value):
        return text
    return _STRING_OR_DECIMAL.sub(_respelled, text)


def _is_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _feature(values: list[Any]) -> Any:
    datasets = require("datasets", "data")
    given = [value for value in values if value is not None]
    if given and all(map(_is_objects, given)):
        return datasets.List(datasets.Json())
    kinds = set(map(type, given))
    if dict in kinds or not (len(kinds) == 1 or kinds == {int, float}):
        return datasets.Json()
    return datasets.Features.from_arrow_schema(require("pyarrow", "data").table({"": given}).schema)[""]


def features_of(rows: Sequence[Mapping[str, Any]]) -> Any:
    """A feature for each key that any of the rows has."""
    names = dict.fromkeys(chain.from_iterable(rows))
    features = {name: _feature([row.get(name) for row in rows]) for name in names}
    return require("datasets", "data").Features(features)


def _at_json(convert: Callable[[Any], Any], value: Any, feature: Any) -> Any:
    """The value, with each part that its feature stores as JSON text converted."""
    if value is None:
        return None
    if isinstance(feature, type(_json_feature())):
        return convert(value)
    if isinstance(feature, dict) and isinstance(value, dict):
        return {name: _at_json(convert, part, feature.get(name)) for name, part in value.items()}
    if hasattr(feature, "feature") and isinstance(value, list):
        return [_at_json(convert, item, feature.feature) for item in value]
    return value


def decoded(stored: Row, features: Any) -> Row:
    """A row as it was before it was stored."""
    return dict(_at_json(json.loads, stored, features))


def table_of(rows: Sequence[Mapping[str, Any]], features: Any) -> Any:
    """The rows as an Arrow table. A value that does not fit its column is refused, never changed."""
    arrow, columns = require("pyarrow", "data"), []
    for name in set(chain.from_iterable(rows)).difference(features):
        raise UsageError(f"Only later rows have the key {name!r}. Give every row the same keys.")
    for field in (schema := features.arrow_schema):
        cells = [_at_json(_cell, row.get(field.name), features[field.name]) for row in rows]
        try:
            column = arrow.array(cells).cast(field.type)
        except (arrow.ArrowException, OverflowError, UnicodeError):
            column = None
        if column is None or column.to_pylist() != cells:
            raise UsageError(f"The values of {field.name!r} do not fit one column. Give them all one type.")
        columns.append(column)
    return arrow.Table.from_arrays(columns, schema=schema)


def to_dataset(rows: Iterable[Mapping[str, Any]]) -> "Dataset":
    """The rows as a `Dataset` in memory, with every argument as it was."""
    if not (listed := list(rows)):
        raise UsageError("There are no rows.")
    return require("datasets", "data").Dataset(table_of(listed, features_of(listed)))
