"""The bounds and the default of a parameter, as keywords of JSON Schema."""

from typing import Any

_LIMITS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "pattern", "format"),
    *("minItems", "maxItems", "minProperties", "maxProperties"),
)
_PARTS = ("items", "additionalProperties")


def limits(schema: Any, definitions: dict[str, Any]) -> dict[str, Any]:
    """Those in one of pydantic's schemas, each at its place. An item or a member that has none is left out.

    >>> limits({"type": "array", "items": {"anyOf": [{"type": "integer", "minimum": 1}, {"type": "null"}]}}, {})
    {'items': {'minimum': 1}}
    """
    if not isinstance(schema, dict):
        return {}
    target = definitions.get(schema.get("$ref", "").rpartition("/")[2], {})
    # A decimal has its bounds in its first form, which is a number.
    form = next((each for each in schema.get("anyOf", ()) if each.get("type") != "null"), None)
    whole = target | schema
    found = limits(form, definitions) | {key: whole[key] for key in _LIMITS if key in whole}
    if whole.get("default") is not None:
        found["default"] = whole["default"]
    members = {name: limits(each, definitions) for name, each in whole.get("properties", {}).items()}
    parts = {key: limits(whole.get(key), definitions) for key in _PARTS}
    parts["properties"] = {name: each for name, each in members.items() if each}
    return found | {key: part for key, part in parts.items() if part}
