"""Arguments for a JSON Schema that was given outright."""

from typing import Any

from orgos_env.core.draw import Draw
from orgos_env.core.sampling.values import Options, plain_values
from orgos_env.core.schemas.forms import Schema, forms, item_of, members

_MOST_ITEMS = 64


def draw_given(schema: Any, draw: Draw, options: Options, place: str = "") -> Any:
    """A value that is likely to be valid. An option may be a whole value, or an item of a list."""
    form = draw.choice(forms(schema) or [{"type": "null"}])
    pool = options.get(place) or form.get("enum") or form.get("examples")
    if form.get("type") == "array" and not (pool and isinstance(pool[0], list)):
        count = min(form.get("minItems") or 1, form.get("maxItems", _MOST_ITEMS), _MOST_ITEMS)
        return [draw_given(item_of(form), draw, options, place) for _ in range(count)]
    if pool:
        return draw.choice(pool)
    if form.get("type") == "object" or not place:
        return _object(form, draw, options, f"{place}." * bool(place))
    return None if form.get("type") == "null" else draw.choice(plain_values(form))


def _object(form: Schema, draw: Draw, options: Options, prefix: str) -> dict[str, Any]:
    return {
        name: draw_given(each, draw, options, prefix + name)
        for name, each in members(form).items()
        if name in form.get("required", ()) or draw.chance(0.5 if prefix + name in options else 0.2)
    }
