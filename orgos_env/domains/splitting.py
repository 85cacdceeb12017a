"""Splitting a domain into parts with few tools."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import TypeVar

from orgos_env.core import Draw
from orgos_env.domains.model.domain import Domain, Lookup, Operation, Verb
from orgos_env.domains.model.english import stems
from orgos_env.domains.model.table import Link, Table

Op = TypeVar("Op", bound=Operation)
_TABLE_TOOLS = 2
_WITHHELD_OF = 4


def split(domain: Domain, most: int) -> list[Domain]:
    """Each verb goes with its table. Room that is left goes to linked tables, and then to lookups or lookalikes.

    Their tools have the words of the part's requests, so that shared words alone do not pick the right tool.
    """
    if sum(len(table.tools) for table in domain.tables) + len(domain.verbs) + len(domain.lookups) <= most:
        return [domain]
    groups: list[tuple[list[Table], list[Verb]]] = []
    for table in domain.tables:
        verbs = [verb for verb in domain.requestable if verb.table is table]
        shown = [table] * (most > _TABLE_TOOLS and table in domain.visible)
        groups += [(list(shown), some) for some in _alike(verbs, most - _TABLE_TOOLS * len(shown))]
        if most >= _TABLE_TOOLS and table in domain.visible and not (verbs and shown):
            groups.append(([table], []))
    lookups = [lookup for lookup in domain.lookups if lookup.gives.graded]
    unplaced, parts = lookups, []
    for tables, verbs in groups:
        room = most - _TABLE_TOOLS * len(tables) - len(verbs)
        linked = _neighbours(domain, tables, verbs)[: room // _TABLE_TOOLS]
        room -= _TABLE_TOOLS * len(linked)
        own, unplaced = unplaced[:room], unplaced[room:]
        parts.append(replace(domain, visible=[*tables, *linked], verbs=verbs, lookups=own))
    if unplaced:  # The others join them, since one alone would be no choice.
        parts = [replace(part, lookups=[]) for part in parts]
        for some in _alike(lookups, most):
            near = _tables_near(domain, some)[: max(most - len(lookups), 0) // _TABLE_TOOLS]
            parts.append(replace(domain, visible=near, verbs=[], lookups=some))
    parts = [_filled(domain, part, most) for part in parts]
    return [replace(part, withheld=_withheld(domain, part)) for part in parts]


def _filled(domain: Domain, part: Domain, most: int) -> Domain:
    """A part with its spare room given to the verbs and lookups that its requests are most easily taken for."""
    own: list[Verb | Lookup] = [*part.verbs, *part.lookups]
    verbs = [verb for verb in domain.requestable if verb.table in part.visible]
    lookups = [lookup for lookup in domain.lookups if lookup.gives.graded]

    others = _likest_first([each for each in (*verbs, *lookups) if each not in own], own)
    kept = [*own, *others[: most - _TABLE_TOOLS * len(part.visible) - len(own)]]
    return replace(
        part,
        verbs=[each for each in kept if isinstance(each, Verb)],
        lookups=[each for each in kept if isinstance(each, Lookup)],
    )


def withholding(domain: Domain, draw: Draw) -> Domain:
    """A domain without some of its verbs and lookups, so that a request that no tool serves can be an ordinary one."""
    verbs = [
        verb
        for verb in domain.requestable
        if all(verb.changes.isdisjoint(other.changes) for other in domain.verbs if other is not verb)
    ]
    spare = [
        *draw.shuffled(verbs)[: len(domain.verbs) // _WITHHELD_OF],
        *draw.shuffled(domain.lookups)[: len(domain.lookups) > 1],
    ]
    part = replace(
        domain,
        verbs=[verb for verb in domain.verbs if verb not in spare],
        lookups=[lookup for lookup in domain.lookups if lookup not in spare],
    )
    return replace(part, withheld=_withheld(domain, part))


def _withheld(domain: Domain, part: Domain) -> list[Verb | Lookup]:
    """A verb is left out if one of the part's own writes to any of its fields, and so might do instead."""
    writable = {field for verb in part.verbs for field in verb.changes}
    verbs = [
        verb for verb in domain.requestable if verb not in part.verbs and writable.isdisjoint(verb.changes)
    ]
    lookups = [lookup for lookup in domain.lookups if lookup.gives.graded and lookup not in part.lookups]
    return [*verbs, *lookups]


def _alike(operations: list[Op], most: int) -> list[list[Op]]:
    """As few groups as may be, of even sizes, each of operations that share words."""
    groups, left = [], operations
    for count in range(ceil(len(operations) / most), 0, -1):
        group = left[:1]
        while len(group) < len(left) / count:
            group += _likest_first([each for each in left if each not in group], group)[:1]
        groups.append([each for each in left if each in group])
        left = [each for each in left if each not in group]
    return groups


def _likest_first(others: Sequence[Op], group: Sequence[Operation]) -> list[Op]:
    def likeness(other: Operation) -> float:
        return sum(_mistaken(each, other.own_words) + _mistaken(other, each.own_words) for each in group)

    return sorted(others, key=likeness, reverse=True)


def _mistaken(operation: Operation, words: set[str]) -> float:
    """How many of another tool's words are in the requests for an operation, against how many of its own."""
    requests = [wording.stems for wording in operation.says]
    return sum(len(words & each) / (1 + len(operation.own_words & each)) for each in requests) / max(
        len(requests), 1
    )


def _tables_near(domain: Domain, lookups: Sequence[Lookup]) -> list[Table]:
    return sorted(
        domain.visible, key=lambda table: -sum(_mistaken(each, stems(table.noun)) for each in lookups)
    )


def _neighbours(domain: Domain, tables: Sequence[Table], verbs: Sequence[Verb]) -> list[Table]:
    near = [field.to for verb in verbs for field in verb.takes.values() if isinstance(field, Link)]
    near += [link.to for table in tables for link in table.links]
    near += [other for other in domain.tables for link in other.links if link.to in tables]
    return [table for table in dict.fromkeys(near) if table not in tables and table in domain.visible]
