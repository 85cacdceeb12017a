"""Changing a world's records, so that a description fits those that it should and no others."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from orgos_env.core import Draw, Refusal
from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.grammar.condition import Condition, Misfit, Need, matching, meets
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.model import names
from orgos_env.domains.model.domain import Facet, Link, Table
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.several import Several
from orgos_env.engine.data.world import Record, World

_CLOSE = 3
_TRIES = 12


@dataclass(eq=False, repr=False, slots=True)
class Staging:
    """Targets and near misses are ordinary rows with a value or two changed, so they look like any other.

    Attributes:
        held: The ids of the records that the request relies on, which must stay as they are.
        later: The world after the clauses so far, which also holds what they create.
    """

    level: Difficulty
    draw: Draw
    world: World
    later: World
    held: set[str]

    def record(self, table: Table, record_id: str) -> Record:
        try:
            return self.world.get(table.kind, record_id)
        except Refusal:
            return self.later.get(table.kind, record_id)

    def exists(self, record_id: str | None) -> bool:
        return record_id is not None and self.world.find(record_id) is not None

    def facet(self, subject: Subject, facet: Facet | Condition) -> Any:
        """A value of a subject, or `None` if it is not known yet."""
        own = facet.via or facet.field
        if subject.table and subject.id:
            value = self.record(subject.table, subject.id)[own.at]
        else:
            value = subject.values.get(own.name)
        return self.record(facet.via.to, value)[facet.field.at] if facet.via and value else value

    def take(self, need: Need, *conditions: Condition) -> Record:
        """Hold a record that nothing relies on yet, and make it fit."""
        rows, held = [*self.world.all(need.table.kind)], self.held
        for _ in range(_TRIES):  # This nearly always finds one, without a pass over the table.
            if (record := self.draw.choice(rows))[0] not in held and meets(record, need.conditions):
                break
        else:
            free = [record for record in rows if record[0] not in held]
            if not free:
                raise Misfit
            record = self.draw.choice(free)
        return self.hold(need.table, record, need.conditions + conditions)

    def hold(self, table: Table, record: Record, conditions: Sequence[Condition]) -> Record:
        """Make a record meet the conditions, and keep it so."""
        self.held.add(record[0])
        start = record
        for condition in conditions:
            if not condition.holds(record[condition.field.at]):
                record = self.adjust(table, record, condition, True)
        if record is not start and not meets(record, conditions):
            raise Misfit
        return record

    def adjust(self, table: Table, record: Record, condition: Condition, holds: bool) -> Record:
        """Make a condition true of a record, or false."""
        field, draw = condition.field, self.draw
        if condition.holds(record[field.at]) == holds:
            return record
        if holds and condition.test in ("is", "in") and not field.governor:
            value = condition.value if condition.test == "is" else draw.choice(condition.value)
            return self.amend(table, record, {field: value})
        if holds and isinstance(field, Several) and condition.test == "has":
            return self.amend(table, record, {field: field.gather((*record[field.at], condition.value))})
        if condition.test in ("from", "to") and field is not table.label:
            pool = field.pools.get(record[field.governor.at], field.pool) if field.governor else field.pool
            at = (bisect_left if condition.test == "from" else bisect_right)(pool, condition.value)
            if side := pool[at:] if holds == (condition.test == "from") else pool[:at][::-1]:
                close = self.level.close_calls and draw.chance(0.4)
                return self.amend(table, record, {field: draw.choice(side[:_CLOSE] if close else side)})
        governor, governing = field.governor, None
        for attempt in range(2 * _TRIES):
            if governor:
                governing = record[governor.at] if attempt < _TRIES else governor.draw(draw)
            if condition.holds(value := self.any(table, field, governing)) == holds:
                changes = {governor: governing, field: value} if governor else {field: value}
                return self.amend(table, record, changes)
        raise Misfit

    def any(self, table: Table, field: Field, governing: Any = None) -> Any:
        """Some value for a field. A label is one that no record has."""
        if isinstance(field, Link):
            return self.draw.choice(self.world.ids(field.to.kind))
        if field is table.label:
            taken = {record[field.at] for record in self.world.all(table.kind)}
            if unused := [label for label in self.draw.choices(field.pool, 4 * _TRIES) if label not in taken]:
                return unused[0]
        return field.draw(self.draw, governing)

    def amend(self, table: Table, record: Record, changes: Mapping[Field, Any]) -> Record:
        values = [*record[:]]  # A plain tuple unpacks faster.
        for field, value in changes.items():
            values[field.at] = value
            for twin in table.twins(field):
                if values[twin.at] == value:
                    values[twin.at] = record[field.at]
        for field in table.governed:
            if field.governor and field.governor in changes and field not in changes:
                pool = field.pools.get(changes[field.governor], field.pool)
                values[field.at] = values[field.at] if values[field.at] in pool else self.draw.choice(pool)
        if table.owner and table.owner in changes:
            for field in table.fields.values():
                if field.spec.type == "email" and field not in changes:
                    values[field.at] = names.address(f"{changes[table.owner]}{self.draw.integer(2, 99)}")
        return self.world.put(tuple.__new__(table.kind, values))

    def gather(self, need: Need, conditions: Sequence[Condition], first: Record, size: int) -> list[Record]:
        """Make `size` records meet the conditions, `first` among them, and no others."""
        table, members = need.table, [first]
        others = [row for row in matching(self.world.all(table.kind), conditions) if row[0] != first[0]]
        loose = [each for each in conditions if not each.field.governor] or conditions
        for record in self.draw.shuffled(others):
            if record[0] in self.held:
                raise Misfit
            if len(members) < size:
                members.append(self.hold(table, record, (*need.conditions, *conditions)))
            else:
                self.adjust(table, record, self.draw.choice(loose), False)
        return members + [self.take(need, *conditions) for _ in range(size - len(members))]
