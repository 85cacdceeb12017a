"""The kinds of parameter that are known by name: what values they take, and how people state them."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from orgos_env.core.schemas.forms import Schema

_FILE = tomllib.loads(Path(__file__).with_name("roles.toml").read_text(encoding="utf-8"))
COMPOUNDS: Sequence[dict[str, Any]] = _FILE["compound"]


@dataclass(frozen=True, eq=False)
class SlotRole:
    """`roles.toml` explains the fields."""

    key: str
    name: str = ".*"
    about: str = ""
    format: str = ".*"
    choice: str = ".*"
    type: str | None = None
    values: Sequence[Any] = ()
    range: Sequence[float] = ()
    own: bool = False
    nouns: Sequence[str] = ()
    mention: Sequence[str] = ()
    prep: str = ""
    led: bool = False
    inline: Sequence[str] = ()
    filter: Sequence[str] = ()
    tail: Sequence[str] = ()
    note: Sequence[str] = ()
    ask: Sequence[str] = ()
    quoted: bool = False
    prose: bool = False
    rare: bool = False
    authored: bool = False

    def fits(self, names: Sequence[str], description: str, form: Schema) -> bool:
        kind = "enum" if "enum" in form else {"integer": "number"}.get(form.get("type", ""), form.get("type"))
        return (
            self.type in (None, kind or "string")
            and any(re.fullmatch(self.name, name) for name in names)
            and bool(
                re.search(self.about, description)
                or (names[0].count(" ") and re.search(self.about, names[0]))
            )
            and bool(re.fullmatch(self.format, str(form.get("format", ""))))
            and all(re.fullmatch(self.choice, str(value)) for value in form.get("enum", ())[:2])
        )


ROLES = [SlotRole(**each) for each in _FILE["role"]]
FLAG, OBJECT, UNKNOWN = SlotRole("flag"), SlotRole("object"), SlotRole("unknown", quoted=True)
SCOPES = ("owner", "repository", "organization")
"""The roles of the places that a user works in, and tends to stay in."""
DATES = ("date", "start", "end", "birth")


def role_of(names: Sequence[str], description: str, form: Schema) -> SlotRole:
    """`names` are the forms of the parameter's name, in words."""
    if form.get("type") == "boolean" or sorted(map(str, form.get("enum", ()))) == ["no", "yes"]:
        return FLAG
    if form.get("type") in ("object", "array"):
        return OBJECT
    return next((role for role in ROLES if role.fits(names, description, form)), UNKNOWN)


def role_named(key: str) -> SlotRole:
    return next(role for role in ROLES if role.key == key)
