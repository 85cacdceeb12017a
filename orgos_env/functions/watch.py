"""A quick test that a record was only read."""

from dataclasses import is_dataclass
from typing import Any

from pydantic import BaseModel

from orgos_env.functions.data import VALUES, slots


class Watch:
    """It keeps a shallow copy of each part, and compares several times as fast as a record pickles.

    It does not see a value give way to an equal one, such as 1 to 1.0. A part of any other type makes it see a change.

    >>> watch = Watch(order := {"lines": [{"count": 1}]})
    >>> watch.sees_no_change(), order["lines"][0].update(count=2), watch.sees_no_change()
    (True, None, False)
    """

    __slots__ = ("_containers", "_copies", "_fields", "_knows_all", "_objects")

    def __init__(self, record: object) -> None:
        self._containers: list[Any] = []
        self._objects: list[object] = []
        self._knows_all = True
        parts: list[Any] = [record]
        met = set()
        for part in parts:
            if not isinstance(part, VALUES) and id(part) not in met:
                met.add(id(part))
                parts += self._note(part)
        self._copies = [each.copy() for each in self._containers]
        self._fields = [vars(each).copy() for each in self._objects]

    def _note(self, part: Any) -> Any:
        """Gives the parts that it holds."""
        kind: type = type(part)
        if kind in (dict, list, set):
            self._containers.append(part)
            return part.values() if kind is dict else part
        if kind in (tuple, frozenset):
            return part
        if isinstance(part, BaseModel):
            self._objects.append(part)
            return *vars(part).values(), part.__pydantic_extra__, part.__pydantic_private__
        if is_dataclass(part) and not slots(kind) and kind.__base__ is object:
            self._objects.append(part)
            return vars(part).values()
        self._knows_all = False
        return ()

    def sees_no_change(self) -> bool:
        try:
            is_same = self._knows_all and self._containers == self._copies
            return is_same and (not self._objects or [*map(vars, self._objects)] == self._fields)
        except (TypeError, ValueError):  # A new value, such as an array, cannot be compared.
            return False
