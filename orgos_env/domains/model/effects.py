"""What lists, verbs and lookups do, whatever the API's style."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from orgos_env.core import Draw, Refusal
from orgos_env.core.english import listed
from orgos_env.domains.model.domain import Effect, Lookup, Operation, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.formula import Formula, NoValue
from orgos_env.domains.model.quantities import Quantity
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.table import Facet, Link, Table
from orgos_env.engine.data.world import Record, World

NOT_ALLOWED, NO_OUTCOME = "not_allowed", "out_of_range"
ANY_DAY = 800_000
"""For where the day changes nothing but the digits of a date."""
_FURTHEST_DAY = 100_000


class Change(NamedTuple):
    """What a write does to one record.

    Attributes:
        before: `None` if the write makes the record.
        values: Those that it gives, whether or not the record had them already.
    """

    table: Table
    before: Record | None
    after: Record
    values: Mapping[Field, Any]

    @property
    def id(self) -> str:
        return str(self.after[0])

    def setting(self, values: Mapping[Field, Any]) -> "Change":
        row = [*self.after]
        for field, value in values.items():
            row[field.at] = value
        return Change(self.table, self.before, self.table.kind(*row), {**self.values, **values})

    def graded(self) -> dict[Field, Any]:
        return {field: value for field, value in self.values.items() if field.graded}

    def altered(self) -> dict[Field, Any]:
        """The graded fields of an existing record that now mean something else, with what they mean."""
        before, meanings = self.before, ((field, field.meaning(new)) for field, new in self.graded().items())
        return {field: new for field, new in meanings if before and field.meaning(before[field.at]) != new}


def search(world: World, table: Table, filters: Mapping[Field, Any], query: str) -> list[Record]:
    """The records with these values, whose id or text holds every word of the query."""
    records: Iterable[Record] = world.all(table.kind)
    for field, value in filters.items():
        at = field.at
        records = [record for record in records if record[at] == value]
    if query:
        places = [0, *(field.at for field in table.searched)]
        for word in set(query.casefold().replace('"', " ").split()):
            found = {row[0] for at in places for row in records if row[at] and word in row[at].casefold()}
            records = [record for record in records if record[0] in found]
    return list(records)


def narrowing(table: Table, values: Mapping[Field, Any]) -> tuple[dict[Field, Any], str]:
    """The filters and the query of a list that would show a record with these values."""
    filters = {field: value for field, value in values.items() if field in table.filters}
    return filters, " ".join(value for field, value in values.items() if field in table.searched)


def unmet(verb: Verb, record: Record) -> list[Field]:
    """The fields whose values keep a verb from working on a record."""
    return [
        field
        for field, allowed in verb.only_if.items()
        if not any(value in allowed for _, value in field.leaves(record[field.at]))
    ]


def preview(
    world: World,
    verb: Verb,
    record_id: str | None,
    values: Mapping[str, Any],
    today: int = ANY_DAY,
    new_id: str = "",
) -> list[Change]:
    """What a verb would do, to its own record first. Raises its `Refusal`. The world stays as it is."""
    table = verb.table
    record = None if record_id is None else world.get(table.kind, record_id)
    _check_links(world, verb, values)
    given = {**verb.sets, **{table.fields[name]: value for name, value in values.items()}}
    if record is None:
        empty = {field: field.empty for field in table.fields.values()}
        own = Change(table, None, table.kind(new_id or world.new_id(table.kind), *empty.values()), empty)
    else:
        for tested in unmet(verb, record):
            needed = listed([str(tested.item.encode(value, today)) for value in verb.only_if[tested]], "or")
            raise Refusal(NOT_ALLOWED, f"{record[0]} was left as it is: its {tested.key} must be {needed}.")
        own = Change(table, record, record, {})
        if verb.adds:
            given[verb.adds] = _sum(verb.adds, record[verb.adds.at], given[verb.adds])
    own = own.setting(given)
    changes = {own.id: own}
    read = reader(world, record, values)
    for effect in verb.effects:
        target = effect.target
        holder_id = read(target.holder) if target.via else own.id
        if holder_id and (target.via or not effect.fixed):
            if holder_id not in changes:
                linked = world.get(target.via[-1].to.kind, holder_id)
                changes[holder_id] = Change(target.via[-1].to, linked, linked, {})
            so_far = changes[holder_id]
            value = _outcome(effect, so_far.after, read)
            changes[holder_id] = so_far.setting({target.field: value})
    return [*changes.values()]


def reader(world: World, record: Record | None, values: Mapping[str, Any]) -> Callable[[Facet], Any]:
    """It gives the value of a field, as seen from a call on this record with these arguments."""
    return lambda facet: facet.cell(record, values, world.find)[1]


def _outcome(effect: Effect, holder: Record, read: Callable[[Facet], Any]) -> Any:
    field, value = effect.target.field, effect.value
    if isinstance(value, Formula):
        try:
            value = value.solve(field, {facet: read(facet) for facet in value.facets})
        except NoValue:
            raise Refusal(NO_OUTCOME, f"Nothing was changed: {field.key} cannot be worked out.") from None
    if effect.sign:
        value = _sum(field, holder[field.at], value if effect.sign > 0 else -value)
    if isinstance(field, Quantity) and value < 0 and not field.signed:
        raise Refusal(NO_OUTCOME, f"Nothing was changed: {field.key} would fall below zero.")
    return value


def write(world: World, changes: list[Change]) -> list[Change]:
    """Make the changes of a `preview`, in the world's journal."""
    for _, before, after, given in changes:
        if before is None:
            world.create(after)
        else:
            world.update(before, **{before._fields[field.at]: value for field, value in given.items()})
    return changes


