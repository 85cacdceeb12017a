"""The form of the values that a valid schema without references allows."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from pydantic import Field

from orgos_env.core.shape import Shape, left_out

Schema: TypeAlias = dict[str, Any]

_KINDS = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list, "object": dict}
_TYPES = {kind: name for name, kind in _KINDS.items()}
_NULL = "null"


def forms(schema: Any) -> list[Schema]:
    """The schema as plain alternatives. Each has one `type`, or none if any value will do.

    >>> forms({"description": "Size.", "anyOf": [{"const": 1}, {"type": "null"}]})
    [{'description': 'Size.', 'const': 1, 'enum': [1], 'type': 'integer'}, {'description': 'Size.', 'type': 'null'}]
    """
    if not isinstance(schema, dict):
        return [{}] if schema else []
    own = {key: value for key, value in schema.items() if key not in ("allOf", "anyOf", "oneOf")}
    for part in schema.get("allOf", ()):
        own = _merged(own, next(iter(forms(part)), {}))
    branches = [form for each in schema.get("oneOf") or schema.get("anyOf", ()) for form in forms(each)]
    return [typed for branch in branches or [{}] for typed in _typed(_merged(own, branch))]


def main_form(schema: Any) -> Schema:
    """The first alternative that is not null."""
    return next((form for form in forms(schema) if form.get("type") != _NULL), {})


def _merged(outer: Schema, inner: Schema) -> Schema:
    merged = outer | inner | {key: outer[key] for key in ("description", "default") if key in outer}
    if "properties" in outer and "properties" in inner:
        ours, theirs = outer["properties"], inner["properties"]
        both = {name: {"allOf": [ours[name], theirs[name]]} for name in ours if name in theirs}
        merged["properties"] = ours | theirs | both
    if "required" in outer and "required" in inner:
        merged["required"] = [*dict.fromkeys([*outer["required"], *inner["required"]])]
    return merged


def _typed(form: Schema) -> list[Schema]:
    if "const" in form:
        form = form | {"enum": [form["const"]]}
    for strict, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(flag := form.get(strict), bool):  # As draft 4 and OpenAPI 3.0 write it.
            rest = {key: value for key, value in form.items() if key != strict}
            form = rest | {strict: form[bound]} if flag else rest
    form = form | {
        key: int(form[key]) for key in ("minLength", "maxLength", "minItems", "maxItems") if key in form
    }
    types = form.get("type") or _implied_type(form)
    if isinstance(types, list):
        return [form | {"type": name} for name in types]
    return [form | {"type": types} if types else form]


def _implied_type(form: Schema) -> str | None:
    if values := form.get("enum"):
        return next((_TYPES[type(value)] for value in values if value is not None), _NULL)
    return "object" if "properties" in form else "array" if "items" in form else None


def members(form: Schema) -> Mapping[str, Any]:
    """An object's members, with those that it requires and does not describe."""
    described = form.get("properties", {})
    return {name: described.get(name, {}) for name in (*described, *form.get("required", ()))}


def item_of(form: Schema) -> Any:
    """The schema of a list's items. That of a tuple gives none."""
    items = form.get("items", {})
    return {} if isinstance(items, list) else items


def shape_from(schema: Any) -> Shape:
    """A member of any alternative is a member of the shape."""
    alternatives = forms(schema)
    solid = [form for form in alternatives if form.get("type") != _NULL] or [{}]
    kinds = {_KINDS.get(form.get("type", ""), object) for form in solid}
    kind = kinds.pop() if len(kinds) == 1 else object
    nullable = any(form.get("type", _NULL) == _NULL or form.get("nullable") for form in alternatives)
    if kind is list:
        return Shape(Any, list, nullable, item=shape_from(item_of(solid[0])))
    if inner := {name: each for form in solid for name, each in members(form).items()}:
        required = set.intersection(*(set(form.get("required", ())) for form in solid))
        fields = {
            name: (Field if name in required else left_out)(description=main_form(each).get("description"))
            for name, each in inner.items()
        }
        shapes = {name: shape_from(each) for name, each in inner.items()}
        return Shape(Any, object, nullable, members=shapes, fields=fields)
    listed = [
        value for form in solid for value in form.get("enum", ()) if isinstance(value, str | int | float)
    ]
    return Shape(Any, kind, nullable, tuple(listed) if all("enum" in form for form in solid) else ())
