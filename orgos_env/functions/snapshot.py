"""A state of any form as dicts, lists and hashable values, which can be compared."""

import pickle
import re
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cache, cached_property
from typing import Any

from pydantic import BaseModel

from orgos_env.core.answers.words import gist
from orgos_env.functions.data import VALUES, as_data, native, slots

Place = tuple[Any, ...]

ID = re.compile(r"(?i:(^|_)(ids?|number|no|ref|reference|sku|code|key))$|[a-z]Ids?$")
"""The names of fields and parameters that tell records apart."""
_PLACES = 9  # Sums of floats differ in their last digits with the order of the work.


def snapshot(state: object, unfinished: Mapping[int, Iterable[Any]] | None = None) -> Any:
    """A record that is held in several places stands in full at the highest, and as its id further down.

    `unfinished` names by `id` the dicts and lists that hold snapshots already, each with the places that do not.

    >>> ann = {"id": "C1", "tags": {"b", "a"}}
    >>> snapshot({"boss": ann, "orders": [{"customer": ann}]})
    {'boss': {'id': 'C1', 'tags': ['a', 'b']}, 'orders': [{'customer': {'id': 'C1'}}]}
    """
    root = {None: state}
    depths: dict[int, tuple[int, object]] = {}
    sets: list[list[Any]] = []
    queue: deque[tuple[Any, Any, int]] = deque([(root, None, 0)])
    while queue:
        holder, key, depth = queue.popleft()
        thing = holder[key]
        holder[key] = copy = _opened(thing)
        if type(copy) is list:
            sets += [copy] * isinstance(thing, Set)
        elif type(copy) is not dict:
            continue
        elif depths.setdefault(id(thing), (depth, thing))[0] < depth and not isinstance(thing, tuple):
            values = {name: item for name, item in copy.items() if isinstance(item, VALUES)}
            holder[key] = {name: values[name] for name in ids_in(values)[:1]} or values
            continue
        items: Iterable[tuple[Any, Any]] = copy.items() if type(copy) is dict else enumerate(copy)
        if unfinished and id(thing) in unfinished:
            items = [(at, copy[at]) for at in unfinished[id(thing)]]
        queue += [(copy, at, depth + 1) for at, item in items if type(item) not in (str, int, bool)]
    for members in reversed(sets):
        # By gist, so that other wording of a free text does not move it.
        members.sort(key=lambda member: (gist(member) if isinstance(member, str) else "", repr(member)))
    return root[None]


def ids_in(record: Mapping[Any, Any]) -> list[str]:
    return [name for name in record if isinstance(name, str) and ID.search(name)]


def leaves(tree: object, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Each value with the keys that lead to it. Positions in lists are left out."""
    if isinstance(tree, dict):
        for key, item in tree.items():
            yield from leaves(item, (*place, key))
    elif isinstance(tree, list):
        for item in tree:
            yield from leaves(item, place)
    else:
        yield place, tree


def mentions(text: str, words: str) -> bool:
    return bool(re.search(rf"(?i)(?<![\w-]){re.escape(words)}(?![\w-])", text))


def contents(tree: object) -> set[Any]:
    """A snapshot's keys and values, as JSON data."""
    found, parts = set[Any](), [tree]
    for part in parts:
        if type(part) is dict:
            found.update(key if type(key) is str else str(as_data(key)) for key in part)
            parts += part.values()
        elif type(part) is list:
            parts += part
        else:
            found.add(part if type(part) in (str, int, float) else as_data(part))
    return found


def _opened(thing: Any) -> Any:
    """A new dict or list of a thing's parts, or else a value."""
    if type(thing) in (dict, list):
        return thing.copy()
    if _is_numbered_frame(thing):
        thing = thing.reset_index(drop=True)
    thing = native(thing)
    if isinstance(thing, VALUES):
        return "nan" if thing != thing else round(thing, _PLACES) if isinstance(thing, float) else thing
    factory = int if isinstance(thing, Counter) else isinstance(thing, defaultdict) and thing.default_factory
    if factory:
        return {key: item for key, item in thing.items() if item != factory()}  # A look-up alone adds these.
    if isinstance(thing, Mapping):
        return dict(thing)
    if isinstance(thing, tuple):
        return dict(zip(getattr(thing, "_fields", range(len(thing))), thing, strict=True))
    if isinstance(thing, list | deque | Set):
        return list(thing)
    if callable(thing) and hasattr(thing, "__qualname__"):
        return thing.__qualname__
    kind: type = type(thing)
    if isinstance(thing, BaseModel):
        fields = vars(thing) | (thing.model_extra or {}) | (thing.__pydantic_private__ or {})
    elif hasattr(thing, "__dict__") or slots(kind):
        fields = {name: getattr(thing, name, None) for name in slots(kind)}
        fields |= getattr(thing, "__dict__", {})
    else:
        return pickle.dumps(thing)
    return {name: item for name, item in fields.items() if name not in _caches(kind)}


def _is_numbered_frame(thing: Any) -> bool:
    """The numbers of a frame's rows depend on the order of the work, unless they have a name."""
    pandas = sys.modules.get("pandas")
    is_frame = pandas and isinstance(thing, pandas.DataFrame)
    return bool(is_frame and not thing.index.name and thing.index.dtype.kind == "i")


@cache
def _caches(kind: type) -> set[str]:
    return {
        name
        for base in kind.__mro__
        for name, item in vars(base).items()
        if isinstance(item, cached_property)
    }
