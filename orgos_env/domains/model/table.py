"""Tables, the links between them, and the ways to reach and to name a record."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

from orgos_env.domains.model.english import plain
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.style import Style
from orgos_env.domains.model.tool import OwnTool
from orgos_env.domains.model.wording import Wording
from orgos_env.domains.spec import FieldSpec
from orgos_env.engine.data.ids import Ids
from orgos_env.engine.data.world import Record

PAGE = 10


class Caching:
    """It gives cached properties a `__dict__`. Fields stay in slots, since that would make them slow to read."""


@dataclass(eq=False, repr=False, slots=True)
class Table(Caching):
    """A kind of record. A record is a named tuple of `kind`: its id, and then its fields.

    Attributes:
        key: The name of its id in the API.
        tools: Which of "list" and "read" it has, each with its own form if the file gives one.
        paging: How its list turns pages. Without any, a list is shown whole.
        searches: Whether its list takes a query.
        records: The user's own, as a column for each field that they give. A link holds its record's position.
        columns: The fields that lists show.
        filters: Those that a list can be narrowed by.
        endings: The values that mark a record as called off, so that nobody would ask for more work on it.
        titles, called, groups: How people name one by its label, one by other fields, and several.
        customer: The links that lead to the customer whose record it is. The customers' own table has none.
    """

    name: str
    app: str
    ids: Ids
    rows: int
    noun: str
    plural: str
    key: str
    paging: str | None
    searches: bool = True
    tools: dict[str, OwnTool | None] = field(default_factory=dict)
    records: dict[Field, Sequence[Any]] = field(default_factory=dict)
    kind: Any = None
    fields: dict[str, Field] = field(default_factory=dict)
    label: Field | None = None
    columns: Sequence[Field] = ()
    filters: Sequence[Field] = ()
    endings: dict[Field, set[Any]] = field(default_factory=dict)
    titles: Sequence[Wording] = ()
    called: Sequence["Naming"] = ()
    groups: Sequence["Naming"] = ()
    customer: tuple["Link", ...] | None = None

    @cached_property
    def searched(self) -> Sequence[Field]:
        return [each for each in self.columns if each.searchable and self.searches]

    @cached_property
    def page(self) -> int:
        """How many records a list shows at once."""
        return PAGE if self.paging else sys.maxsize

    @cached_property
    def links(self) -> Sequence["Link"]:
        return [each for each in self.fields.values() if isinstance(each, Link)]

    def can_list(self, filters: Mapping[Field, Any], query: str) -> bool:
        """Whether it has a tool that makes this list."""
        own = self.tools.get("list")
        return not own.problem(list_values(filters, query)) if own else "list" in self.tools

    def twins(self, link: Field) -> Sequence["Link"]:
        """A link's fellows that lead to the same table."""
        if not isinstance(link, Link):
            return ()
        return [each for each in self.links if each.to is link.to and each is not link]

    @cached_property
    def governed(self) -> Sequence[Field]:
        return [each for each in self.fields.values() if each.governor]

    @cached_property
    def owner(self) -> Field | None:
        """Its label, if that names someone whose email addresses follow from it."""
        return self.label if self.label and self.label.spec.type in ("person", "company") else None

    @cached_property
    def note(self) -> Field | None:
        return next((each for each in self.fields.values() if not each.graded), None)


def list_values(filters: Mapping[Field, Any], query: str) -> dict[str, Any]:
    """A list's filters and query as the API takes them, by their keys. No filter depends on the day."""
    values = {field.key: field.encode(value, 0) for field, value in filters.items()}
    return values | {"query": query} if query else values


class Link(Field):
    """Another record's id. `role` names that record by the one that links to it, as "the guest on {}" does."""

    filterable = True
    suffix = "id"
    to: Table
    role: Wording | None = None

    @classmethod
    @cache
    def of(cls, table: Table, style: Style) -> "Link":
        """For an answer that is an id."""
        return cls("id", FieldSpec(type="link", to=table.name), style).leading_to(table)

    def leading_to(self, table: Table) -> "Link":
        self.to, self.annotation, self.encodes = table, table.ids.kind, table.ids.kind is not str
        return self

    @cached_property
    def pool(self) -> Sequence[str]:
        """An id that no record has. Only a world knows the real ones."""
        return (self.to.ids.unused,)

    def _name_in_words(self) -> str:
        return plain(self.name).removesuffix(" id")

    def written(self, value: Any) -> Any:
        raise ValueError("A link has no fixed values, since each episode draws its own ids.")

    def encode(self, value: str, today: int) -> Any:
        return self.annotation(value)

    def decode(self, sent: Any, today: int) -> str:
        return self.to.ids.read(sent)


class Facet(NamedTuple):
    """A field of a record, or of one that its links lead to. If `given`, it starts from an argument of the call."""

    field: Field
    via: tuple[Link, ...] = ()
    given: bool = False

    @property
    def start(self) -> Field:
        return self.via[0] if self.via else self.field

    @property
    def beyond(self) -> "Facet":
        """The same field, from the record that the first link leads to."""
        return Facet(self.field, self.via[1:])

    @property
    def holder(self) -> "Facet":
        """The last link, whose value is the id of the record that has the field."""
        return Facet(self.via[-1], self.via[:-1], self.given)

    def cell(
        self, record: Record | None, values: Mapping[str, Any], find: Callable[[str], Record | None]
    ) -> tuple[Record | None, Any]:
        """The record that holds the value, unless it is an argument, and the value, if there is one."""
        if self.given:
            record, value = None, values.get(self.start.name)
        else:
            value = record and record[self.start.at]
        for step in (*self.via, self.field)[1:]:
            record = find(value) if value else None
            value = record and record[step.at]
        return record, value


class Naming(NamedTuple):
    """A way to pick records: by the fields that the placeholders of a phrase stand for.

    Attributes:
        wording: `None` where those placeholders are part of a larger one.
        short: The placeholders that need a name or an id, as one before "'s" does.
        rank: Of the records that fit, it means the one with the highest value of this field, or the lowest.
    """

    facets: Mapping[str, Facet]
    wording: Wording | None = None
    short: frozenset[str] = frozenset()
    rank: tuple[Field, bool] | None = None

    def behind(self, link: Link) -> "Naming":
        """What it says of the record that a link leads to."""
        facets = {name: each.beyond for name, each in self.facets.items() if each.via[:1] == (link,)}
        return Naming(facets, short=self.short)
