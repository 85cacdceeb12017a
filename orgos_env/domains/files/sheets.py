"""A CSV or JSON file of records, as rows of cells."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from orgos_env.core import Refusal
from orgos_env.core.decoding import without_repeats
from orgos_env.domains.spec import RECORD_LIMIT

_DELIMITERS = ",;\t|"
_MOST_COLUMNS = 500
_TOTAL = re.compile(r"(grand |sub)?totals?:? *", re.IGNORECASE)
_DECIMAL = re.compile(r"[-+]?\d+([.,])(?!\d{3}$)\d+")


class Sheet(NamedTuple):
    """A cell is text, or in JSON also `None`, true, false, a list or an object. A number is its text.

    Attributes:
        rows: By the number under which a spreadsheet shows each, or in JSON by its position from 1.
        usual_mark: What stands before decimals, if the form of the file tells.
    """

    headings: list[str]
    rows: dict[int, list[Any]]
    usual_mark: str | None = "."

    def decimal_mark(self, column: int) -> str | None:
        """That of the column's numbers which cannot be read as having thousands."""
        numbers = (_DECIMAL.fullmatch(str(row[column]).strip()) for row in self.rows.values())
        marks = {number[1] for number in numbers if number}
        return marks.pop() if len(marks) == 1 else self.usual_mark


def read_sheet(name: str, text: str) -> Sheet:
    """Raises `ValueError` with what is wrong."""
    text = unicodedata.normalize("NFC", text)
    sheet = _from_json(text) if name.lower().endswith(".json") else _from_csv(text)
    if not sheet.rows:
        raise ValueError("It has no records.")
    return sheet


def json_data(text: str) -> Any:
    try:
        return json.loads(
            text, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=without_repeats
        )
    except json.JSONDecodeError as error:
        raise ValueError(f"It is not valid JSON: {error}.") from None
    except RecursionError:
        raise ValueError("It is nested too deeply.") from None
    except Refusal as refusal:
        raise ValueError(refusal.result["message"]) from None


def _from_json(text: str) -> Sheet:
    records = json_data(text)
    if isinstance(records, dict):
        lists = [each for each in records.values() if isinstance(each, list)]
        records = lists[0] if len(lists) == 1 else None
    if not isinstance(records, list) or not all(isinstance(each, dict) for each in records):
        raise ValueError("Give a list of objects, or an object that holds one such list.")
    headings = [*dict.fromkeys(key for record in records for key in record)]
    _check_size(len(records), len(headings))
    return Sheet(headings, {number: [*map(each.get, headings)] for number, each in enumerate(records, 1)})


def _from_csv(text: str) -> Sheet:
    first_line = next(iter(text.strip().splitlines()), "")
    delimiter = max(_DELIMITERS, key=first_line.count)
    rows = _rows(text, delimiter)
    _, headings = next(rows, (0, []))
    body = dict(islice(rows, RECORD_LIMIT + 1))
    _check_size(len(body), len(headings))
    for number, cells in body.items():
        if len(cells) != len(headings):
            raise ValueError(
                f"Row {number} has {len(cells)} cells, and the first row has {len(headings)}. "
                f"Start with the headings, and put a cell that holds {delimiter!r} in double quotes."
            )
        if _TOTAL.fullmatch(cells[0]) and not all(map(str.strip, cells)):
            raise ValueError(f"Row {number} is a total, and no record. Remove it.")
    return Sheet(headings, body, "." if delimiter == "," else None)


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Those that are not blank, with their numbers."""
    number = 0
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        for number, cells in enumerate(reader, 1):
            if any(map(str.strip, cells)):
                yield number, cells
    except csv.Error as error:
        raise ValueError(f"Row {number + 1} is not valid CSV: {error}. Check its double quotes.") from None


def _check_size(rows: int, columns: int) -> None:
    if rows > RECORD_LIMIT or columns > _MOST_COLUMNS:
        raise ValueError(
            f"It is larger than the limit of {RECORD_LIMIT:,} records and {_MOST_COLUMNS} columns."
        )
