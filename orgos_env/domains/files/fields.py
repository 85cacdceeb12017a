"""From a file's fields and tables to the engine's."""

from collections import namedtuple
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from orgos_env.core.english import plural, singular
from orgos_env.domains.errors import DomainError, named
from orgos_env.domains.model.english import plain
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.ids import NumberIds, TemplateIds
from orgos_env.domains.model.quantities import Count, Day, Fraction, Money, Number, Quantity
from orgos_env.domains.model.several import Compound, Links, Several, Tags
from orgos_env.domains.model.style import Style, free
from orgos_env.domains.model.table import Link, Table
from orgos_env.domains.model.wording import SUBJECT
from orgos_env.domains.model.words import Choice, Flag, Name, Note, Text, Title
from orgos_env.domains.spec import ROW_LIMIT, DomainSpec, FieldSpec, TableSpec
from orgos_env.engine.data.ids import Ids

_TYPES: Mapping[str, type[Field]] = {
    **dict.fromkeys(("person", "company", "city", "email"), Name),
    "title": Title,
    "text": Text,
    "note": Note,
    "choice": Choice,
    "flag": Flag,
    "link": Link,
    "count": Count,
    "number": Number,
    "money": Money,
    "date": Day,
    "tags": Tags,
    "list": Several,
    "object": Compound,
}
_MOST_COLUMNS, _MOST_FILTERS = 7, 4
_IDS_PER_ROW = 4


@contextmanager
def at(place: str) -> Iterator[None]:
    """Name the key that a mistake belongs to."""
    try:
        yield
    except DomainError:
        raise
    except ValueError as error:
        raise DomainError(f"{place}: {error}") from None


class Builder(NamedTuple):
    """Makes the fields of one domain."""

    style: Style
    tables: Mapping[str, Table]

    def group(self, place: str, specs: Mapping[str, FieldSpec], owner: str, *taken: str) -> dict[str, Field]:
        """Fields that stand together, in their positions."""
        fields: dict[str, Field] = {}
        for position, (name, spec) in enumerate(specs.items(), 1):
            keys = [each.key for each in fields.values()]
            fields[name] = self.field(f"{place}.{name}", name, spec, owner, *taken, *keys)
            fields[name].at = position
        for name, field in fields.items():
            govern(f"{place}.{name}", field, fields)
        return fields

    def field(self, place: str, name: str, spec: FieldSpec, owner: str, *taken: str) -> Field:
        """With a name in the API that clashes with none that is `taken`."""
        if name == SUBJECT:
            raise DomainError(f"{place}: In `says`, {{it}} stands for the record. Choose another name.")
        if spec.type == "object":
            raise DomainError(f"{place}: An object can only be the `of` of a list.")
        field = self._typed(place, name, spec)
        suffix = "" if name.lower().endswith(f"_{field.suffix}") else field.suffix
        derived = self.style.key(f"{name} {suffix}", owner, taken)
        with at(f"{place}.key"):
            field.key = free(spec.key, taken) if spec.key else derived
        return field

    def _typed(self, place: str, name: str, spec: FieldSpec) -> Field:
        holds_links = isinstance(spec.of, FieldSpec) and (spec.type, spec.of.type) == ("list", "link")
        kind = Links if holds_links else Fraction if spec.fraction else _TYPES[spec.type]
        field = kind(name, spec, self.style)
        with at(place):
            if isinstance(field, Link):
                field.leading_to(named(f"{place}.to", "table", str(spec.to), self.tables))
            elif isinstance(field, Several):
                field.holding(self._typed(f"{place}.of", name, _item_of(spec)))
            elif spec.fields:
                field.members = [*self.group(f"{place}.fields", spec.fields, name).values()]
            elif not isinstance(field, Name):
                field.pool  # noqa: B018  It checks `of` and `range`.
        return field


def _item_of(spec: FieldSpec) -> FieldSpec:
    if spec.type == "tags":
        return spec.model_copy(update={"type": "choice"})
    if spec.of in ("person", "company", "city", "email", "flag"):
        return FieldSpec(type=str(spec.of))
    if not isinstance(spec.of, FieldSpec) or spec.of.type in ("list", "tags", "note"):
        raise ValueError(
            '`of` must be an object or a type of single values: { type = "count", range = [1, 9] }.'
        )
    return spec.of.model_copy(update={"unit": spec.of.unit or spec.unit})


