"""Changing a world's records, so that a description fits those that it should and no others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from orgos_env.core import Draw, Refusal, names
from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.grammar.condition import Misfit, Need
from orgos_env.domains.grammar.program import Subject
from orgos_env.domains.model.condition import MIRRORED, Condition, matching, meets
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.table import Facet, Link, Table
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

    def find(self, record_id: str) -> Record | None:
        return self.world.find(record_id) or self.later.find(record_id)

    def _cell(self, subject: Subject, facet: Facet) -> tuple[Record | None, Any]:
        record = self.record(subject.table, subject.id) if subject.table and subject.id else None
        return facet.cell(record, subject.values, self.find)

    def facet(self, subject: Subject, facet: Facet) -> Any:
        """A value of a subject, or `None` if it is not known yet."""
        return self._cell(subject, facet)[1]

    def passes(self, subject: Subject, condition: Condition) -> bool:
        return condition.passes(partial(self.facet, subject))

    def settle(self, subject: Subject, condition: Condition, holds: bool = True) -> None:
        """Make a condition true of a call, or false, by changing the record that it tests, and keep it so."""
        if condition.other and condition.given and not condition.via:  # An argument stays as it was drawn.
            condition = Condition.on(condition.other, MIRRORED[condition.test], other=condition.facet)
        holder, value = self._cell(subject, condition.facet)
        bound = condition.bound(partial(self.facet, subject))
        if value is None or bound.value is None:
            raise Misfit
        if bound.holds(value) != holds:
            table = condition.via[-1].to if condition.via else subject.table
            if not (table and holder and self.exists(holder[0])):
                raise Misfit
            self.adjust(table, holder, bound, holds)
        self.held.update(holder[:1] if holder else ())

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
        for condition in sorted(conditions, key=lambda each: each.field.governor is not None):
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
        if field.ranked and field is not table.label:
            return self.amend(table, record, self._figure(record, condition, holds))
        if isinstance(field, Several) and condition.test in ("has", "lacks"):
            others = [each for each in record[field.at] if each != condition.value]
            has = holds == (condition.test == "has")
            return self.amend(table, record, {field: field.gather([*others, *[condition.value] * has])})
        if not holds and condition.test == "not":
            return self.amend(table, record, {field: condition.value})
        for _ in range(2 * _TRIES):
            if condition.holds(value := self.any(table, field)) == holds:
                return self.amend(table, record, {field: value})
        raise Misfit

    def _figure(self, record: Record, condition: Condition, holds: bool) -> dict[Field, Any]:
        """A number or a date on the right side of a condition. If need be, the field that governs it changes too."""
        field, draw, governor = condition.field, self.draw, condition.field.governor
        present = governor and record[governor.at]
        for case in [present, *(draw.shuffled(governor.pool) if governor else ())]:
            if side := condition.side(field.pools.get(case, field.pool), holds):
                close = self.level.close_calls and condition.test != "is" and draw.chance(0.4)
                value = draw.choice(side[:_CLOSE] if close else side)
                return {governor: case, field: value} if governor and case != present else {field: value}
        raise Misfit

    def any(self, table: Table, field: Field) -> Any:
        """Some value for a field. A label is one that no record has."""
        if isinstance(field, Link):
            return self.draw.choice(self.world.ids(field.to.kind))
        if field is table.label:
            taken = {record[field.at] for record in self.world.all(table.kind)}
            if unused := [label for label in self.draw.choices(field.pool, 4 * _TRIES) if label not in taken]:
                return unused[0]
        return field.draw(self.draw)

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
