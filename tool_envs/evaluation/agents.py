"""What tells an agent from another of the same name: a function's code and settings, or a model's weights."""

import hashlib
import inspect
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType
from typing import Any
from weakref import WeakKeyDictionary

_DEEPEST = 6

# An agent may count its calls in what it holds, so that is read only once.
_HELD: WeakKeyDictionary[object, object] = WeakKeyDictionary()
_SAMPLED = 61


def digest_of(agent: object) -> str:
    return hashlib.blake2b(ascii(_outline(agent, 0)).encode(), digest_size=8).hexdigest()


def digest_of_weights(model: Any) -> str:
    """From some numbers of each weight, spread over all of it. Training changes nearly every one."""
    weights = (weight.detach().flatten() for weight in model.parameters() if not weight.is_meta)
    samples = [weight[:: len(weight) // _SAMPLED + 1].tolist() for weight in weights]
    return hashlib.blake2b(ascii(samples).encode(), digest_size=8).hexdigest()


def _outline(value: object, depth: int) -> object:
    """Plain data that is the same in every process. A list, a client or a model counts only by its type."""
    inner = partial(_outline, depth=depth + 1)
    if isinstance(value, int):
        return hex(value)  # A decimal's length is limited.
    if isinstance(value, str | float | None):
        return value
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, [_outline(each, depth) for each in value.co_consts]
    if depth > _DEEPEST:
        return None
    if isinstance(value, tuple):
        return list(map(inner, value))
    if isinstance(value, frozenset):
        return sorted(ascii(inner(each)) for each in value)
    if isinstance(value, dict):
        return sorted((key, ascii(inner(each))) for key, each in value.items() if isinstance(key, str))
    if isinstance(value, partial):
        return inner((value.func, value.args, value.keywords))
    if isinstance(value, FunctionType):
        parts = value.__code__, value.__defaults__, value.__kwdefaults__, _globals(value)
        return [*map(inner, parts)], _held(value, depth)
    if inspect.ismethod(value):
        return inner(value.__func__), _held(value.__self__, depth)
    if depth == 0:
        return inner(type(value).__call__), _held(value, depth)
    return type(value).__qualname__


def _globals(function: FunctionType) -> dict[str, object]:
    """The constants that it reads, other than keys, and the functions of its own module that it calls."""
    read = {name: function.__globals__.get(name) for name in _names(function.__code__)}
    return {
        name: value
        for name, value in read.items()
        if (name.isupper() and not name.endswith(("KEY", "TOKEN")))
        or (isinstance(value, FunctionType) and value.__module__ == function.__module__)
    }


def _names(code: CodeType) -> set[str]:
    nested = (each for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*map(_names, nested))


def _held(owner: object, depth: int) -> object:
    """A function's closure or an object's attributes, as they were when it was first met."""
    with suppress(TypeError, KeyError):  # Not every object can be a weak key.
        return _HELD[owner]
    values = dict(getattr(owner, "__dict__", {}))
    if isinstance(owner, FunctionType):
        for name, cell in zip(owner.__code__.co_freevars, owner.__closure__ or (), strict=True):
            with suppress(ValueError):  # The cell is still empty.
                values[name] = cell.cell_contents
    settings = {name: value for name, value in values.items() if not name.endswith(("key", "token"))}
    held = _outline(settings, depth + 1)
    with suppress(TypeError):
        _HELD[owner] = held
    return held