def check_shown(place: str, field: Field) -> None:
    """A result has no room to say that a number is a fraction."""
    if any(isinstance(each, Fraction) for each in (field.item, *field.item.members)):
        raise DomainError(f"{place}.fraction: Only a lookup's argument or an option can be a fraction.")


def govern(place: str, field: Field, siblings: Mapping[str, Field]) -> None:
    for name, ranges in (field.spec.when or {}).items():
        governor = field.governor = named(f"{place}.when", "field", name, siblings)
        if not isinstance(governor, Choice | Flag) or not isinstance(field, Quantity):
            raise DomainError(f"{place}.when: {name} must be a choice or a flag.")
        values = {str(each).lower() if isinstance(each, bool) else each: each for each in governor.pool}
        with at(f"{place}.when.{name}"):
            field.pools = {
                named(f"{place}.when.{name}", "value", value, values): field.grid(ends)
                for value, ends in ranges.items()
            }


def build_tables(spec: DomainSpec, style: Style) -> dict[str, Table]:
    tables: dict[str, Table] = {}
    for name, own in spec.tables.items():
        with at(f"tables.{name}.ids"):
            ids = _ids(own, spec)
        twin = next((table for table in tables.values() if table.ids.name == ids.name), None)
        if twin and own.prefix:
            raise DomainError(f"tables.{name}.prefix: {twin.name} has the same prefix. Choose another.")
        one = _singular_name(name, own)
        noun = own.says or plain(one)
        many = plain(own.plural) if own.plural else plural(noun)
        with at(f"tables.{name}.key"):
            key = free(own.key, ()) if own.key else style.key(f"{one} id", one, ())
        tables[name] = Table(name, own.app, ids, own.rows, noun, many, key, style.paging)
    for name, own in spec.tables.items():
        _fill(tables[name], own, Builder(style, tables))
    return tables


def _ids(table: TableSpec, domain: DomainSpec) -> Ids:
    """No two records of an episode share an id, so a form needs room for those of all tables."""
    if table.ids is None:
        return Ids(str(table.prefix).upper())
    ids = TemplateIds(table.ids) if isinstance(table.ids, str) else NumberIds(*table.ids)
    needed = _IDS_PER_ROW * sum(ROW_LIMIT if each.records else each.rows for each in domain.tables.values())
    if ids.count < needed:
        raise ValueError(f"This allows {ids.count:,} ids, and a domain of this size needs {needed:,}.")
    return ids


def _singular_name(name: str, spec: TableSpec) -> str:
    """A table may be named in the plural, unless the file gives another word as that."""
    if spec.plural and not spec.says and plain(spec.plural).casefold() != plain(name).casefold():
        return name
    return singular(name.replace("_", " ")).replace(" ", "_")


def _fill(table: Table, spec: TableSpec, builder: Builder) -> None:
    place = f"tables.{table.name}"
    for name, own in spec.fields.items():
        if own.default is not None:
            raise DomainError(f"{place}.fields.{name}.default: Only a lookup's argument has a default.")
    table.fields = builder.group(f"{place}.fields", spec.fields, table.name, table.key, "id")
    fields = list(table.fields.values())
    for field in fields:
        check_shown(f"{place}.fields.{field.name}", field)
    if spec.label:
        table.label = named(f"{place}.label", "field", spec.label, table.fields)
        if not isinstance(table.label, Text | Choice | Count):
            raise DomainError(f"{place}.label: A label must be a name, a title, a text, a choice or a count.")
    table.kind = namedtuple(f"{table.name}_", ["id", *table.fields], rename=True)  # type: ignore[misc]
    table.kind.__name__ = table.noun

    brief = [each for each in fields if each.graded and not isinstance(each, Several)]
    brief.sort(
        key=lambda each: (each is not table.label, not each.filterable, each.spec.type in ("email", "text"))
    )
    # A list never shows a whole record, so some things must be read one by one.
    shown = brief[: min(_MOST_COLUMNS, max(len(fields) - 1, 1))]
    table.columns = [each for each in fields if each in shown]
    filters = sorted((each for each in shown if each.filterable), key=lambda each: not isinstance(each, Link))
    table.filters = [each for each in fields if each in filters[:_MOST_FILTERS]]
