"""Finding one's way in arguments, results and states, whose form the audit does not know."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Set
from enum import Enum, EnumType
from types import ModuleType
from typing import Any

from orgos_env.core import Action
from orgos_env.core.shape import arguments_of

Place = tuple[Any, ...]
Table = list[dict[Any, Any]]

PAGING = re.compile(
    r"(?i)(next_?)?(page|offset|cursor|skip|start|(starting_?)?after|page_?(number|index|token))"
)
"""The names of arguments that say which page of a list is wanted."""


def entries(data: object) -> dict[Any, Any] | None:
    """An object's or a list's contents, by key or position."""
    if isinstance(data, list | tuple):
        return dict(enumerate(data))
    return data if isinstance(data, dict) else None


def leaves(data: object, path: Place = ()) -> Iterator[tuple[Place, Any]]:
    if (items := entries(data)) is None:
        yield path, data
    else:
        for key, item in items.items():
            yield from leaves(item, (*path, key))


def mapped(data: Any, change: Callable[[Place, Any], Any], path: Place = ()) -> Any:
    """A copy in which each leaf is what `change` makes of its path and its value."""
    if (items := entries(data)) is None:
        return change(path, data)
    changed = {key: mapped(item, change, (*path, key)) for key, item in items.items()}
    return changed if isinstance(data, dict) else list(changed.values())


def tables(data: object) -> Iterator[Table]:
    """Each list, as rows. A plain value in a list is a row of one cell."""
    if isinstance(data, dict):
        for item in data.values():
            yield from tables(item)
    elif isinstance(data, list | tuple):
        yield (rows := [entries(item) or {0: item} for item in data])
        for row in rows:
            yield from tables(row)


def plain(thing: object, met: dict[int, object] | None = None) -> Any:
    """Any object as dicts, lists and scalars. Code is left out, and so is what has been met before."""
    if isinstance(thing, str | int | float | None):
        return thing
    met = {} if met is None else met
    if id(thing) in met or callable(thing) or isinstance(thing, ModuleType):
        return None
    if not isinstance(thing, tuple):  # Equal tuples may or may not be one object, and make no circle alone.
        met[id(thing)] = thing
    if isinstance(thing, Mapping):
        return {key: plain(item, met) for key, item in thing.items()}
    if isinstance(thing, list | tuple | deque | Set):
        items = [plain(item, met) for item in thing]
        return sorted(items, key=repr) if isinstance(thing, Set) else items
    slots = [name for base in type(thing).__mro__ for name in vars(base).get("__slots__", ())]
    fields = {name: getattr(thing, name, None) for name in slots if not name.startswith("__")}
    fields |= getattr(thing, "__dict__", {})
    return {name: plain(item, met) for name, item in fields.items()} or str(thing)


def stated(action: Action) -> dict[str, Any]:
    """An action's arguments, with those that it gives although they equal their defaults."""
    given = {name: value for name, value in action if name in action.model_fields_set and value is not None}
    return given | action.arguments()


def choices(action: Action, path: Place) -> list[Any]:
    """The values that the type lists for one place in the arguments."""
    shape = arguments_of(type(action))
    for step in path:
        shape = shape.members.get(step) or shape.item or shape
    members: list[Enum] = list(shape.kind) if isinstance(shape.kind, EnumType) else []
    return [*shape.values, *(member.value for member in members)]
