"""What a clause requires of the record that it is about."""

from functools import cache
from typing import NamedTuple

from orgos_env.domains.grammar.condition import Condition
from orgos_env.domains.model.domain import Table, Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.several import Several


class Need(NamedTuple):
    """
    Attributes:
        depth: How many more links its description may follow.
        conditions: What must be true of it, without being said.
        unsaid: The fields that its description may not use.
        existing: It must be there from the start, and not be made by an earlier clause.
        plain: It must be named in a word or two.
        anchors: Other records are described by their link to it.
    """

    table: Table
    depth: int = 0
    conditions: tuple[Condition, ...] = ()
    unsaid: tuple[Field, ...] = ()
    existing: bool = False
    plain: bool = False
    anchors: bool = False


@cache
def alive(table: Table) -> tuple[Condition, ...]:
    """What is true of a record that has not been called off."""
    others = {field: tuple(v for v in field.pool if v not in ended) for field, ended in table.endings.items()}
    return tuple(Condition(field, "in", values) for field, values in others.items() if values)


@cache
def ready_for(verb: Verb) -> tuple[Condition, ...]:
    """What is true of a record that a verb works on and changes."""
    allowed = [
        Condition(field, "has", values[0]) if isinstance(field, Several) else Condition(field, "in", values)
        for field, values in verb.only_if.items()
    ]
    changed = [Condition(field, "not", value) for field, value in verb.sets.items() if field.graded]
    going = [each for each in alive(verb.table) if each.field not in (*verb.only_if, *verb.changes)]
    return (*allowed, *going, *(() if verb.takes.keys() - verb.optional else changed[:1]))
