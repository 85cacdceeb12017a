"""For random play: the values that a call of a domain's own tools might plausibly have."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from orgos_env.core import Action
from orgos_env.domains.api.operations import LookUp, OwnAction, ReadRecord, Write
from orgos_env.domains.model.domain import Operation
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.table import Link, Table
from orgos_env.domains.play.ledger import Ledger
from orgos_env.domains.play.plan import Plan

_SAMPLES = 12


def options(tool: type[Action], plan: Plan, ledger: Ledger, told: str) -> dict[str, Sequence[Any]]:
    """Ids come from the lists so far, and from the text that the agent was `told`."""

    def seen(table: Table) -> list[Any]:
        listed = [
            row[0] for listing in ledger.memory.listings if listing.table is table for row in listing.shown
        ]
        return [*map(table.ids.kind, dict.fromkeys([*re.findall(table.ids.pattern, told), *listed]))]

    def arguments(fields: Iterable[Field], prefix: str = "") -> dict[str, Sequence[Any]]:
        found: dict[str, Sequence[Any]] = {}
        for field in fields:
            if members := field.item.members:
                found |= arguments(members, f"{field.key}.")
            elif isinstance(field.item, Link):
                found[prefix + field.key] = seen(field.item.to)
            elif field.graded:
                samples = field.pool[:: len(field.pool) // _SAMPLES + 1]
                found[prefix + field.key] = [field.encode(value, plan.today) for value in samples]
        return found

    def taken(operation: Operation) -> dict[str, Sequence[Any]]:
        return arguments([*operation.takes.values(), *(option.field for option in operation.options)])

    found = taken(tool.spec) if issubclass(tool, Write | LookUp) else {}
    if issubclass(tool, ReadRecord | Write):
        table = tool.spec.table if issubclass(tool, Write) else tool.spec
        found[table.key] = seen(table)
    if not issubclass(tool, OwnAction):
        return found
    constants = {name: [value] for name, value in tool.own.fixed.items()}
    return constants | {tool.name_of(place): values for place, values in found.items()}
