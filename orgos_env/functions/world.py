"""A user's state, kept where no function can change it: each call gets a copy."""

import copy
import pickle
from collections.abc import Iterator, MappingView
from functools import cached_property
from typing import Any, NamedTuple

from orgos_env.core import Action, Refusal
from orgos_env.core.action import TEXT_LIMIT
from orgos_env.functions.snapshot import snapshot
from orgos_env.functions.tool import Tools


class World:
    """The state at one moment. It never changes, so forks share it."""

    def __init__(self, state: object) -> None:
        try:  # Several times as fast as `deepcopy`, which also takes local classes and lambdas.
            self._pickled, self._state = pickle.dumps(state), None
        except (pickle.PicklingError, AttributeError, TypeError):
            self._pickled, self._state = b"", copy.deepcopy(state)

    def copy(self) -> Any:
        return pickle.loads(self._pickled) if self._pickled else copy.deepcopy(self._state)

    @cached_property
    def snapshot(self) -> Any:
        return snapshot(self.copy())

    def call(self, tools: Tools, action: Action) -> "Outcome":
        """Raises `Refusal`, caused by the function's own exception if there was one."""
        tool, state = tools[action.operation], self.copy()
        bound = tool.bind(action)
        try:
            value = tool.function(state, *bound.args, **bound.kwargs)
            value = list(value) if isinstance(value, Iterator | MappingView) else value
        except LookupError as error:
            raise Refusal("not_found", _message(error)) from error
        except ValueError as error:
            raise Refusal("refused", _message(error)) from error
        after = World(state)
        return Outcome(self if self._pickled and after._pickled == self._pickled else after, value)

    def differs(self, other: "World") -> bool:
        return other is not self and bool(other.snapshot != self.snapshot)


class Outcome(NamedTuple):
    world: World
    value: Any
    """What the function returned. It may be part of the function's copy of the state, which is of no more use."""


def _message(error: Exception) -> str:
    text = str(error.args[0]) if isinstance(error, KeyError) and error.args else str(error)
    if isinstance(error, KeyError) and not text.endswith("."):  # It is just the key.
        text = f"Not found: {text}"
    return text[:TEXT_LIMIT].encode(errors="replace").decode() or type(error).__name__
