"""The forms that results take, and how the reference solution reads them back."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple

from orgos_env.core import Result
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.table import Table
from orgos_env.engine.data.world import Record


def _rows(table: Table, records: Sequence[Record], fields: Sequence[Field], today: int) -> list[list[Any]]:
    pick = itemgetter(0, *[field.at for field in fields])
    rows = [*map(list, map(pick, records))] if fields else [[record[0]] for record in records]
    for row in rows if table.ids.kind is not str else ():
        row[0] = table.ids.kind(row[0])
    for at, field in enumerate(fields, 1):
        if field.encodes:
            for row in rows:
                row[at] = None if row[at] is None else field.encode(row[at], today)
    return rows


def parsed(table: Table, shown: Mapping[str, Any], today: int) -> Record:
    """A record from an object, with `None` for the fields that it leaves out."""
    sent = [(field, shown.get(field.key)) for field in table.fields.values()]
    values = [None if value is None else field.decode(value, today) for field, value in sent]
    return table.kind(str(shown[table.key]), *values)


class Form(NamedTuple):
    """Records are plain objects, unless a list's are `rows` under one heading, or all is in an `envelope`."""

    rows: bool = False
    envelope: bool = False

    def one(self, table: Table, record: Record, fields: Sequence[Field], today: int) -> Result:
        (item,) = self._items(table, fields, _rows(table, [record], fields, today))
        return {"data": item, "meta": {"type": table.name}} if self.envelope else item

    def read_one(self, table: Table, result: Result) -> Mapping[str, Any]:
        return {table.key: result["data"]["id"], **result["data"]["attributes"]} if self.envelope else result

    def page(self, table: Table, records: Sequence[Record], following: Result, today: int) -> Result:
        rows = _rows(table, records, table.columns, today)
        if self.rows:
            return {
                "columns": [table.key, *(field.key for field in table.columns)],
                "rows": rows,
                **following,
            }
        items = self._items(table, table.columns, rows)
        if self.envelope:
            return {"data": items, "meta": {"type": table.name, "returned": len(records), **following}}
        return {"items": items, **following}

    def read_page(self, table: Table, result: Result) -> tuple[Sequence[Mapping[str, Any]], Result]:
        """The rows, and the object that says how to get the next page."""
        if self.rows:
            return [dict(zip(result["columns"], row, strict=True)) for row in result["rows"]], result
        if self.envelope:
            return [self.read_one(table, {"data": item}) for item in result["data"]], result["meta"]
        return result["items"], result

    def value(self, value: Result) -> Result:
        return {"data": value, "meta": {"status": "ok"}} if self.envelope else value

    def read_value(self, result: Result) -> Result:
        return dict(result["data"]) if self.envelope else result

    def _items(self, table: Table, fields: Sequence[Field], rows: Sequence[list[Any]]) -> list[Result]:
        keys = [table.key, *[field.key for field in fields]]
        items: list[Result] = [*map(dict, map(zip, repeat(keys), rows))]
        return [{"id": each.pop(table.key), "attributes": each} for each in items] if self.envelope else items


FORMS = {"objects": Form(), "rows": Form(rows=True), "envelope": Form(envelope=True)}
