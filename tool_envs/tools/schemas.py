"""OpenAI-style schemas, equal to those that transformers derives, and built without it."""

from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from orgos_env.core import Action
from tool_envs.errors import require
from tool_envs.tools.base import ToolEnv
from tool_envs.tools.lookup import EnvSpec, tool_class
from tool_envs.tools.method import action_of, describe
from tool_envs.tools.strict import strict_schema

Schema = dict[str, Any]

_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}


def tool_schemas(factory: EnvSpec | ToolEnv, *, strict: bool = False) -> list[Schema]:
    """The schema of each tool, in the order in which TRL shows them to a model.

    `strict` gives the form that OpenAI's strict mode demands. The tools take calls in either form.
    """
    cls = tool_class(factory)
    schemas = [_method_schema(getattr(cls, name)) for name in cls._tool_names]
    return list(map(strict_schema, schemas)) if strict else schemas


def _method_schema(method: object) -> Schema:
    if action_type := action_of(method):
        return action_schema(action_type)
    written_by_hand: Schema = require("transformers.utils", "train").get_json_schema(method)
    return written_by_hand


def action_schema(action_type: type[Action]) -> Schema:
    # Keys keep the order that transformers gives them, since a chat template prints them as they come.
    description, arguments = describe(action_type)
    fields = action_type.model_fields
    properties = {
        name: _type_schema(field.annotation) | {"description": arguments[name]}
        for name, field in fields.items()
    }
    parameters: Schema = {"type": "object", "properties": properties}
    if required := [name for name, field in fields.items() if field.is_required()]:
        parameters["required"] = required
    function = {"name": action_type.operation, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def _type_schema(annotation: Any) -> Schema:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _type_schema(args[0])
    if annotation in _TYPES:
        return {"type": _TYPES[annotation]}
    if origin is Literal and len({type(value) for value in args}) == 1:
        return _type_schema(type(args[0])) | {"enum": list(args)}
    if origin is dict:
        return {"type": "object", "additionalProperties": _type_schema(args[1])}
    if origin is list:
        return {"type": "array", "items": _type_schema(args[0])}
    if origin in (Union, UnionType) and len(args) == 2 and NoneType in args:
        return _type_schema(args[args[0] is NoneType]) | {"nullable": True}
    raise TypeError(
        f"A tool's argument cannot be of type {annotation}. "
        "Use str, int, float, bool, Literal, a list of one of these or dict[str, str], or one of them or None."
    )
