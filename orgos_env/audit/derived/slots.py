"""The values that the reference's writes send, each of which a probe can change by itself."""

import re
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

from orgos_env.audit.case import AuditedEpisode
from orgos_env.audit.data import Place, choices, leaves, mapped, stated
from orgos_env.core import Action

_ID = re.compile(r"(^|[_.])(ids?|number)$|Ids?$")


class SentValue(NamedTuple):
    """One value in the call at position `at` of the solution."""

    at: int
    action: Action
    path: Place
    value: Any

    @property
    def name(self) -> str:
        return ".".join(key for key in self.path if isinstance(key, str))

    @property
    def names_a_record(self) -> bool:
        if isinstance(self.value, bool | float) or choices(self.action, self.path):
            return False
        return bool(_ID.search(self.name)) or self.value in self.action.references()

    def holding(self, value: object) -> dict[str, Any]:
        """The call's arguments, with another value in this place."""
        return dict(mapped(stated(self.action), lambda path, old: value if path == self.path else old))

    def is_free(self, case: AuditedEpisode, value: object) -> bool:
        free = case.traps.free
        if callable(free):
            return free(self.action, self.name, value)
        names = (self.name, self.path[0])
        return any(name in free or f"{self.action.operation}.{name}" in free for name in names)


def slots_of(at: int, action: Action) -> list[SentValue]:
    return [
        SentValue(at, action, path, value)
        for path, value in leaves(stated(action))
        if path[0] not in action.prose and value is not None and isinstance(value, Hashable)
    ]


def with_records(case: AuditedEpisode, action: Action, others: Mapping[Any, Any]) -> Action:
    """The call, about other records. A number that is an id in one argument may be an amount in another."""
    places = {slot.path for slot in slots_of(0, action) if slot.value in others and slot.names_a_record}
    arguments = mapped(stated(action), lambda path, value: others[value] if path in places else value)
    return (case.varied(action, arguments) if places else None) or action


def needed_slots(case: AuditedEpisode) -> list[SentValue]:
    """Those of the writes that success depends on. The call that ends an episode may be one."""
    return [
        slot
        for at, action in enumerate(case.calls)
        if case.traps.needed(action) or (action.kind == "final" and not case.prefixes[at].grade().success)
        for slot in slots_of(at, action)
    ]
