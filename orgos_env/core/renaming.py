"""Keeping a released name in working order beside the one that replaced it."""

import inspect
from collections.abc import Callable
from functools import wraps
from operator import attrgetter
from typing import Any, TypeVar

C = TypeVar("C", bound=type[Any])


def field_alias(alias: str, name: str) -> Callable[[C], C]:
    """Let a dataclass's field go by another name too: as a keyword, as an attribute and in `replace`."""

    def decorate(cls: C) -> C:
        initialise = cls.__init__

        @wraps(initialise)
        def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
            if alias in kwargs:  # `replace` also passes the present value, under the field's own name.
                kwargs[name] = kwargs.pop(alias)
            initialise(self, *args, **kwargs)

        signature = inspect.signature(initialise)
        extra = signature.parameters[name].replace(name=alias, kind=inspect.Parameter.KEYWORD_ONLY)
        vars(__init__)["__signature__"] = signature.replace(
            parameters=[*signature.parameters.values(), extra]
        )
        cls.__init__ = __init__
        setattr(cls, alias, property(attrgetter(name)))
        return cls

    return decorate


def method_alias(cls: type, *names: str) -> None:
    """Make all the names stand for one method: the nearest that a class defines or inherits under any of them."""
    nearest = next(vars(base)[name] for base in cls.__mro__ for name in names if name in vars(base))
    for name in names:
        if inspect.getattr_static(cls, name) is not nearest:
            setattr(cls, name, nearest)