def links_in(operation: Operation, values: Mapping[str, Any]) -> Iterator[tuple[Table, str]]:
    """The records that a call's values name, at any depth."""
    for name, value in values.items():
        for field, leaf in operation.takes[name].leaves(value):
            if isinstance(field, Link):
                yield field.to, leaf


def _check_links(world: World, operation: Operation, values: Mapping[str, Any]) -> None:
    for table, record_id in links_in(operation, values):
        world.get(table.kind, record_id)


def _sum(field: Field, old: Any, added: Any) -> Any:
    if isinstance(field, Several):
        return field.gather((*old, *added))
    if not field.graded:
        return f"{old} {added}".strip()
    total = (old or 0) + added
    if field.spec.type == "date" and abs(total) > _FURTHEST_DAY:
        raise Refusal("invalid_arguments", "That is too many days.")
    return total


def inputs(lookup: Lookup, values: Mapping[str, Any]) -> tuple[Any, ...]:
    """All that a lookup's value depends on, besides the episode."""
    given = {**lookup.defaults, **values}
    meanings = [field.meaning(given[name]) for name, field in lookup.takes.items() if field.graded]
    return lookup.name, *meanings


def _usual(field: Field, value: Any) -> Any:
    """An open phrase as the file spells it, so that a formula can test for it."""
    if field.spec.type != "text":
        return value
    return next((each for each in field.pool if field.meaning(each) == field.meaning(value)), value)


def look_up(world: World, lookup: Lookup, values: Mapping[str, Any], salt: int) -> Any:
    """`None` if its formula has no result for these values."""
    _check_links(world, lookup, values)
    if formula := lookup.formula:
        given = {
            name: _usual(lookup.takes[name], value) for name, value in {**lookup.defaults, **values}.items()
        }
        read = reader(world, None, given)
        with suppress(NoValue):
            known = {facet: read(facet) for facet in formula.facets}
            result = formula.solve(lookup.gives, known, rates=Draw(salt, lookup.name))
            return lookup.gives.quoted_as(result) if isinstance(lookup.gives, Quantity) else result
        return None
    draw, gives = Draw(salt, ascii(inputs(lookup, values))), lookup.gives
    if isinstance(gives, Link):
        return draw.choice([row[0] for row in world.all(gives.to.kind) if not world.was_created(row[0])])
    governing = gives.governor and {**lookup.defaults, **values}[gives.governor.name]
    return gives.draw(draw, governing) if gives.ranked else gives.stated(draw)
