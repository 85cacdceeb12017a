"""An object sent as a list of entries. OpenAI's strict mode has no other way to send keys of the model's choice."""

from typing import Any

from orgos_env.core.decoding import as_object, without_repeats
from orgos_env.core.shape import Shape

NAME, VALUE = "name", "value"


def from_entries(value: Any, shape: Shape) -> Any:
    """The value, with an object wherever the shape asks for one and the value has a list of entries.

    >>> from orgos_env.core.shape import shape_of
    >>> from_entries([{"name": "status", "value": "open"}], shape_of(dict[str, str] | None))
    {'status': 'open'}
    """
    if not isinstance(value, list):
        return value
    inner = shape.item or Shape(Any, Any)
    if shape.kind is list:
        return [from_entries(item, inner) for item in value]
    if shape.kind is dict and all(map(_is_entry, value)):
        entries = without_repeats([(entry[NAME], from_entries(entry[VALUE], inner)) for entry in value])
        return as_object(entries, "An object")
    return value


def _is_entry(item: object) -> bool:
    return isinstance(item, dict) and item.keys() == {NAME, VALUE} and isinstance(item[NAME], str)
