"""A schema with each `$ref` replaced by what it points to."""

from typing import Any

from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from orgos_env.core.result import echo

DEPTH_LIMIT, PART_LIMIT = 32, 5000

_BY_NAME = ("properties", "patternProperties", "dependentSchemas", "dependencies")
_DIRECT = (
    *("items", "prefixItems", "additionalItems", "contains", "unevaluatedItems"),
    *("additionalProperties", "propertyNames", "unevaluatedProperties"),
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else"),
)
_UNUSED = ("$defs", "definitions", "$id", "$anchor", "$schema")


class SchemaError(ValueError):
    """A schema cannot be used. The message is a sentence about it."""


class References:
    """Those within one document. Nothing is ever fetched."""

    def __init__(self, document: Any) -> None:
        self._resolver = Registry[Any]().with_resource("", DRAFT202012.create_resource(document)).resolver()
        self._parts = 0

    def followed(self, node: Any, within: tuple[str, ...] = ()) -> tuple[Any, tuple[str, ...]]:
        """The node itself or its target, with the keys that stand beside a `$ref`, and the references passed."""
        while isinstance(node, dict) and "$ref" in node:
            ref = node["$ref"]
            if ref in within:
                raise SchemaError(f"The $ref {echo(ref)} is circular.")
            if len(within := (*within, ref)) > DEPTH_LIMIT:
                raise _too_deep()
            target, beside = self._target(ref), {key: value for key, value in node.items() if key != "$ref"}
            node = target | beside if isinstance(target, dict) else target
        return node, within

    def inlined(self, schema: Any) -> Any:
        self._parts = 0
        return self._inlined(schema, (), 0)

    def _target(self, ref: object) -> Any:
        if not isinstance(ref, str) or not ref.startswith("#"):
            raise SchemaError(
                f"The $ref {echo(str(ref))} points to a URL or another file. Put its target in this one."
            )
        try:
            return self._resolver.lookup(ref).contents
        except (Unresolvable, ValueError, TypeError, AttributeError, RecursionError):
            raise SchemaError(f"The $ref {echo(ref)} points to nothing.") from None

    def _inlined(self, schema: Any, within: tuple[str, ...], depth: int) -> Any:
        self._parts += 1
        if self._parts > PART_LIMIT:
            raise SchemaError(f"The schema has more than {PART_LIMIT:,} parts, once each $ref is followed.")
        if depth > DEPTH_LIMIT:
            raise _too_deep()
        if isinstance(schema, list):
            return [self._inlined(each, within, depth + 1) for each in schema]
        schema, within = self.followed(schema, within)
        if not isinstance(schema, dict):
            return schema
        if "$dynamicRef" in schema or "$recursiveRef" in schema:
            raise SchemaError("The schema has a dynamic reference, which is circular.")
        whole = {key: value for key, value in schema.items() if key not in _UNUSED}
        for key, value in whole.items():
            if key in _BY_NAME and isinstance(value, dict):
                whole[key] = {name: self._inlined(each, within, depth + 1) for name, each in value.items()}
            elif key in _DIRECT:
                whole[key] = self._inlined(value, within, depth + 1)
        return whole


def _too_deep() -> SchemaError:
    return SchemaError(f"The schema is nested more than {DEPTH_LIMIT} deep.")
