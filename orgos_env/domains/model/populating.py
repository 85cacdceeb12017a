"""Filling a domain's tables."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from orgos_env.core import Draw, names
from orgos_env.domains.model.domain import Domain
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.table import Link, Table
from orgos_env.engine.data.world import World

_FEWEST_NAMES = 6


def populate(domain: Domain, draw: Draw, scale: float) -> World:
    """Each table is in the order of its random ids, so a record's position says nothing about it."""
    world = World({table.kind: table.prefix for table in domain.tables}, draw)
    ids = {
        table.kind: sorted(world.new_ids(table.kind, _size(table, draw, scale), draw))
        for table in domain.tables
    }
    for table in domain.tables:
        columns: dict[Field, list[Any]] = {}
        for field in sorted(table.fields.values(), key=_follows_another):
            columns[field] = _column(table, field, draw, ids, columns)
        world.fill(table.kind, ids[table.kind], *map(columns.__getitem__, table.fields.values()))
    return world


def stated(field: Field, draw: Draw, ids: Callable[[type], Sequence[str]], governing: Any = None) -> Any:
    """A value that a person would ask for, in which every link is among the `ids` of its kind of record."""
    if isinstance(field, Link):
        return draw.choice(ids(field.to.kind))
    if field.members:
        return tuple(stated(member, draw, ids) for member in field.members)
    value = field.stated(draw, governing)
    return tuple(stated(field.item, draw, ids) for _ in value) if field.item.members else value


def _follows_another(field: Field) -> bool:
    return field.governor is not None or field.spec.type == "email"


def _size(table: Table, draw: Draw, scale: float) -> int:
    size = max(round(table.rows * scale * draw.uniform(0.85, 1.1)), 1)
    labels = len(table.label.pool) if table.label else 0
    # Some names stay unused, for records that a request makes or that do not exist.
    return min(size, labels - 2) if labels >= _FEWEST_NAMES else size


def _column(
    table: Table, field: Field, draw: Draw, ids: Mapping[type, list[str]], done: Mapping[Field, list[Any]]
) -> list[Any]:
    count = len(ids[table.kind])
    if isinstance(field, Link):
        targets = ids[field.to.kind]
        if field.to is table and count > 1:
            steps = draw.choices(range(1, count), count)
            return [targets[(at + step) % count] for at, step in enumerate(steps)]
        column = draw.choices(targets, count)
        # Two links to one table, such as an origin and a destination, lead to different records.
        for other in (done[link] for link in table.twins(field) if link in done and len(targets) > 2):
            column = [
                targets[targets.index(own) - 1] if own == theirs else own
                for own, theirs in zip(column, other, strict=True)
            ]
        return column
    if field.item.members:
        return [stated(field, draw, ids.__getitem__) for _ in range(count)]
    if field.governor:
        cases = done[field.governor]
        values = {
            case: draw.choices(field.pools.get(case, field.pool), n) for case, n in Counter(cases).items()
        }
        return [values[case].pop() for case in cases]
    if field is table.label and count <= len(field.pool):
        return draw.sample(field.pool, count)
    if field.spec.type == "email" and table.owner:
        return list(map(names.address, done[table.owner]))
    return draw.choices(field.pool, count)
