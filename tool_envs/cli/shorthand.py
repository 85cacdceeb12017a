"""Calls as a person types them, such as `get_ticket ticket_number=ZD-1093`, and their completion."""

import json
import re
from typing import Any

from orgos_env.core import Episode
from orgos_env.core.catalog import pick
from orgos_env.core.result import echo
from orgos_env.core.shape import arguments_of

HELP, FINISH = "help", "finish"

_NAME = re.compile(r"([\w.]+)=")
_NEXT_NAME = re.compile(r"\s[\w.]+=|$")
_DECODER = json.JSONDecoder(strict=False)


def read_arguments(text: str) -> dict[str, Any]:
    """Read `name=value` pairs, or raise a `ValueError` that says what is wrong.

    A value is JSON if it starts with a double quote, a brace or `["`, and otherwise runs to the next name.

    >>> read_arguments('query=Acme Corp note="a=b" fields.priority=high')
    {'query': 'Acme Corp', 'note': 'a=b', 'fields': {'priority': 'high'}}
    """
    arguments: dict[str, Any] = {}
    while text := text.strip():
        if not (named := _NAME.match(text)):
            raise ValueError(f"Expected name=value at {echo(text)}.")
        name, dot, inner = named[1].partition(".")
        value, text = _read_value(name, text[named.end() :])
        holder, key = (arguments.setdefault(name, {}), inner) if dot else (arguments, name)
        if not isinstance(holder, dict) or key in holder:
            raise ValueError(f"{echo(named[1])} is given twice.")
        holder[key] = value
    return arguments


def _read_value(name: str, text: str) -> tuple[Any, str]:
    if text.startswith(('"', "{", '["')):
        try:
            value, end = _DECODER.raw_decode(text)
        except (ValueError, RecursionError):
            raise ValueError(f"The value of {echo(name)} is not complete JSON.") from None
        return value, text[end:]
    if quoted := re.match(r"'(.*?)'(?=\s|$)", text):
        return quoted[1], text[quoted.end() :]
    bare, *_ = _NEXT_NAME.split(text, maxsplit=1)
    return bare.strip(), text[len(bare) :]


def completions(episode: Episode, line: str) -> list[str]:
    """What the last word of a line can become: an operation, an argument, or a value seen so far."""
    catalog = episode.simulator.catalog
    *before, word = line.lstrip().split(" ")
    if not before:
        candidates = [f"{name} " for name in (*catalog, HELP, FINISH)]
    elif before == [HELP]:
        candidates = list(catalog)
    elif not (operation := pick(before[0], catalog)):
        candidates = []
    elif "=" in word:
        action_type, name = catalog[operation], word.partition("=")[0]
        values = action_type.choices.get(name) or episode.state.options(action_type).get(name, ())
        candidates = [f"{name}={value} " for value in values if isinstance(value, str | int)]
    else:
        given = {earlier.partition("=")[0] for earlier in before[1:]}
        candidates = [f"{name}=" for name in arguments_of(catalog[operation]).fields if name not in given]
    return sorted({each for each in candidates if each.casefold().startswith(word.casefold())})
