"""What an argument's annotation says about its values."""

from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin


class ArgumentShape(NamedTuple):
    """`kind` and `values` describe the argument, or each of its items if it is a list."""

    kind: Any
    values: tuple[Any, ...] = ()
    """Those of a `Literal`."""
    is_list: bool = False


def allows_none(annotation: Any) -> bool:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return allows_none(args[0])
    return origin in (Union, UnionType, Literal) and (NoneType in args or None in args)


def shape_of(annotation: Any) -> ArgumentShape:
    """
    >>> shape_of(list[Literal["low", "high"]] | None)
    ArgumentShape(kind=<class 'str'>, values=('low', 'high'), is_list=True)
    """
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return shape_of(args[0])
    if origin in (Union, UnionType) and len(args) == 2 and NoneType in args:
        return shape_of(args[args[0] is NoneType])
    if origin is Literal:
        return ArgumentShape(type(args[0]), args)
    if origin is list and args:
        item = shape_of(args[0])
        return (ArgumentShape(list) if item.is_list else item)._replace(is_list=True)
    return ArgumentShape(origin or annotation)
