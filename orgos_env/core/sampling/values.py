"""Values for one argument, within the constraints of its JSON schema."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from orgos_env.core.action import Action
from orgos_env.core.draw import Draw
from orgos_env.core.sampling.patterns import text_matching
from orgos_env.core.shape import Shape, arguments_of

_LONGEST_LIST = 3

Options = Mapping[str, Sequence[Any]]


class Sampler:
    """Draws one argument, or one member or item of it."""

    def __init__(self, place: str, shape: Shape, field: FieldInfo) -> None:
        self.place, self.required = place, field.is_required()
        self.choices = [
            each for each in shape.core.values if isinstance(each, str) and shape.kind is not dict
        ]
        self._field, self._shape = field, shape
        self._is_plain = not field.metadata and "Annotated" not in repr(field.annotation)
        self._members = _samplers(f"{place}.", shape)
        self._item = shape.item and Sampler(
            place, shape.item, FieldInfo.from_annotation(shape.item.annotation)
        )

    def allowed(self, values: Sequence[Any]) -> Sequence[Any]:
        if not values or self._is_plain or self._shape.kind is list:
            return values
        return [value for value in values if self._accepts(value)]

    def draw(self, draw: Draw, pool: Sequence[Any], options: Options) -> Any:
        pool, item = pool or self._field.examples or (), self._item
        if not pool and self._members:
            return draw_members(self._members, draw, options)
        if not item:
            return draw.choice(pool or self._fillers)
        if self._shape.kind is dict:
            keys = [f"key{at}" for at in range(self._schema.get("minProperties", 0))]
            return draw.choice(pool or [{key: item.draw(draw, (), options) for key in keys}])
        if item._item or item._members:
            if pool and all(map(self._accepts, pool)):
                return draw.choice(pool)
            return [item.draw(draw, pool, options) for _ in range(self._length(draw, _LONGEST_LIST))]
        pool = pool or item._fillers
        if isinstance(pool[0], list | tuple):
            return draw.choice(pool)
        count = self._length(draw, len(pool))
        return draw.sample(pool, count) if count <= len(pool) else draw.choices(pool, count)

    def _length(self, draw: Draw, available: int) -> int:
        least = self._schema.get("minItems", 0)
        most = min(self._schema.get("maxItems", math.inf), max(least, min(_LONGEST_LIST, available)))
        return draw.integer(min(max(least, 1), most), most)

    @cached_property
    def _fillers(self) -> Sequence[Any]:
        values = self._shape.values or plain_values(self._schema)
        return self.allowed(values) or values

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        constrained: Any = Annotated[(self._field.annotation, *self._field.metadata, None)]
        return TypeAdapter(constrained)

    @cached_property
    def _schema(self) -> dict[str, Any]:
        schema = self._adapter.json_schema()
        return schema | next((each for each in schema.get("anyOf", ()) if each.get("type") != "null"), {})

    def _accepts(self, value: object) -> bool:
        with suppress(ValidationError):
            self._adapter.validate_python(value)
            return True
        return False


@lru_cache(maxsize=4096)
def samplers(action_type: type[Action]) -> dict[str, Sampler]:
    return _samplers("", arguments_of(action_type))


def _samplers(prefix: str, shape: Shape) -> dict[str, Sampler]:
    return {name: Sampler(prefix + name, each, shape.fields[name]) for name, each in shape.members.items()}


def draw_members(members: Mapping[str, Sampler], draw: Draw, options: Options) -> dict[str, Any]:
    drawn = {}
    for name, sampler in members.items():
        pool = sampler.allowed(options.get(sampler.place) or ()) or sampler.choices
        is_offered = any(place.startswith(f"{sampler.place}.") for place in options)
        if sampler.required or is_offered or (pool and (sampler.place in options or draw.chance(0.5))):
            drawn[name] = sampler.draw(draw, pool, options)
    return drawn


def plain_values(schema: dict[str, Any]) -> Sequence[Any]:
    """A few of the dullest that the schema of a single value allows."""
    match schema.get("type"):
        case "boolean":
            return (False, True)
        case "integer":
            return _numbers(schema, (1, 2, 3), schema.get("multipleOf", 1))
        case "number":
            return _numbers(schema, (1.0,), schema.get("multipleOf"))
        case "object":
            return ({},)
    least, most = schema.get("minLength", 0), schema.get("maxLength", math.inf)
    if pattern := schema.get("pattern"):
        texts = [text_matching(pattern, repeats) for repeats in range(1, least + 2)]
        return [next((text for text in texts if least <= len(text) <= most), text_matching(pattern, 0))]
    return ("unknown".ljust(least, "x")[: schema.get("maxLength")],)


def _numbers(schema: dict[str, Any], usual: Sequence[float], step: float | None) -> Sequence[float]:
    """The usual numbers if they are in range, or else some near a bound."""
    least, above = schema.get("minimum", -math.inf), schema.get("exclusiveMinimum", -math.inf)
    most, below = schema.get("maximum", math.inf), schema.get("exclusiveMaximum", math.inf)
    low, high = max(least, above), min(most, below)
    bound = next(filter(math.isfinite, (low, high)), 0)
    if step:
        near = [(bound // step + offset) * step for offset in range(-3, 4)]
    else:
        near = [bound - 1, bound, bound + 1, (low + high) / 2]
    pools = (near,) if "multipleOf" in schema else (usual, near)
    inside = ([n for n in pool if least <= n <= most and above < n < below] for pool in pools)
    return next(filter(None, inside), usual)
