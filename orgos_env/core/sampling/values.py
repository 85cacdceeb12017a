"""Values for one argument, within the constraints of its JSON schema."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from orgos_env.core.action import Action
from orgos_env.core.draw import Draw
from orgos_env.core.sampling.patterns import text_matching
from orgos_env.core.shape import shape_of

_LONGEST_LIST = 3


class Sampler:
    """Draws one argument."""

    def __init__(self, field: FieldInfo, choices: Sequence[str]) -> None:
        self.required, self.choices = field.is_required(), choices
        self._field, self._shape = field, shape_of(field.annotation)
        self._is_plain = not field.metadata and "Annotated" not in repr(field.annotation)

    def allowed(self, values: Sequence[Any]) -> Sequence[Any]:
        if not values or self._is_plain or self._shape.is_list:
            return values
        return [value for value in values if self._accepts(value)]

    def draw(self, draw: Draw, pool: Sequence[Any]) -> Any:
        pool = pool or self._fillers
        if not self._shape.is_list or isinstance(pool[0], list | tuple):
            return draw.choice(pool)
        least = self._schema.get("minItems", 0)
        most = min(self._schema.get("maxItems", math.inf), max(least, min(_LONGEST_LIST, len(pool))))
        count = draw.integer(min(max(least, 1), most), most)
        return draw.sample(pool, count) if count <= len(pool) else draw.choices(pool, count)

    @cached_property
    def _fillers(self) -> Sequence[Any]:
        if given := self._field.examples or self._shape.values:
            return given
        values = _values(_without_null(self._schema.get("items", self._schema)))
        return self.allowed(values) or values

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        constrained: Any = Annotated[(self._field.annotation, *self._field.metadata, None)]
        return TypeAdapter(constrained)

    @cached_property
    def _schema(self) -> dict[str, Any]:
        return _without_null(self._adapter.json_schema())

    def _accepts(self, value: object) -> bool:
        with suppress(ValidationError):
            self._adapter.validate_python(value)
            return True
        return False


@lru_cache(maxsize=4096)
def samplers(action_type: type[Action]) -> dict[str, Sampler]:
    fields = action_type.model_fields.items()
    return {name: Sampler(field, action_type.choices.get(name, ())) for name, field in fields}


def _without_null(schema: dict[str, Any]) -> dict[str, Any]:
    return schema | next((each for each in schema.get("anyOf", ()) if each.get("type") != "null"), {})


def _values(schema: dict[str, Any]) -> Sequence[Any]:
    match schema.get("type"):
        case "boolean":
            return (False, True)
        case "integer":
            return _numbers(schema, (1, 2, 3), schema.get("multipleOf", 1))
        case "number":
            return _numbers(schema, (1.0,), schema.get("multipleOf"))
        case "object":
            return ({f"key{i}": "1" for i in range(schema.get("minProperties", 0))},)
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
