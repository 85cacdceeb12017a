"""The records, and the journal of every change to them."""

from collections.abc import Iterable, Mapping, ValuesView
from itertools import repeat, starmap
from operator import itemgetter
from typing import Any, NamedTuple, NoReturn, TypeVar

from orgos_env.core import Draw, Refusal, Result
from orgos_env.core.result import echo
from orgos_env.engine.data.ids import Ids

Record = Any
"""A named tuple whose first field is its id, and whose second is its name or title."""

R = TypeVar("R", bound=NamedTuple)

CREATED = "created"


def changed(record: R, values: Mapping[str, Any]) -> R:
    for field in values:
        if field not in record._fields:
            raise ValueError(f"{type(record).__name__} has no field {field!r}.")
    return record._replace(**values)


class Change(NamedTuple):
    """A journal entry: one field of a record changed, or (`field` is `CREATED`) the record was made."""

    record: Record
    """As it was after the change."""
    field: str


class _ByKind(dict[type, Any]):
    def __missing__(self, kind: type) -> NoReturn:
        raise LookupError(f"None of the environment's apps lists {kind.__name__} among its records.")


class World:
    """Immutable records, by type and id.

    `put` and `fill` set the scene. `update` and `create` are for operations: they write to the journal, from
    which damage is judged.
    """

    __slots__ = ("_forms", "_own", "_salt", "_tables", "journal", "now")

    def __init__(self, prefixes: Mapping[type, str | Ids], draw: Draw) -> None:
        """`prefixes` has each kind of record, with the prefix of its ids or their whole form."""
        self._forms: Mapping[type, Ids] = _ByKind(
            {kind: Ids(form) if isinstance(form, str) else form for kind, form in prefixes.items()}
        )
        self._salt = draw.integer(0, 2**32)
        self._tables: dict[type, dict[str, Record]] = _ByKind({kind: {} for kind in prefixes})
        self._own = set(prefixes)
        self.journal: tuple[Change, ...] = ()
        self.now = 0

    def fork(self) -> "World":
        twin = object.__new__(World)
        twin._forms, twin._salt = self._forms, self._salt
        twin.journal, twin.now = self.journal, self.now
        twin._tables = _ByKind(self._tables)
        twin._own, self._own = set(), set()
        return twin

    def _writable(self, kind: type) -> dict[str, Record]:
        """A table to change. One that a fork relies on is copied first."""
        if kind not in self._own:
            self._tables[kind] = self._tables[kind].copy()
            self._own.add(kind)
        return self._tables[kind]

    def all(self, kind: type[R]) -> ValuesView[R]:
        return self._tables[kind].values()

    def ids(self, kind: type) -> list[str]:
        return [*self._tables[kind]]

    def by_id(self, kind: type[R]) -> list[R]:
        """The same records as `all`, in a list's order."""
        return sorted(self.all(kind), key=itemgetter(0))

    def get(self, kind: type[R], record_id: str) -> R:
        """The record with this id. Refuses the call if there is none."""
        table = self._tables[kind]
        record: R | None = table.get(record_id) or table.get(self._forms[kind].read(record_id))
        if record is None:
            noun, form = kind.__name__.lower(), self._forms[kind].shape
            raise Refusal(
                "not_found", f"There is no {noun} {echo(record_id)}. Take an id ({form}) from a list."
            )
        return record

    def latest(self, record: R) -> R:
        """The same record, as it is now."""
        latest: R | None = self._tables[type(record)].get(record[0])
        return latest or self.get(type(record), record[0])

    def find(self, record_id: str) -> Record | None:
        """The record of any type with this id."""
        for wanted in (record_id, record_id.upper()):
            for table in self._tables.values():
                if wanted in table:
                    return table[wanted]
        return None

    def new_ids(self, kind: type, count: int, draw: Draw) -> list[str]:
        """Random ids for a table that is still empty."""
        return self._forms[kind].some(count, draw)

    def new_id(self, kind: type, draw: Draw | None = None) -> str:
        """One more random id. An operation has no generator, so the world derives one from its own state."""
        form = self._forms[kind]
        draw = draw or Draw(self._salt, form.name, len(self._tables[kind]))
        while self.find(record_id := form.one(draw)):
            pass
        return record_id

    def put(self, record: R) -> R:
        """Add or replace a record, outside the journal."""
        if self.now:
            raise RuntimeError(
                "An operation must write with update or create: put hides damage from the grader."
            )
        return self._store(record)

    def _store(self, record: R) -> R:
        self._writable(type(record))[record[0]] = record
        return record

    def fill(self, kind: type[NamedTuple], ids: list[str], *columns: Iterable[Any]) -> None:
        """Add many records from a column for each field. Fields past the last column take their defaults."""
        fields, defaults = kind._fields[1:], kind._field_defaults
        if not len(fields) - len(defaults) <= len(columns) <= len(fields):
            raise TypeError(f"{kind.__name__} takes a column for each of: {', '.join(fields)}.")
        rest = [repeat(defaults[field]) for field in fields[len(columns) :]]
        rows = zip(ids, *columns, *rest, strict=False)
        records = starmap(tuple.__new__, zip(repeat(kind), rows))  # noqa: RUF058  A tenth quicker than `map`.
        self._writable(kind).update(zip(ids, records, strict=True))

    def update(self, record: NamedTuple, /, **values: Any) -> Result:
        """Set fields, and journal those that differ. Returns the id and the values, as a write's result."""
        before = self.latest(record)
        after = self._store(changed(before, values))
        self.journal += tuple(
            Change(after, field) for field in values if getattr(before, field) != values[field]
        )
        return {record._fields[0]: record[0], **values}

    def create(self, record: R) -> R:
        self.journal += (Change(self._store(record), CREATED),)
        return record

    def was_created(self, record_id: str) -> bool:
        """Whether the agent made this record."""
        return any(field == CREATED and record[0] == record_id for record, field in self.journal)
