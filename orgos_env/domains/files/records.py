"""Giving a domain's tables the user's own records."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from orgos_env.core.result import echo
from orgos_env.domains.errors import DomainError, unknown
from orgos_env.domains.files.cells import Cells, as_text, heading, headings_of
from orgos_env.domains.files.fields import at
from orgos_env.domains.files.reading import read_text
from orgos_env.domains.files.sheets import Sheet, read_sheet
from orgos_env.domains.model.domain import Domain
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.table import Link, Table
from orgos_env.domains.spec import FIELD_LIMIT, RECORDS_SIZE_LIMIT, DomainSpec

RecordTexts = tuple[tuple[str, str], ...]
"""The name of each table that has a file of records, and the text of that file."""


def record_texts(spec: DomainSpec, folder: Path) -> RecordTexts:
    texts = []
    for name, table in spec.tables.items():
        if table.records:
            try:
                texts.append((name, read_text(folder / table.records, RECORDS_SIZE_LIMIT)))
            except DomainError as error:
                raise DomainError(f"{_place(spec, name)}: {error}") from None
    return tuple(texts)


def with_records(domain: Domain, spec: DomainSpec, texts: RecordTexts) -> Domain:
    """Its digest changes with what the records hold, and not with how they were saved."""
    tables, sheets = {table.name: table for table in domain.tables}, {}
    for name, text in texts:
        with at(_place(spec, name)):
            sheets[tables[name]] = read_sheet(str(spec.tables[name].records), text)
    fields = {table: [each for each in table.fields.values() if _is_given(each, sheets)] for table in sheets}
    linked = {target for some in fields.values() for field in some for target in _targets(field)}
    positions = {}
    for table, sheet in sheets.items():
        with at(_place(spec, table.name)):
            positions[table] = _positions(table, sheet, needed=table in linked)
    for table, sheet in sheets.items():
        with at(_place(spec, table.name)):
            for field in fields[table]:
                column = _column_of(field, sheet)
                cells = Cells(spec.as_of, positions, sheet.decimal_mark(column))
                table.records[field] = [*_values(field, sheet, column, cells, field is table.label)]
            if not table.records:
                raise ValueError("No field takes its values from it.")
    held = ascii([domain.digest, *([*table.records.values()] for table in sheets)])
    return replace(domain, digest=hashlib.blake2b(held.encode(), digest_size=8).hexdigest())


def _place(spec: DomainSpec, table: str) -> str:
    return f"tables.{table}.records: {echo(str(spec.tables[table].records))}"


def _targets(field: Field) -> list[Table]:
    return [each.to for each in field.item.members or [field.item] if isinstance(each, Link)]


def _is_given(field: Field, sheets: Mapping[Table, Sheet]) -> bool:
    """A link to a table whose records are drawn must be drawn too."""
    return field.spec.column is not False and all(table in sheets for table in _targets(field))


def _found(sheet: Sheet, names: Sequence[str]) -> int | None:
    """The position of the first of these columns that it has."""
    for name in names:
        exact = [at for at, each in enumerate(sheet.headings) if each.strip() == name]
        places = exact or [at for at, each in enumerate(sheet.headings) if heading(each) == heading(name)]
        if places[1:]:
            raise ValueError(f"It has the column {echo(name)} twice.")
        if places:
            return places[0]
    return None


def _positions(table: Table, sheet: Sheet, needed: bool) -> dict[str, int]:
    """Of its ids. Where there are any, a row without one of its own is no record, and may be a total."""
    if (column := _found(sheet, [table.key, "id"])) is None:
        if needed:
            raise ValueError(
                f"Records link to it, so its first row needs the heading 'id' or {echo(table.key)}."
            )
        return {}
    positions: dict[str, int] = {}
    for position, (number, row) in enumerate(sheet.rows.items()):
        with _cell(sheet, number, column):
            if not (record_id := as_text(row[column])):
                raise ValueError("The id is missing.")
            if positions.setdefault(record_id, position) != position:
                raise ValueError(f"An earlier row has the id {echo(record_id)} too.")
    return positions


def _column_of(field: Field, sheet: Sheet) -> int:
    if (column := _found(sheet, headings_of(field))) is None:
        headings = [echo(each) for each in sheet.headings[:FIELD_LIMIT]]
        problem = unknown("column", headings_of(field)[0], headings)
        raise ValueError(f"{problem} Give fields.{field.name} a `column`: its heading, or false to draw it.")
    return column


def _values(field: Field, sheet: Sheet, column: int, cells: Cells, is_label: bool) -> Iterator[Any]:
    for number, row in sheet.rows.items():
        with _cell(sheet, number, column):
            if (value := cells.value(field, row[column])) is None and is_label:
                raise ValueError("A label cannot be empty.")
        yield value


@contextmanager
def _cell(sheet: Sheet, number: int, column: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"Row {number}, column {echo(sheet.headings[column])}: {error}") from None
