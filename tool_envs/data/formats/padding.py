"""Undoing what a table does to objects: it gives each the keys of all the others, as nulls.

Parquet's structs do that, and so does a JSON Lines file that was written from them.
"""

from typing import Any

from tool_envs.tools import Schema

_MAY_BE_NULL = ("default", "const")


def without_nulls(schema: Any) -> Any:
    """A tool's schema without padding. One that has none keeps its nulls, as in `"default": null`."""
    return _stripped(schema) if _is_padded(schema) else schema


def _is_padded(value: object) -> bool:
    if isinstance(value, dict):
        return any(
            key not in _MAY_BE_NULL if inner is None else _is_padded(inner) for key, inner in value.items()
        )
    return isinstance(value, list) and any(map(_is_padded, value))


def _stripped(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _stripped(inner) for key, inner in value.items() if inner is not None}
    return list(map(_stripped, value)) if isinstance(value, list) else value


def unpadded(arguments: dict[str, Any], parameters: Schema | None) -> dict[str, Any]:
    """A call's arguments without the nulls that its tool's schema shows to be padding.

    It raises a `ValueError` for a null that may have been meant. `parameters` is `None` if there is no schema.
    """
    root: Schema = {"additionalProperties": True} if parameters is None else {"properties": {}} | parameters
    return dict(_restored(arguments, root, root))


def _restored(value: Any, schema: Schema, root: Schema) -> Any:
    options = _options(schema, root)
    if isinstance(value, list):
        items: Schema = next((each["items"] for each in options if isinstance(each.get("items"), dict)), {})
        return [_restored(item, items, root) for item in value]
    if isinstance(value, float) and value.is_integer() and _types(options) - {"null"} == {"integer"}:
        return int(value)  # Another tool has a decimal under the same name.
    if not isinstance(value, dict):
        return value
    properties = {name: inner for each in options for name, inner in each.get("properties", {}).items()}
    required = {name for each in options for name in each.get("required", ())}
    is_open = any(each.get("additionalProperties") for each in options)
    is_open |= not any("properties" in each for each in options)
    kept = {}
    for name in [
        *filter(value.__contains__, properties),
        *(name for name in value if name not in properties),
    ]:
        if value[name] is not None:
            kept[name] = _restored(value[name], properties.get(name, {}), root)
        elif _takes_null(properties[name], root) if name in properties else is_open:
            if name not in required:
                raise ValueError(
                    f"the argument {name} is null, which may be meant, or be a table's padding. "
                    "Store each call's arguments as JSON text."
                )
            kept[name] = None
    return kept


def _options(schema: object, root: Schema) -> list[Schema]:
    """The schemas of which a value must fit one."""
    if not isinstance(schema, dict):
        return [{}]
    if reference := schema.get("$ref"):
        definitions = root.get("$defs") or root.get("definitions") or {}
        return [definitions.get(reference.rpartition("/")[2], {})]
    alternatives = schema.get("anyOf") or schema.get("oneOf")
    return [each for inner in alternatives for each in _options(inner, root)] if alternatives else [schema]


def _types(options: list[Schema]) -> set[str | None]:
    named = (each.get("type") for each in options)
    return {kind for kinds in named for kind in (kinds if isinstance(kinds, list) else [kinds])}


def _takes_null(schema: Schema, root: Schema) -> bool:
    options = _options(schema, root)
    return any(each.get("nullable") for each in options) or not _types(options).isdisjoint((None, "null"))
