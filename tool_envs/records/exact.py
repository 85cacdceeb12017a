"""Rows in the form from which `datasets` gives them back exactly.

Inferred features would give each call the arguments of all the others, as nulls, so lists of messages and of
schemas are JSON. The parser behind that feature is inexact: it reads 0.3 as 0.30000000000000004, but 0.30 as 0.3.
"""

import json
import re
from collections.abc import Iterable, Mapping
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
    try:
        return bool(_json_feature().decode_example(text) == value)
    except UsageError:
        raise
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


def _is_json(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def encoded(row: Mapping[str, Any]) -> Row:
    """The row with each message and each schema as JSON text."""
    return {name: list(map(_cell, value)) if _is_json(value) else value for name, value in row.items()}


def survives_encoding(row: Mapping[str, Any], cells: Row) -> bool:
    return all(all(map(_reads_as, cells[name], value)) for name, value in row.items() if _is_json(value))


def survives_json_lines(row: Mapping[str, Any], line: str) -> bool:
    """The loader parses a line and writes its parts again, so no spelling helps there."""
    feature = _json_feature()
    return _reads_as(line, row) and _reads_as(feature.encode_example(row), row)


def features_of(row: Mapping[str, Any]) -> Any:
    datasets = require("datasets", "data")
    plain = datasets.Dataset.from_list([{name: value for name, value in row.items() if not _is_json(value)}])
    return datasets.Features({name: plain.features.get(name, datasets.List(datasets.Json())) for name in row})


def to_dataset(rows: Iterable[Mapping[str, Any]]) -> "Dataset":
    """The rows as a `Dataset` in memory, with every argument as it was. The first row sets the columns."""
    datasets, listed = require("datasets", "data"), list(rows)
    if not listed:
        raise UsageError("There are no rows.")
    features, cells = features_of(listed[0]), list(map(encoded, listed))
    columns = {name: [row.get(name) for row in cells] for name in features}
    return datasets.Dataset.from_dict(columns, features=features)
