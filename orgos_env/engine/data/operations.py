"""The kinds of operation that an app is made of."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from inspect import get_annotations
from operator import itemgetter
from typing import Any, ClassVar, NamedTuple

from pydantic import Field, model_validator

from orgos_env.core import Action, Result
from orgos_env.core.decoding import fold, given_twice
from orgos_env.engine.data.world import R, World

PAGE = 10
LONGEST_PAGE = 25


class Operation(Action):
    """An operation of an app. It knows the world, and nothing of roles, drift or faults."""

    prerequisite: ClassVar[bool] = False
    """Whether other writes may depend on this one having come first."""

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        super().__pydantic_init_subclass__(**kwargs)
        # pydantic puts inherited arguments first, but `fields` and the paging arguments belong last.
        inherited = cls.__pydantic_fields__
        cls.__pydantic_fields__ = {
            n: inherited[n] for n in get_annotations(cls) if n in inherited
        } | inherited

    def apply(self, world: World, /) -> Result:
        """Read or change the world. Return a page of a list, or else one record with its id first."""
        raise NotImplementedError


class Read(Operation):
    """An operation that changes nothing."""

    kind = "read"

    @staticmethod
    def show(record: NamedTuple, *fields: str, **derived: Any) -> Result:
        """A record's id, the named fields, any derived values, and its remark if it has one."""
        shown = {field: getattr(record, field) for field in (record._fields[0], *fields)} | derived
        return shown | {"remark": remark} if (remark := getattr(record, "remark", "")) else shown


class Listing(Read):
    """A list of records, in pages. A subclass adds its filters."""

    query: str | None = Field(default=None, description="Words in the name or title.")
    limit: int = Field(default=PAGE, ge=1, description=f"Rows, at most {LONGEST_PAGE}.")
    offset: int = Field(default=0, ge=0, description="Rows to skip.")

    def page(
        self,
        records: Iterable[R],
        columns: Sequence[str],
        row: Callable[[R], tuple[Any, ...]],
        **filters: str | None,
    ) -> Result:
        """The records whose fields equal the filters, and whose second field holds every word of the query.

        They are sorted by id, which is random, so a record's position says nothing about it.
        """
        matches = sorted(self._matching(records, filters), key=itemgetter(0))
        end = self.offset + min(self.limit, LONGEST_PAGE)
        shown = matches[self.offset : end]
        result: Result = {"columns": [*columns], "rows": [*map(row, shown)], "total": len(matches)}
        if any(remarks := [getattr(record, "remark", "") for record in shown]):
            result = with_remarks(result, remarks)
        if end < len(matches):
            result["next_offset"] = end
        return result

    def _matching(self, records: Iterable[R], filters: Mapping[str, str | None]) -> Iterable[R]:
        for field, value in filters.items():
            if value:
                wanted = value.casefold()
                records = [record for record in records if getattr(record, field).casefold() == wanted]
        for word in set((self.query or "").casefold().split()):
            records = [record for record in records if word in record[1].casefold()]
        return records


def with_remarks(page: Result, remarks: Iterable[str]) -> Result:
    rows = [(*row, remark) for row, remark in zip(page["rows"], remarks, strict=False)]
    return page | {"columns": [*page["columns"], "remark"], "rows": rows}


class FieldWrite(Operation):
    """A write whose values travel in `fields`, under names that drift.

    By the time `apply` runs, the gateway has checked them and put them under their first names.
    """

    takes: ClassVar[Mapping[str, Sequence[str]]]
    """Each field, with its valid values. An empty sequence stands for another record's id or address."""
    optional: ClassVar[tuple[str, ...]] = ()

    fields: dict[str, str]

    @model_validator(mode="before")
    @classmethod
    def _gather_fields(cls, arguments: Any) -> Any:
        """An extra top-level argument is an entry of `fields`."""
        if not isinstance(arguments, dict) or not isinstance(arguments.get("fields", {}), dict):
            return arguments
        own = {name: value for name, value in arguments.items() if name in cls.__pydantic_fields__}
        extra = {name: value for name, value in arguments.items() if name not in own}
        for name, value in own.get("fields", {}).items():
            if fold(str(extra.get(name, value))) != fold(str(value)):
                raise given_twice(name, value, extra[name])
        return own | {"fields": extra | own.get("fields", {})} if extra else own

    def references(self) -> Iterator[str]:
        enumerated = {value for values in self.takes.values() for value in values}
        return (value for value in super().references() if value not in enumerated)
