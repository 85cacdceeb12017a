"""Whether a call is the one that a request asks for."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from orgos_env.toollist.meaning.roles import DATES, OBJECT, UNKNOWN
from orgos_env.toollist.meaning.slots import NO_DEFAULT, ArgumentSlot


def gist(slots: Sequence[ArgumentSlot], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Equal for two calls that do the same. An optional argument at its default is as good as left out."""
    by_name, kept = {slot.name: slot for slot in slots}, {}
    for name, value in arguments.items():
        if not (slot := by_name.get(name)):
            kept[name] = value
            continue
        meant = _meaning(slot, value)
        is_default = slot.default is not NO_DEFAULT and meant == _meaning(slot, slot.default)
        if slot.required or not (is_default or (slot.members and meant == {})):
            kept[name] = meant
    return kept


def _meaning(slot: ArgumentSlot, value: Any) -> Any:
    if isinstance(value, list):
        items = [_meaning(slot, each) for each in value]
        return items if slot.members else sorted(items, key=str)
    if isinstance(value, dict) and len(value) == 1 and slot.role not in (OBJECT, UNKNOWN):
        return _meaning(slot, *value.values())  # Its schema takes "bug" or {"name": "bug"}.
    if isinstance(value, dict):
        return gist(slot.members, value)
    if isinstance(value, bool):
        return (value,)  # Or it would equal 1 or 0.
    if not isinstance(value, str):
        return value
    if slot.role.key == "directory":
        return value.rstrip("/") or value
    if slot.role.key in DATES:
        with suppress(ValueError):
            moment = datetime.fromisoformat(value)
            # A date without a time must stay one, and in the form that was asked for.
            if "T" in value and value[4] == "-":
                return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return " ".join(value.split()).rstrip(".").casefold() if slot.role.prose else value


def without(names: Collection[str], data: Any) -> Any:
    """Arguments without the members that have these names, however deep."""
    if isinstance(data, dict):
        return {name: without(names, each) for name, each in data.items() if name not in names}
    return [without(names, each) for each in data] if isinstance(data, list) else data


def difference(sent: Mapping[str, Any], wanted: Mapping[str, Any]) -> str:
    """The first way in which one gist falls short of another."""
    for name in wanted:
        if name not in sent or sent[name] != wanted[name]:
            return f"{name} is {'wrong' if name in sent else 'missing'}"
    return next((f"{name} was not asked for" for name in sent if name not in wanted), "it was made already")
