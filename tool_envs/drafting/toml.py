"""A draft as text. Each string is in JSON's escapes, which are TOML's too, so that it stays one string on one line."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from orgos_env.core.result import to_text

_SECTIONS = re.compile(r"(tables|verbs)(\.\w+(\.fields|\.(list|read|tool)(\.arguments)?)?)?")


def as_toml(data: Mapping[str, Any]) -> str:
    return "\n".join(_lines(data, "")) + "\n"


def _lines(table: Mapping[str, Any], path: str) -> Iterator[str]:
    inner = {
        key: each for key, each in table.items() if _SECTIONS.fullmatch(path + key) and isinstance(each, dict)
    }
    own = {key: each for key, each in table.items() if key not in inner and each is not None}
    if path and (own or not inner):
        yield f"\n[{path[:-1]}]"
    yield from _pairs(own)
    for key, each in inner.items():
        yield from _lines(each, f"{path}{key}.")


def _pairs(table: Mapping[str, Any]) -> Iterator[str]:
    for key, each in table.items():
        yield f"{key if re.fullmatch(r'[A-Za-z0-9_-]+', key) else _value(key)} = {_value(each)}"


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_pairs(value))} }}" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if value is None:
        return "nan"  # As a domain file writes a schema's null.
    return to_text(value.encode(errors="replace").decode() if isinstance(value, str) else value)
