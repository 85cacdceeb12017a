"""From a cell of the user's records to a field's value. What could be read in two ways is refused."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from orgos_env.core.action import TEXT_LIMIT
from orgos_env.core.result import echo
from orgos_env.domains.errors import unknown
from orgos_env.domains.files.sheets import json_data
from orgos_env.domains.model.field import Field, fold
from orgos_env.domains.model.quantities import Day, Number, Quantity
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.table import Link, Table
from orgos_env.domains.model.words import Choice, Flag
from orgos_env.domains.spec import DAY_LIMIT, one_line

_FLAGS = {"true": True, "false": False, "yes": True, "no": False, "1": True, "0": False}
_NUMBER = re.compile(r"[-+]?(\d{1,12}([.,]\d{1,20})?|\.\d{1,20})([eE][-+]?0?\d)?", re.ASCII)
_FLOAT_ERROR = Decimal("1e-6")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")


def heading(name: str) -> str:
    """What "Due date", "due_date" and "dueDate" share."""
    return "".join(filter(str.isalnum, name.casefold()))


def headings_of(field: Field) -> list[str]:
    """Those under which its values may stand."""
    return [field.spec.column] if isinstance(field.spec.column, str) else [field.name, field.key]


def as_text(cell: Any) -> str:
    if isinstance(cell, list | dict):
        raise ValueError("Give a single value.")
    return str(cell).lower() if isinstance(cell, bool) else one_line(cell or "")


@dataclass
class Cells:
    """Those of one column.

    Attributes:
        positions: For each table with records, where each id stands among them.
    """

    as_of: date | None
    positions: Mapping[Table, Mapping[str, int]]
    decimal_mark: str | None

    def value(self, field: Field, cell: Any) -> Any:
        """`None` for an empty cell, if the field cannot be empty. Raises `ValueError` with what is wrong."""
        if isinstance(field, Several):
            return field.gather([self._item(field.item, each) for each in _items(cell)])
        if field.members:
            return self._object(field, cell)
        if not (text := as_text(cell)):
            return None if field.graded else field.empty
        match field:
            case Link():
                return self._position(field.to, text)
            case Day():
                return self._day(text)
            case Quantity():
                return self._number(field, text)
            case Choice():
                return _one_of({fold(each): each for each in field.pool}, text)
            case Flag():
                return _one_of(_FLAGS, text)
        if len(text) > TEXT_LIMIT:
            raise ValueError(f"It is longer than the limit of {TEXT_LIMIT:,} characters.")
        return text

    def _item(self, field: Field, cell: Any) -> Any:
        if (value := self.value(field, cell)) is None:
            raise ValueError(f"A value for {field.name} is missing.")
        return value

    def _object(self, field: Field, cell: Any) -> tuple[Any, ...]:
        if not isinstance(cell, dict):
            raise ValueError("Give a list of objects, in JSON.")
        found = {heading(key): value for key, value in cell.items()}
        keys = (
            next(filter(found.__contains__, map(heading, headings_of(each))), "") for each in field.members
        )
        return tuple(map(self._item, field.members, map(found.get, keys)))

    def _position(self, table: Table, text: str) -> int:
        if text not in self.positions[table]:
            raise ValueError(f"The records of {table.name} have no id {echo(text)}.")
        return self.positions[table][text]

    def _day(self, text: str) -> int:
        if not self.as_of:
            raise ValueError(
                "Dates are kept as days from today. Give the domain `as_of`, the day of the records."
            )
        try:
            day = datetime.fromisoformat(text).date()
        except ValueError:
            raise ValueError(f"{echo(text)} is not a date of the form YYYY-MM-DD.") from None
        if abs(days := (day - self.as_of).days) > DAY_LIMIT:
            raise ValueError(f"{echo(text)} is more than {DAY_LIMIT:,} days from `as_of`.")
        return days

    def _number(self, field: Quantity, text: str) -> int:
        if not _NUMBER.fullmatch(text):
            raise ValueError(
                f"{echo(text)} is not a plain number such as -1234.5, without unit or thousands."
            )
        doubtful = _THOUSANDS.fullmatch(text)
        if doubtful and not (isinstance(field, Number) and doubtful[1] == self.decimal_mark):
            raise ValueError(f"{echo(text)} may have thousands or decimals. Drop the mark, or add a 0.")
        steps = Decimal(text.replace(",", ".")) * field.scale
        if abs(steps - round(steps)) > _FLOAT_ERROR:
            advice = " Give the field a smaller `step`." * isinstance(field, Number)
            raise ValueError(f"{echo(text)} has more decimals than {field.name} holds.{advice}")
        if steps < 0 and not field.signed:
            raise ValueError(f"{echo(text)} is negative, and the `range` of {field.name} is not.")
        return round(steps)


def _items(cell: Any) -> list[Any]:
    if isinstance(cell, list):
        return cell
    text = as_text(cell)
    if text.startswith("["):
        return list(json_data(text))
    return [each for each in re.split(r"[;|]" if re.search(r"[;|]", text) else ",", text) if each.strip()]


def _one_of(values: Mapping[str, Any], text: str) -> Any:
    if fold(text) not in values:
        raise ValueError(unknown("value", text, values))
    return values[fold(text)]
