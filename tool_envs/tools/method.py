"""An action becomes a typed, documented method that TRL accepts as a tool."""

import inspect
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, Concatenate, ParamSpec, Protocol, cast

from orgos_env.core import Action, Refusal
from orgos_env.core.shape import arguments_of

P = ParamSpec("P")
Schema = dict[str, Any]

_TAKEN = ("configure", "done", "env", "env_class", "get_reward", "grade", "reset", "reward", "system_prompt")
_ASIDE = "tool "


class _Caller(Protocol):
    def _call(self, name: str, arguments: object) -> str: ...


def tool(action_type: Callable[P, Action]) -> Callable[Concatenate[_Caller, P], str]:
    """Build the method for an action, with its signature and a Google-style docstring.

    The method checks nothing itself: the simulator gets the raw arguments, so that a bad call costs a step.
    """

    def method(self: _Caller, /, *args: P.args, **kwargs: P.kwargs) -> str:
        if not args:
            return self._call(name, kwargs)
        if len(args) > len(names) or not kwargs.keys().isdisjoint(names[: len(args)]):
            message = f"Too many arguments. Call {name}({', '.join(names)})."
            return self._call(name, Refusal("invalid_arguments", message))
        return self._call(name, dict(zip(names, args, strict=False)) | kwargs)

    if not (isinstance(action_type, type) and issubclass(action_type, Action)):
        raise TypeError(f"{action_type!r} is not a subclass of Action.")
    if action_type.exact_schema:
        return cast("Callable[..., str]", _exact_tool(action_type))
    name, fields = action_type.operation, action_type.model_fields
    names = tuple(fields)
    parameters = [
        inspect.Parameter(
            key,
            inspect.Parameter.KEYWORD_ONLY,
            annotation=field.annotation,
            default=inspect.Parameter.empty if field.is_required() else _default(field),
        )
        for key, field in fields.items()
    ]
    description, arguments = describe(action_type)
    lines = [f"    {key}: {text}" for key, text in arguments.items()]
    method.__name__ = method.__qualname__ = name
    method.__doc__ = "\n".join([description, "", "Args:", *lines]) if lines else description
    method.__annotations__ = {key: field.annotation for key, field in fields.items()}
    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    method.__dict__.update(__signature__=inspect.Signature([receiver, *parameters]), action_type=action_type)
    holds_objects = any(shape.core.members for shape in arguments_of(action_type).members.values())
    has_extras = any(field.json_schema_extra for field in fields.values())
    return cast(Any, _WithSchema(method, action_type)) if holds_objects or has_extras else method


def _exact_tool(action_type: type[Action]) -> "_WithSchema":
    """It takes keywords alone, since Python's signatures cannot hold a name such as `from`."""

    def method(self: _Caller, /, **arguments: object) -> str:
        return self._call(action_type.operation, arguments)

    method.__name__ = method.__qualname__ = action_type.operation
    method.__doc__ = action_type.__doc__
    method.__dict__.update(action_type=action_type)
    return _WithSchema(method, action_type)


def member_name(name: str) -> str:
    """Where a class keeps a tool. TRL calls it by its `__name__`, so a given one may be named even `reset`."""
    return _ASIDE + name if name in _TAKEN or name.startswith("_") else name


def tool_name(member: str) -> str:
    return member.removeprefix(_ASIDE)


class _WithSchema:
    """A method whose schema transformers cannot derive, since it was given, or has objects or bounds in it.

    TRL lists the functions of a class, and reads each from an instance. There this one is a dict, which transformers
    takes for a finished schema.
    """

    def __init__(self, method: Any, action_type: type[Action]) -> None:
        self._method, self._action_type = method, action_type

    def __get__(self, tools: object, owner: type) -> Any:
        if tools is None:
            return self._method
        return update_wrapper(_CallableSchema(action_schema(self._action_type)), self._method.__get__(tools))


class _CallableSchema(Schema):
    __wrapped__: Callable[..., str]

    def __call__(self, /, *args: object, **kwargs: object) -> str:
        return self.__wrapped__(*args, **kwargs)


def action_schema(action_type: type[Action]) -> Schema:
    if action_type.exact_schema:
        return action_type.exact_schema.shown()
    description, parameters = describe(action_type)[0], arguments_of(action_type).object_schema()
    function = {"name": action_type.operation, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def _default(field: Any) -> object:
    return None if field.default_factory else field.default


def action_of(member: object) -> type[Action] | None:
    """The action that `tool` built a method from. A method written by hand has none."""
    return getattr(member, "action_type", None)


def describe(action_type: type[Action]) -> tuple[str, dict[str, str]]:
    """What a model is told of an action and of each argument, each on one line."""
    arguments = {key: field.description for key, field in arguments_of(action_type).fields.items()}
    if not action_type.exact_schema and not (action_type.__doc__ and all(arguments.values())):
        raise TypeError(
            f"{action_type.__name__} needs a docstring, and a description for each of its fields."
        )
    return _one_line(action_type.__doc__), {key: _one_line(text) for key, text in arguments.items()}


def call_form(action_type: type[Action]) -> str:
    """An operation with its arguments, where `?` marks an optional one."""
    fields = arguments_of(action_type).fields.items()
    arguments = (name if field.is_required() else f"{name}?" for name, field in fields)
    return f"{action_type.operation}({', '.join(arguments)})"


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())
