"""What a clause needs of its record, and the ways in which drawing it can fail."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from orgos_env.domains.model.condition import Condition, Layer
from orgos_env.domains.model.domain import Verb
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.several import Several
from orgos_env.domains.model.table import Naming, Table


class Misfit(Exception):
    """What was drawn does not make a request with one meaning, so it is drawn again."""


class Hopeless(Exception):
    """No further try at this clause can fit, so the whole request is drawn again."""


class Need(NamedTuple):
    """What a clause requires of the record that it is about.

    Attributes:
        depth: How many more links its description may follow.
        conditions: What must be true of it, without being said, and `linked` the same for the records that it links to.
        unsaid: The fields that its description may not use.
        enforced: Those that the tool tests anyway, so that nothing turns on describing them.
        existing: It must be there from the start, and not be made by an earlier clause.
        plain: It must be named in a word or two.
        fresh: It comes with a reason, which could clash with that of an earlier clause about it.
        direct: It must be named by what it is, and not as the record that another links to.
        anchors: Other records are described by their link to it.
        naming: How the wording picks it, if that is settled.
        mine: It belongs to the customer who is speaking.
    """

    table: Table
    depth: int = 0
    conditions: Layer = ()
    unsaid: tuple[Field, ...] = ()
    linked: Layer = ()
    enforced: tuple[Field, ...] = ()
    existing: bool = False
    plain: bool = False
    fresh: bool = False
    direct: bool = False
    anchors: bool = False
    naming: Naming | None = None
    mine: bool = False

    def wishing(self, wishes: Iterable[Condition]) -> "Need":
        """These outrank what it had required of the same fields."""
        wishes = [each for each in wishes if not each.other]
        own = [each for each in wishes if not each.via]
        kept = [each for each in self.conditions if all(each.field is not wish.field for wish in own)]
        return self._replace(conditions=(*kept, *own), linked=tuple(each for each in wishes if each.via))


def behind(link: Field, conditions: Iterable[Condition]) -> list[Condition]:
    """What they require of the record that a link leads to."""
    return [each.at(each.facet.beyond) for each in conditions if each.via[:1] == (link,)]


@cache
def alive(table: Table) -> Layer:
    """What is true of a record that has not been called off."""
    others = {field: tuple(v for v in field.pool if v not in ended) for field, ended in table.endings.items()}
    return tuple(Condition(field, "in", values) for field, values in others.items() if values)


@cache
def ready_for(verb: Verb) -> Layer:
    """What is true of a record that a verb works on and changes."""
    allowed = [
        Condition(field, "has", values[0]) if isinstance(field, Several) else Condition(field, "in", values)
        for field, values in verb.only_if.items()
    ]
    changed = [Condition(field, "not", value) for field, value in verb.sets.items() if field.graded]
    going = [each for each in alive(verb.table) if each.field not in (*verb.only_if, *verb.changes)]
    return (*allowed, *going, *(() if verb.required else changed[:1]))
