"""Plausible arguments for a random call."""

import re

from orgos_env.core import Action
from orgos_env.core.action import TEXT_LIMIT
from orgos_env.core.shape import arguments_of
from orgos_env.functions.snapshot import ID, leaves

_FIELD = re.compile(r"[A-Za-z_]+")
_LARGEST = 10**15

Pools = dict[str, list[object]]


def by_name(data: object) -> Pools:
    """The values in JSON data, by the key that they stand under. A key that is no name may be an id."""
    found: dict[str, dict[object, None]] = {}
    for place, value in leaves(data):
        found.setdefault(place[-1] if place else "", {})[value] = None
        found.setdefault("id", {}).update({key: None for key in place if not _FIELD.fullmatch(key)})
    return {name: list(values) for name, values in found.items()}


def options(action_type: type[Action], values: Pools) -> Pools:
    """For each argument and member, the values that go by its name, or else all of its type."""
    pools = {}
    for place, (shape, field) in arguments_of(action_type).places.items():
        name = place.rpartition(".")[2]
        kind = shape.item.kind if shape.item and shape.kind is list else shape.kind
        alike = [name, name.removesuffix("s"), *["id"] * bool(ID.search(name))]
        # An argument with an example, such as a date, takes no other text.
        for keys in () if shape.core.values else (alike,) if field.examples else (alike, values):
            if pool := [value for key in keys for value in values.get(key, ()) if _fits(value, kind)]:
                pools[place] = list(dict.fromkeys(pool))
                break
    return pools


def _fits(value: object, kind: object) -> bool:
    if isinstance(value, str):
        return kind is str and 0 < len(value) <= TEXT_LIMIT
    is_number = isinstance(value, int | float) and type(value) in (int, kind) and abs(value) < _LARGEST
    return is_number and kind in (int, float)
