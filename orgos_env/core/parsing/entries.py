"""An object sent as a list of entries. OpenAI's strict mode has no other way to send keys of the model's choice."""

from typing import Any, get_args, get_origin

from orgos_env.core.decoding import as_object, without_repeats
from orgos_env.core.shape import shape_of

NAME, VALUE = "name", "value"


def from_entries(value: Any, annotation: Any) -> Any:
    """The value, with an object wherever the annotation asks for one and the value has a list of entries.

    >>> from_entries([{"name": "status", "value": "open"}], dict[str, str] | None)
    {'status': 'open'}
    """
    shape = shape_of(annotation)
    if shape.kind not in (dict, list) or not isinstance(value, list):
        return value
    inner = _contents(annotation)
    if shape.is_list:
        return [from_entries(item, inner) for item in value]
    if shape.kind is dict and all(map(_is_entry, value)):
        entries = without_repeats([(entry[NAME], from_entries(entry[VALUE], inner)) for entry in value])
        return as_object(entries, "An object")
    return value


def _is_entry(item: object) -> bool:
    return isinstance(item, dict) and item.keys() == {NAME, VALUE} and isinstance(item[NAME], str)


def _contents(annotation: Any) -> Any:
    """The type of a list's items or of a dict's values, under any `Annotated` and `| None`."""
    args = get_args(annotation)
    if get_origin(annotation) in (dict, list) or not args:
        return args[-1] if args else Any
    return _contents(args[args[0] is type(None)])
