"""Splitting a domain into parts with few tools."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from orgos_env.core import Draw
from orgos_env.domains.model.domain import Domain, Lookup, Verb
from orgos_env.domains.model.table import Link, Table

T = TypeVar("T")
_TABLE_TOOLS = 2
_WITHHELD_OF = 4


def split(domain: Domain, most: int) -> list[Domain]:
    """Each verb goes with its table. Room that is left goes to linked tables, and then to lookups.

    A linked table's tools have the nouns of the part's requests, so that shared words alone do not pick the right tool.
    """
    if sum(len(table.tools) for table in domain.tables) + len(domain.verbs) + len(domain.lookups) <= most:
        return [domain]
    groups: list[tuple[list[Table], list[Verb]]] = []
    for table in domain.tables:
        verbs = [verb for verb in domain.requestable if verb.table is table]
        shown = [table] * (most > _TABLE_TOOLS and table in domain.visible)
        groups += [(list(shown), some) for some in _even(verbs, most - _TABLE_TOOLS * len(shown))]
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
        parts += [replace(domain, visible=[], verbs=[], lookups=some) for some in _even(lookups, most)]
    return [replace(part, withheld=_withheld(domain, part)) for part in parts]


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


def _even(items: list[T], most: int) -> list[list[T]]:
    count = -(-len(items) // most)
    return [items[at::count] for at in range(count)]


def _neighbours(domain: Domain, tables: Sequence[Table], verbs: Sequence[Verb]) -> list[Table]:
    near = [field.to for verb in verbs for field in verb.takes.values() if isinstance(field, Link)]
    near += [link.to for table in tables for link in table.links]
    near += [other for other in domain.tables for link in other.links if link.to in tables]
    return [table for table in dict.fromkeys(near) if table not in tables and table in domain.visible]
