"""Filling a domain's tables."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from orgos_env.core import Draw, names
from orgos_env.domains.model.domain import Domain
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.several import Links, Several
from orgos_env.domains.model.table import Link, Table
from orgos_env.domains.spec import ROW_LIMIT
from orgos_env.engine.data.world import World

_FEWEST_NAMES = 6
IdsByKind = Mapping[type, list[str]]
Chosen = Mapping[Table, Mapping[int, int]]
"""For each of the user's records that an episode has, its position in the file, and in the episode."""


def populate(domain: Domain, draw: Draw, scale: float) -> World:
    """Each table is in the order of its random ids, so a record's position says nothing about it."""
    world = World({table.kind: table.ids for table in domain.tables}, draw)
    chosen = _sample([table for table in domain.tables if table.records], draw, scale)
    ids: dict[type, list[str]] = {}
    for table in domain.tables:
        size = len(chosen[table]) if table.records else _size(table, draw, scale)
        taken = chain.from_iterable(ids.values())
        ids[table.kind] = sorted(table.ids.some(size, draw, taken), key=table.ids.order)
    for table in domain.tables:
        columns: dict[Field, list[Any]] = {}
        for field in sorted(table.fields.values(), key=_follows_another):
            columns[field] = _column(table, field, draw, ids, columns)
            if field in table.records:
                columns[field] = _own(table, field, chosen, ids, columns[field])
        world.fill(table.kind, ids[table.kind], *map(columns.__getitem__, table.fields.values()))
    return world


def _sample(tables: Sequence[Table], draw: Draw, scale: float) -> Chosen:
    """Some of the user's records, with those that they link to. The tables that fewest links lead to go first."""
    chosen: dict[Table, set[int]] = {table: set() for table in tables}
    targets = [field.item.to for table in tables for field in table.records if isinstance(field.item, Link)]
    for table in sorted(tables, key=targets.count):
        count = len(next(iter(table.records.values())))
        size = min(_size(table, draw, scale), count)
        for row in draw.sample(range(count), size):
            waiting = [(table, row)] * (len(chosen[table]) < size)
            for holder, at in waiting:
                if at not in chosen[holder] and len(chosen[holder]) < ROW_LIMIT:
                    chosen[holder].add(at)
                    waiting += _linked(holder, at)
    return {
        table: {row: at for at, row in enumerate(draw.shuffled(sorted(rows)))}
        for table, rows in chosen.items()
    }


def _linked(table: Table, row: int) -> list[tuple[Table, int]]:
    cells = ((field, column[row]) for field, column in table.records.items() if column[row] is not None)
    leaves = (leaf for field, cell in cells for leaf in field.leaves(cell))
    return [(field.to, at) for field, at in leaves if isinstance(field, Link)]


def _own(table: Table, field: Field, chosen: Chosen, ids: IdsByKind, drawn: Sequence[Any]) -> list[Any]:
    """A column of the user's records. A `drawn` value stands in for an empty cell, or a link beyond the limit."""

    def with_ids(part: Field, value: Any) -> Any:
        if isinstance(part, Link):
            return ids[part.to.kind][chosen[part.to][value]]
        if isinstance(part, Several):
            return part.gather([with_ids(part.item, each) for each in value])
        return tuple(map(with_ids, part.members, value)) if part.members else value

    column = list(drawn)
    for row, at in chosen[table].items():
        with suppress(KeyError):
            if (cell := table.records[field][row]) is not None:
                column[at] = with_ids(field, cell)
    return column


def stated(field: Field, draw: Draw, ids: Callable[[type], Sequence[str]], governing: Any = None) -> Any:
    """A value that a person would ask for, in which every link is among the `ids` of its kind of record."""
    if isinstance(field, Link):
        return draw.choice(ids(field.to.kind))
    if field.members:
        return tuple(stated(member, draw, ids) for member in field.members)
    value = field.stated(draw, governing)
    if isinstance(field, Links):
        targets = ids(field.item.to.kind)
        return field.gather(draw.sample(targets, min(len(value), len(targets))))
    return tuple(stated(field.item, draw, ids) for _ in value) if field.item.members else value


def _follows_another(field: Field) -> bool:
    return field.governor is not None or field.spec.type == "email"


def _size(table: Table, draw: Draw, scale: float) -> int:
    size = max(round(table.rows * scale * draw.uniform(0.85, 1.1)), 1)
    labels = len(table.label.pool) if table.label and table.label not in table.records else 0
    # Some names stay unused, for records that a request makes or that do not exist.
    return min(size, labels - 2) if labels >= _FEWEST_NAMES else size


def _column(
    table: Table, field: Field, draw: Draw, ids: IdsByKind, done: Mapping[Field, list[Any]]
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
    if field.item.members or isinstance(field, Links):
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
