"""How people name a file's records, and whose they are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from orgos_env.domains.errors import named
from orgos_env.domains.files.expressions import Scope
from orgos_env.domains.files.fields import at
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.phrases import is_adjective, modified
from orgos_env.domains.model.quantities import Day
from orgos_env.domains.model.table import Facet, Link, Naming, Table
from orgos_env.domains.model.wording import SUBJECT, Wording, literal, placeholders
from orgos_env.domains.model.words import Choice, Flag, Text
from orgos_env.domains.spec import DomainSpec, TableSpec

_RANK = re.compile(r" ?\{(min|max) ([^{}]*)\}")


def name_records(spec: DomainSpec, tables: Mapping[str, Table]) -> None:
    has_own = any(own.called is not None for own in spec.tables.values())
    for name, table in tables.items():
        _name(table, spec.tables[name])
        for link in table.links:
            role = link.spec.role or (None if has_own else f"the {link.says} for {{}}")
            with at(f"tables.{name}.fields.{link.name}.role"):
                link.role = _role(role) if role else None
    if spec.customers:
        _trace_customers(named("customers", "table", spec.customers, tables), [*tables.values()])


def _role(text: str) -> Wording:
    if text.count("{}") != 1:
        raise ValueError('It needs one {} for the record that has the link, as in "the guest on {}".')
    return Wording(f"{{{SUBJECT}}}".join(map(literal, text.split("{}"))), [SUBJECT])


def _trace_customers(customers: Table, tables: Sequence[Table]) -> None:
    """By the shortest way, of at most two links, and of those by the first link."""
    customers.customer = ()
    for length in range(2):
        for table in tables:
            for link in table.links:
                if (
                    table.customer is None
                    and link.to.customer is not None
                    and len(link.to.customer) == length
                ):
                    table.customer = (link, *link.to.customer)


def _name(table: Table, spec: TableSpec) -> None:
    called = []
    for position, text in enumerate(_usual_called(table) if spec.called is None else spec.called):
        with at(f"tables.{table.name}.called.{position}"):
            called.append(_phrase(text, table, own=spec.called is not None))
    titles = [each for each in called if [*each.facets.values()] == [(table.label, (), False)]]
    table.titles = [each.wording for each in titles if each.wording]
    table.called = [each for each in called if each not in titles]
    table.groups = [_phrase(modified(table.plural, fields), table, own=False) for fields in _pairs(table)]


def _phrase(text: str, table: Table, own: bool) -> Naming:
    """Unless it is the file's `own`, it is too clumsy to have another inside it."""
    scope = Scope(table.fields, {})
    text, rank = ranking(text, scope)
    facets = {name: scope.facet(name) for name in placeholders(text)}
    if not facets:
        raise ValueError('Give a field that picks the record, as in "{guest}\'s stay".')
    wording = Wording(text, facets)
    made = naming(wording, facets, rank)
    return made._replace(wording=wording, short=made.short if own else frozenset(facets))


def ranking(text: str, scope: Scope) -> tuple[str, tuple[Field, bool] | None]:
    """The text without its {min field} or {max field}, and what that means."""
    if not (found := _RANK.search(text)):
        return text, None
    facet = Scope(scope.fields, {}).facet(found[2])
    if facet.via or not facet.field.ranked:
        raise ValueError(f"{found[0].strip()} needs a number or a date of the record's own.")
    return _RANK.sub("", text, count=1), (facet.field, found[1] == "max")


def naming(wording: Wording, facets: Mapping[str, Facet], rank: tuple[Field, bool] | None = None) -> Naming:
    """What these placeholders of a wording pick."""
    for name, facet in facets.items():
        if name not in wording.fixed:
            raise ValueError(f"{{{name}}} picks the record, so it cannot be in brackets.")
        if facet.field.spec.type in ("note", "list"):
            raise ValueError(f"A record cannot be picked by a note or a list, such as {{{name}}}.")
        if any(other.via[: len(facet.via) + 1] == (*facet.via, facet.field) for other in facets.values()):
            raise ValueError(f"Name that record by {{{name}}} or by its fields, and not by both.")
    short = frozenset(name for name in facets if f"{{{name}}}'" in wording.text)
    return Naming(facets, None, short, rank)


def _is_memorable(field: Field) -> bool:
    if isinstance(field, Flag):
        return is_adjective(field)
    if isinstance(field, Day):
        return bool(field.spec.with_)
    return isinstance(field, Link | Choice | Text) and field.spec.type != "email"


def _pairs(table: Table) -> Iterator[Sequence[Field]]:
    """One or two fields that read well together. A list can be narrowed by one of them."""
    fields = [each for each in table.columns if each is not table.label and _is_memorable(each)]
    fields.sort(key=lambda each: isinstance(each, Link))  # A link's phrase may be long, so it goes last.
    for some in (*combinations(fields, 1), *combinations(fields, 2)):
        stacked = sum(map(is_adjective, some)) > 1 or sum(isinstance(each, Link) for each in some) > 1
        if not stacked and any(each in table.filters or each.searchable for each in some):
            yield some


def _usual_called(table: Table) -> list[str]:
    texts, days = [], [each for each in table.columns if isinstance(each, Day)]
    for *others, last in _pairs(table):
        if isinstance(last, Link) and last.spec.with_ == "of {}" and last.to.owner:
            texts.append(f"{{{last.name}}}'s {modified(table.noun, others)}")
        elif others or not last.filterable or isinstance(last, Link):
            texts.append(f"the {modified(table.noun, [*others, last])}")
        for day in days[:1] if isinstance(last, Link) and not others else ():
            start, says = f"the {modified(table.noun, [last])} with the", literal(day.says)
            texts += [
                f"{start} earliest {says}{{min {day.name}}}",
                f"{start} latest {says}{{max {day.name}}}",
            ]
    return texts
