"""A model's arguments, put into the form that an action validates."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic.fields import FieldInfo

from orgos_env.core.action import TEXT_LIMIT, Action
from orgos_env.core.decoding import as_list, as_object, fold, given_twice
from orgos_env.core.parsing.entries import from_entries
from orgos_env.core.result import Refusal, echo
from orgos_env.core.shape import Shape, arguments_of

NOTHING = frozenset({"none", "null", "nil", "undefined", "n/a"})
"""The words that models write for an argument that they mean to leave out."""
NO_FILTER = frozenset({"all", "any", "*"})
_NULLS = (None, "null", "None")  # Some families write every argument as bare text.


class _Argument(NamedTuple):
    shape: Shape
    spellings: Mapping[str, Any]
    """The values of a `Literal`, by their folded text."""
    unset: frozenset[str]
    """The texts that stand for leaving it out, folded."""
    is_prose: bool
    is_verbatim: bool
    nulls: tuple[str | None, ...]
    """What stands for `None`, if its type allows that."""
    defaults_to_none: bool
    members: Mapping[str, "_Argument"]
    """Those of the objects that it holds."""


def coerce(action_type: type[Action], given: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments under their declared names, with values of the declared shape, and without unset ones.

    An optional argument is unset if it is null, is empty, or is a word such as "None" (in a read, also "all").
    The word counts as a value where it is one of the choices or free text, or replaces a text's default. So does
    an empty text or list that replaces a default which is not empty. 0 and false are always values, and so
    is null where the type allows `None`. The members of an object are read in the same way.
    """
    return _coerce(_declared(action_type), given)


def _coerce(declared: Mapping[str, _Argument], given: Mapping[str, Any]) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for sent, value in given.items():
        name = sent if sent in declared else _meant(sent, declared)
        if (argument := declared.get(name)) and value in argument.nulls:
            value, is_unset = None, argument.defaults_to_none
        else:
            value = _read(name, value, argument) if argument else _text(name, value)
            is_unset = value is None
            if argument and argument.members:
                value = _objects(name, value, argument.shape, argument.members)
        if not is_unset and arguments.setdefault(name, value) is not value and arguments[name] != value:
            raise given_twice(name, arguments[name], value)
    return arguments


@lru_cache(maxsize=4096)
def _declared(action_type: type[Action]) -> dict[str, _Argument]:
    arguments = arguments_of(action_type)
    return {
        name: _argument(action_type, name, shape, arguments.fields[name])
        for name, shape in arguments.members.items()
    }


def _argument(action_type: type[Action], name: str, shape: Shape, field: FieldInfo) -> _Argument:
    """`name` is that of the argument itself, or of the one that holds this member."""
    core, is_prose, is_verbatim = shape.core, name in action_type.prose, name in action_type.verbatim
    spellings = {fold(str(value)): value for value in reversed(core.values)}
    unset: set[str] = set()
    if not field.is_required() and not is_verbatim:
        default = field.get_default(call_default_factory=True, validated_data={})
        is_text = core.kind is str and not core.values and shape.kind is not dict
        if not is_prose and not (is_text and default):
            unset |= NOTHING | (NO_FILTER if action_type.kind == "read" else set())
        if not (default and (is_text or shape.kind in (list, dict))):
            unset.add("")
    nulls = (each for each in _NULLS if not each or not (is_prose or fold(each) in spellings))
    return _Argument(
        shape,
        spellings,
        frozenset(unset - spellings.keys()),
        is_prose,
        is_verbatim,
        nulls=tuple(nulls) if shape.nullable else (),
        defaults_to_none=field.default is None,
        members={
            key: _argument(action_type, name, each, core.fields[key]) for key, each in core.members.items()
        },
    )


def _meant(sent: str, names: Iterable[str]) -> str:
    loose = _loose(sent)
    return next((name for name in names if _loose(name) == loose), sent)


def _loose(name: str) -> str:
    return re.sub(r"[-_ ]", "", fold(name))


def _read(name: str, value: object, argument: _Argument) -> object:
    """An argument's value, or `None` if it is unset."""
    if value is None:
        return None
    if type(value) is list:
        value = from_entries(value, argument.shape)
    if argument.shape.kind is list:
        if isinstance(value, str) and _scalar(name, value, argument) is None:
            return None
        is_choice = isinstance(value, str) and fold(value) in argument.spellings
        whole = is_choice or argument.is_prose or argument.members
        items = (_scalar(name, item, argument) for item in as_list(value, split=not whole))
        value = [item for item in items if item is not None or argument.is_verbatim]
        return value if value or "" not in argument.unset else None
    if argument.shape.kind is dict:
        is_word = isinstance(value, str) and len(value) <= TEXT_LIMIT and fold(value) in argument.unset
        if is_word or (value in ([], {}) and "" in argument.unset):
            return None
        entries = as_object(value, name).items()
        return {key: _text(key, item) for key, item in entries if item is not None or argument.is_verbatim}
    return _scalar(name, value, argument)


def _objects(name: str, value: Any, shape: Shape, members: Mapping[str, _Argument]) -> Any:
    """The value, with each object in it coerced."""
    if shape.item and isinstance(value, list):
        return [_objects(name, item, shape.item, members) for item in value]
    if shape.item and isinstance(value, dict):
        return {key: _objects(name, item, shape.item, members) for key, item in value.items()}
    return _coerce(members, as_object(value, name)) if isinstance(value, dict | str) else value


def _scalar(name: str, value: object, argument: _Argument) -> object:
    if isinstance(value, str):
        if (folded := fold(_text(name, value))) in argument.unset:
            return None
        return value if value in argument.shape.core.values else argument.spellings.get(folded, value)
    # Pydantic would read `true` as 1.
    if isinstance(value, bool) and argument.shape.core.kind in (int, float):
        raise Refusal("invalid_arguments", f"{echo(name)} must be a number.")
    if isinstance(value, int):
        return argument.spellings.get(str(value).casefold(), value) if argument.spellings else value
    return None if isinstance(value, list | dict) and not value and "" in argument.unset else value


def _text(name: str, value: Any) -> Any:
    if isinstance(value, str) and len(value) > TEXT_LIMIT:
        message = f"{echo(name)} is longer than {TEXT_LIMIT} characters. Shorten it."
        raise Refusal("invalid_arguments", message)
    return value
