"""Signatures as callers see them: names, order and defaults, and no annotations."""

import inspect
from collections.abc import Iterator
from inspect import Parameter, Signature
from typing import Any

from orgos_env.core.simulator import DEFAULT_DIFFICULTY

_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_VARIABLE = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def signature_text(function: Any) -> str:
    """A signature in which `...` stands for any default that is not a plain value."""
    parameters = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty, default=_plain(each.default)) for each in parameters]
    return str(Signature(bare)).replace("=Ellipsis", "=...")


def refused_calls(pinned: str, now: str) -> Iterator[str]:
    """How a call that fits the pinned signature could fail, or mean something else, with the present one."""
    old, new = (inspect.signature(eval(f"lambda {text[1:-1]}: None")).parameters for text in (pinned, now))
    kinds = {each.kind for each in new.values()}
    positional = [each for each in new.values() if each.kind in _POSITIONAL]
    filled = set()
    for position, was in enumerate(old.values()):
        if was.kind in _VARIABLE:
            if was.kind not in kinds:
                yield f"no longer takes {was}"
            continue
        places: list[Parameter | None] = []
        if was.kind in _POSITIONAL:
            places.append(positional[position] if position < len(positional) else None)
        if was.kind is not Parameter.POSITIONAL_ONLY:
            named = new.get(was.name)
            places.append(named if named and named.kind is not Parameter.POSITIONAL_ONLY else None)
        takers = [taker for taker in places if taker]
        filled |= {taker.name for taker in takers}
        # A parameter may take a new name in its position, if the old name stays as a keyword.
        if None in places:
            yield f"no longer takes {was.name} as it did"
        elif any(taker.name != was.name and taker.name in old for taker in takers) or (
            len(set(takers)) > 1 and takers[1].kind in _POSITIONAL
        ):
            yield f"has moved {was.name}"
        elif was.default is not was.empty and any(_differs(was.default, each.default) for each in takers):
            yield f"has changed the default of {was.name}"
    for each in new.values():
        if each.default is each.empty and each.kind not in _VARIABLE and each.name not in filled:
            yield f"needs a new argument, {each.name}"


def _differs(was: object, now: object) -> bool:
    return now is Parameter.empty or (was is not ... and was != now)


def _plain(default: object) -> object:
    is_plain = default is Parameter.empty or type(default) in (type(None), bool, int, float, str)
    return default if is_plain or default in ((), DEFAULT_DIFFICULTY) else ...
