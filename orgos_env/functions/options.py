"""Plausible arguments for a random call."""

from collections.abc import Sequence
from typing import Any

from orgos_env.core import Action
from orgos_env.core.action import TEXT_LIMIT
from orgos_env.core.shape import shape_of
from orgos_env.functions.snapshot import ID, leaves
from orgos_env.functions.tool import Tools

_LARGEST = 10**15


def options(action_type: type[Action], tools: Tools, data: Sequence[Any]) -> dict[str, list[Any]]:
    """For each argument, the values in some JSON data that stand under its name, or else all of its type."""
    found = [(str(place[-1]) if place else "", value) for place, value in leaves(list(data))]
    found += dict.fromkeys(
        ("id", key) for place, _ in leaves(list(data)) for key in place if not key.isidentifier()
    )
    forms = tools[action_type.operation].forms if action_type.operation in tools else {}
    pools = {}
    for name, field in action_type.model_fields.items():
        kind, values, _ = shape_of(field.annotation)
        fitting = [(key, value) for key, value in found if _fits(value, kind)]
        named = [value for key, value in fitting if _alike(name, key)]
        if not values and (pool := named or [value for _, value in fitting if name not in forms]):
            pools[name] = list(dict.fromkeys(pool))
    return pools


def _fits(value: object, kind: object) -> bool:
    if isinstance(value, str):
        return kind is str and 0 < len(value) <= TEXT_LIMIT
    return type(value) in (int, kind) and kind in (int, float) and abs(value) < _LARGEST  # type: ignore[arg-type]


def _alike(argument: str, field: str) -> bool:
    return field in (argument, argument.removesuffix("s")) or (field == "id" and bool(ID.search(argument)))
