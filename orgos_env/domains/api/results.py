"""The forms that results take, and how the reference solution reads them back."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from operator import itemgetter
from typing import Any

from orgos_env.core import Result
from orgos_env.domains.model.domain import Table
from orgos_env.domains.model.field import Field
from orgos_env.engine.data.world import Record


def _rows(records: Sequence[Record], fields: Sequence[Field], today: int) -> list[list[Any]]:
    pick = itemgetter(0, *[field.at for field in fields])
    rows = [*map(list, map(pick, records))] if fields else [[record[0]] for record in records]
    for at, field in enumerate(fields, 1):
        if field.encodes:
            for row in rows:
                row[at] = None if row[at] is None else field.encode(row[at], today)
    return rows


def _objects(table: Table, records: Sequence[Record], fields: Sequence[Field], today: int) -> list[Result]:
    keys = [table.key, *[field.key for field in fields]]
    return [*map(dict, map(zip, repeat(keys), _rows(records, fields, today)))]


def parsed(table: Table, shown: Mapping[str, Any], today: int) -> Record:
    """A record from an object, with `None` for the fields that it leaves out."""
    values = ((field, shown.get(field.key)) for field in table.fields.values())
    return table.kind(
        shown[table.key], *(None if v is None else field.decode(v, today) for field, v in values)
    )


class Objects:
    def one(self, table: Table, record: Record, fields: Sequence[Field], today: int) -> Result:
        return _objects(table, [record], fields, today)[0]

    def read_one(self, table: Table, result: Result) -> Mapping[str, Any]:
        return result

    def page(self, table: Table, records: Sequence[Record], following: Result, today: int) -> Result:
        return {"items": _objects(table, records, table.columns, today), **following}

    def read_page(self, table: Table, result: Result) -> tuple[Sequence[Mapping[str, Any]], Result]:
        """The rows, and the object that says how to get the next page."""
        return result["items"], result

    def value(self, value: Result) -> Result:
        return value

    def read_value(self, result: Result) -> Result:
        return result


class Rows(Objects):
    def page(self, table: Table, records: Sequence[Record], following: Result, today: int) -> Result:
        return {
            "columns": [table.key, *[field.key for field in table.columns]],
            "rows": _rows(records, table.columns, today),
            **following,
        }

    def read_page(self, table: Table, result: Result) -> tuple[Sequence[Mapping[str, Any]], Result]:
        return [dict(zip(result["columns"], row, strict=True)) for row in result["rows"]], result


class Envelope(Objects):
    def one(self, table: Table, record: Record, fields: Sequence[Field], today: int) -> Result:
        return {"data": self._items(table, [record], fields, today)[0], "meta": {"type": table.name}}

    def read_one(self, table: Table, result: Result) -> Mapping[str, Any]:
        return {table.key: result["data"]["id"], **result["data"]["attributes"]}

    def page(self, table: Table, records: Sequence[Record], following: Result, today: int) -> Result:
        meta = {"type": table.name, "returned": len(records), **following}
        return {"data": self._items(table, records, table.columns, today), "meta": meta}

    def read_page(self, table: Table, result: Result) -> tuple[Sequence[Mapping[str, Any]], Result]:
        return [self.read_one(table, {"data": item}) for item in result["data"]], result["meta"]

    def value(self, value: Result) -> Result:
        return {"data": value, "meta": {"status": "ok"}}

    def read_value(self, result: Result) -> Result:
        return dict(result["data"])

    def _items(
        self, table: Table, records: Sequence[Record], fields: Sequence[Field], today: int
    ) -> list[Result]:
        objects = _objects(table, records, fields, today)
        return [{"id": each.pop(table.key), "attributes": each} for each in objects]


FORMS: Mapping[str, Objects] = {"objects": Objects(), "rows": Rows(), "envelope": Envelope()}
