"""Schemas for OpenAI's strict mode, in which every object is closed and every argument is required."""

from typing import Any

from orgos_env.core.parsing.entries import NAME, VALUE


def strict_schema(schema: dict[str, Any]) -> dict[str, Any]:
    function = schema["function"]
    named = {key: function[key] for key in ("name", "description") if key in function}
    parameters = _strict({"type": "object", "properties": {}} | (function.get("parameters") or {}))
    return schema | {"function": named | {"parameters": parameters, "strict": True}}


def _strict(schema: dict[str, Any], *, optional: bool = False) -> dict[str, Any]:
    """An optional argument may be null instead, and an open object becomes a list of entries."""
    strict = {key: value for key, value in schema.items() if key not in ("nullable", "additionalProperties")}
    if "properties" in schema:
        required = schema.get("required", ())
        parts = {
            name: _strict(part, optional=name not in required) for name, part in schema["properties"].items()
        }
        strict |= {"properties": parts, "required": list(parts), "additionalProperties": False}
    elif schema.get("type") == "object":
        parts = {NAME: {"type": "string"}, VALUE: schema.get("additionalProperties", {"type": "string"})}
        entry = {"type": "object", "properties": parts, "required": list(parts)}
        strict |= {"type": "array", "items": _strict(entry)}
    elif schema.get("type") == "array":
        strict["items"] = _strict(schema.get("items", {"type": "string"}))
    elif "anyOf" in schema:
        strict["anyOf"] = list(map(_strict, schema["anyOf"]))
    return _or_null(strict) if optional or schema.get("nullable") else strict


def _or_null(schema: dict[str, Any]) -> dict[str, Any]:
    if "anyOf" in schema:
        return schema | {"anyOf": [*schema["anyOf"], {"type": "null"}]}
    if "type" not in schema:
        return {"anyOf": [schema, {"type": "null"}]}
    types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    values = {"enum": [*schema["enum"], None]} if "enum" in schema else {}
    return schema if "null" in types else schema | {"type": [*types, "null"]} | values
