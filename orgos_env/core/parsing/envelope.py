"""The JSON forms in which model families and frameworks wrap a call."""

from collections.abc import Collection, Mapping
from typing import Any

from orgos_env.core.decoding import as_object, fold, given_twice

_WRAPPERS = ("function", "function_call", "functioncall", "tool_call", "tool_calls", "action")
_NAMES = ("operation", "tool_name", "name", "tool", "function", "action")
_ARGUMENTS = ("args", "arguments")
_OTHER_ARGUMENTS = ("parameters", "params", "input", "tool_input", "action_input")
_CALL_TYPES = ("function", "function_call", "tool_call", "tool_use")
_ASIDES = ("tool_call_id", "call_id", "thought", "thoughts", "thinking", "reasoning")


class CallEnvelope:
    """A dict that may be a call. Its own keys ignore letter case.

    Attributes:
        name: The operation that it names, if any.
    """

    def __init__(self, sent: Mapping[Any, Any]) -> None:
        self._rest = dict(sent)
        self._keys: dict[str, str] = {}
        for key in sent:
            if isinstance(key, str):
                # A key that is spelled exactly wins, so that `Name` can be an argument beside `name`.
                folded = fold(key)
                self._keys[folded] = folded if folded in sent else key
        self.name: str | None = None
        self._explicit = "operation" in self._keys
        if not self._explicit and (inner := self._wrapped()):
            vars(self).update(vars(inner))
            return
        for key in _NAMES[:1] if self._explicit else _NAMES:
            if isinstance(self._get(key), str):
                self.name = self._rest.pop(self._keys[key])
                break

    @property
    def is_call(self) -> bool:
        """Whether its form alone makes it a call. A record that the model quotes can have a `name` too."""
        if self._explicit or self.name is None:
            return self._explicit
        return any(key in self._keys for key in _ARGUMENTS) or any(
            isinstance(self._get(key), Mapping) for key in _OTHER_ARGUMENTS
        )

    def take_app(self) -> object:
        return self._rest.pop(self._keys.get("app"), None)

    def arguments(self, declared: Collection[str]) -> dict[str, Any]:
        """The arguments, in their own object or beside the name. A declared one is never taken for wrapping."""
        if self._rest.keys() == {"args"}:  # By far the most common form.
            return as_object(self._rest["args"], "args")
        holders = (*_ARGUMENTS, *(key for key in _OTHER_ARGUMENTS if key not in declared))
        holder = next((self._keys[key] for key in holders if key in self._keys), None)
        inside = as_object(self._rest.get(holder), "args") if holder else {}
        asides = {key for key in _ASIDES if key not in declared}
        if holder and self._get("type") in _CALL_TYPES:
            asides |= {"type", "id"}
        elif holder and "id" not in declared:
            asides.add("id")
        dropped = {holder, *(self._keys[key] for key in asides if key in self._keys)}
        beside = as_object({key: value for key, value in self._rest.items() if key not in dropped}, "args")
        for key, value in beside.items():
            if inside.get(key) is None:
                inside[key] = value
            elif value not in (None, inside[key]):
                raise given_twice(key, inside[key], value)
        return inside

    def _get(self, key: str) -> Any:
        return self._rest.get(self._keys[key]) if key in self._keys else None

    def _wrapped(self) -> "CallEnvelope | None":
        for key in _WRAPPERS:
            inner = self._get(key)
            inner = inner[0] if isinstance(inner, list) and inner else inner
            if isinstance(inner, Mapping) and (envelope := CallEnvelope(inner)).name:
                return envelope
        return None
