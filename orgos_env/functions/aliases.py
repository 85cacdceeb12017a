"""Repeatable stand-ins for the random ids that a function makes, so that the same calls give the same episode."""

import re
from collections.abc import Mapping
from typing import Any

from orgos_env.core import Draw
from orgos_env.functions.data import as_data
from orgos_env.functions.snapshot import leaves

_TOKEN = re.compile(r"(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<![.\d])[\da-f]{6,}")

Aliases = Mapping[str, str]


def extended(aliases: Aliases, seed: int, one: object, two: object) -> Aliases:
    """With a stand-in for each id in which the snapshots of two tries of one call differ."""
    found, steady = dict(aliases), set(_tokens(two))
    draw = Draw("aliases", seed, len(aliases))
    for token in (token for token in _tokens(one) if token not in steady):
        while token not in found:
            alias = re.sub(r"\w", lambda _: str(draw.integer(1, 9)), token)  # Digits fit in any letter case.
            found |= {} if alias in found.values() else {token: alias}
    return found


def swapped(data: Any, aliases: Aliases) -> Any:
    """JSON data with each id replaced."""
    if not aliases:
        return data
    if isinstance(data, dict):
        return {swapped(key, aliases): swapped(item, aliases) for key, item in data.items()}
    if isinstance(data, list):
        return [swapped(item, aliases) for item in data]
    return _TOKEN.sub(lambda token: aliases.get(token[0], token[0]), data) if isinstance(data, str) else data


def _tokens(snapshot: object) -> list[str]:
    texts = (each for place, value in leaves(as_data(snapshot)) for each in (*place, value))
    return [token for text in texts if isinstance(text, str) for token in _TOKEN.findall(text)]
