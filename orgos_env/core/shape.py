"""The type of an argument, as a tree. Schemas, parsing, sampling and references all read this one."""

import dataclasses
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Required, Union, get_args, get_origin

from pydantic import BaseModel, Field
from pydantic.fields import FieldInfo
from typing_extensions import get_type_hints, is_typeddict

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}


@dataclasses.dataclass(eq=False)
class Shape:
    """A single value, a list, a dict, or an object with named members.

    Attributes:
        kind: `list`, `dict`, or the class of the value or the object.
        values: Those of a `Literal`.
        item: The shape of a list's items, or of a dict's values.
        fields: How each of an object's `members` is declared.
    """

    annotation: Any
    kind: Any
    nullable: bool = False
    values: tuple[Any, ...] = ()
    item: "Shape | None" = None
    members: Mapping[str, "Shape"] = dataclasses.field(default_factory=dict)
    fields: Mapping[str, FieldInfo] = dataclasses.field(default_factory=dict)

    @cached_property
    def core(self) -> "Shape":
        """What it holds, inside any lists and dicts."""
        return self.item.core if self.item else self

    @cached_property
    def places(self) -> Mapping[str, tuple["Shape", FieldInfo]]:
        """Its members at any depth, by names such as `lines.quantity`."""
        found = {}
        for name, member in self.core.members.items():
            found[name] = member, self.core.fields[name]
            found |= {f"{name}.{inner}": place for inner, place in member.places.items()}
        return found

    def leaves(self, data: Any) -> Iterator[tuple["Shape", Any]]:
        """Each single value in data of this shape, with its own shape."""
        if isinstance(data, list):
            for each in data:
                yield from (self.item or self).leaves(each)
        elif isinstance(data, dict):
            for name, each in data.items():
                yield from self.members.get(name, self.item or self).leaves(each)
        else:
            yield self, data

    def json_schema(self) -> dict[str, Any]:
        """With its keys in the order that transformers gives them, since a chat template prints them as they come."""
        schema: dict[str, Any]
        if self.item and self.kind is list:
            schema = {"type": "array", "items": self.item.json_schema()}
        elif self.item:
            schema = {"type": "object", "additionalProperties": self.item.json_schema()}
        elif self.members:
            schema = self.object_schema()
        elif self.kind in _JSON_TYPES and all(type(value) is self.kind for value in self.values):
            schema = {"type": _JSON_TYPES[self.kind]} | ({"enum": [*self.values]} if self.values else {})
        else:
            raise TypeError(
                f"A tool's argument cannot be of type {self.annotation}. Use str, int, float, bool, a Literal, "
                "or a list, a dict, a TypedDict or a model of these that does not hold itself."
            )
        return schema | {"nullable": True} if self.nullable else schema

    def object_schema(self) -> dict[str, Any]:
        properties = {name: member.json_schema() for name, member in self.members.items()}
        for name, field in self.fields.items():
            if field.description:
                properties[name]["description"] = " ".join(field.description.split())
            if isinstance(field.json_schema_extra, dict):
                properties[name] = _merged(properties[name], field.json_schema_extra)
        required = [name for name, field in self.fields.items() if field.is_required()]
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def _merged(schema: Any, extra: Any) -> Any:
    if not (isinstance(schema, dict) and isinstance(extra, dict)):
        return extra
    return schema | {key: _merged(schema.get(key), part) for key, part in extra.items()}


def shape_of(annotation: Any, within: tuple[Any, ...] = ()) -> Shape:
    """An object that lies `within` itself has no members there.

    >>> shape_of(list[Literal["low", "high"]] | None).json_schema()
    {'type': 'array', 'items': {'type': 'string', 'enum': ['low', 'high']}, 'nullable': True}
    """
    origin, args = get_origin(annotation), get_args(annotation)
    nullable = origin in (Union, UnionType, Literal) and (NoneType in args or None in args)
    others = tuple(each for each in args if each is not None and each is not NoneType)
    if origin is Literal and others:
        return Shape(annotation, type(others[0]), nullable, others)
    if origin is Annotated or (nullable and len(others) == 1):
        inner = shape_of(others[0], within)
        return dataclasses.replace(inner, annotation=annotation, nullable=nullable or inner.nullable)
    if origin in (list, dict) and args:
        return Shape(annotation, origin, item=shape_of(args[-1], within))
    fields = {} if annotation in within else fields_of(annotation)
    members = {name: shape_of(field.annotation, (*within, annotation)) for name, field in fields.items()}
    return Shape(annotation, origin or annotation, nullable, members=members, fields=fields)


@lru_cache(maxsize=4096)
def arguments_of(action_type: type[BaseModel]) -> Shape:
    exact = getattr(action_type, "exact_schema", None)
    return exact.shape if exact else shape_of(action_type)


def fields_of(kind: Any) -> dict[str, FieldInfo]:
    """The members of a pydantic model, a `TypedDict` or a dataclass. Any other type has none."""
    if not isinstance(kind, type) or get_origin(kind):
        return {}
    if issubclass(kind, BaseModel):
        return kind.model_fields
    if dataclasses.is_dataclass(kind):
        defaults: dict[str, Any] = {each.name: each for each in dataclasses.fields(kind) if each.init}
    elif is_typeddict(kind):
        defaults = {
            name: Field() if _is_required(kind, name) else left_out() for name in kind.__annotations__
        }
    else:
        return {}
    hints = get_type_hints(kind, include_extras=True)
    return {name: FieldInfo.from_annotated_attribute(hints[name], each) for name, each in defaults.items()}


def _is_required(kind: Any, key: str) -> bool:
    """A `TypedDict` does not see the marks in annotations that are quoted or postponed."""
    mark: object = get_origin(get_type_hints(kind, include_extras=True)[key])
    return mark is Required or (mark is not NotRequired and key in kind.__required_keys__)


def left_out(**details: Any) -> Any:
    """Declares a value that may be left out, and that has no default which could be sent instead."""
    return Field(default_factory=tuple, **details)
