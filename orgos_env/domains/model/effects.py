"""What lists, verbs and lookups do, whatever the API's style."""

from collections.abc import Iterable, Mapping
from typing import Any

from orgos_env.core import Draw, Refusal
from orgos_env.domains.model.domain import Link, Lookup, Table, Verb
from orgos_env.domains.model.english import listed
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.several import Several
from orgos_env.engine.data.world import Record, World

NOT_ALLOWED = "not_allowed"
_ANY_DAY = 800_000  # Only a refusal's message depends on the day.
_FURTHEST_DAY = 100_000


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


def unmet(verb: Verb, record: Record) -> Field | None:
    """The first field whose value keeps a verb from working on a record."""
    for field, allowed in verb.only_if.items():
        value = record[field.at]
        if not (any(each in allowed for each in value) if isinstance(field, Several) else value in allowed):
            return field
    return None


def write(
    world: World, verb: Verb, record_id: str | None, values: Mapping[str, Any], today: int, new_id: str = ""
) -> Record:
    """Carry out a verb, and return the record as it is afterwards."""
    table = verb.table
    record = None if record_id is None else world.get(table.kind, record_id)
    changes = _changes(world, verb, record, values, today)
    if record is None:
        row = [changes.get(field, field.empty) for field in table.fields.values()]
        return world.create(table.kind(new_id or world.new_id(table.kind), *row))
    world.update(record, **{record._fields[field.at]: value for field, value in changes.items()})
    return world.latest(record)


def create(world: World, verb: Verb, values: Mapping[str, Any]) -> Record:
    """Carry out a verb that creates, before the episode has a date."""
    return write(world, verb, None, values, _ANY_DAY)


def preview(world: World, verb: Verb, record: Record, values: Mapping[str, Any]) -> Record:
    """A record as a verb would leave it. The world stays as it is."""
    row = [*record[:]]  # A plain tuple unpacks faster.
    for field, value in _changes(world, verb, record, values, _ANY_DAY).items():
        row[field.at] = value
    return tuple.__new__(type(record), row)


def _changes(
    world: World, verb: Verb, record: Record | None, values: Mapping[str, Any], today: int
) -> dict[Field, Any]:
    """The values that a verb gives a record's fields, unless it refuses."""
    changes, fields = {**verb.sets}, verb.table.fields
    for name, value in values.items():
        changes[field := fields[name]] = value
        if isinstance(field, Link):
            world.get(field.to.kind, value)
    if record is None:
        return changes
    if tested := unmet(verb, record):
        item = tested.item if isinstance(tested, Several) else tested
        needed = listed([str(item.encode(value, today)) for value in verb.only_if[tested]], "or")
        raise Refusal(NOT_ALLOWED, f"{record[0]} was left as it is: its {tested.key} must be {needed}.")
    if verb.adds:
        changes[verb.adds] = _sum(verb.adds, record[verb.adds.at], changes[verb.adds])
    return changes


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
    return (
        lookup.name,
        *(field.meaning(given[name]) for name, field in lookup.takes.items() if field.graded),
    )


def look_up(world: World, lookup: Lookup, values: Mapping[str, Any], salt: int) -> Any:
    for name, value in values.items():
        if isinstance(link := lookup.takes[name], Link):
            world.get(link.to.kind, value)
    draw, gives = Draw(salt, ascii(inputs(lookup, values))), lookup.gives
    if isinstance(gives, Link):
        return draw.choice([row[0] for row in world.all(gives.to.kind) if not world.was_created(row[0])])
    governing = gives.governor and {**lookup.defaults, **values}[gives.governor.name]
    return gives.draw(draw, governing) if gives.ranked else gives.stated(draw)
