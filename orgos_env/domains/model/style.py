"""How a domain's API looks."""

import keyword
import re
from collections.abc import Collection
from dataclasses import dataclass

from anyascii import anyascii

from orgos_env.core import Action, Draw
from orgos_env.core.shape import shape_of
from orgos_env.domains.spec import StyleSpec

_OPTIONS = {
    **{key: shape_of(field.annotation).values for key, field in StyleSpec.model_fields.items()},
    "lists": ("list", "search", "find"),
    "reads": ("get", "fetch", "read"),
}
STYLE_LIMIT = 6  # Each key has two or three values, so a seventh style would be the first again.

# What an action class, a tool method or a result already means by these names.
_TAKEN = {*dir(Action), *dir(type(Action)), *Action.__class_vars__, *keyword.kwlist}
_TAKEN |= {"self", "error", "message", "query", "offset", "page", "cursor", "args", "spec"}


@dataclass(frozen=True)
class Style:
    naming: str
    results: str
    paging: str
    money: str
    dates: str
    lists: str
    reads: str

    def spell(self, *words: str) -> str:
        """A name for the API. Model providers take only ASCII, so other letters are transliterated."""
        parts: list[str] = re.findall(r"[A-Za-z0-9]+", anyascii(" ".join(words)))
        if self.naming == "camel":
            return parts[0] + "".join(part[0].upper() + part[1:] for part in parts[1:])
        return "_".join(parts)

    def key(self, name: str, owner: str, taken: Collection[str]) -> str:
        """An argument's name, with its owner's in front where it would clash."""
        key = self.spell(name)
        while _clashes(key, taken):
            key = self.spell("the" if owner.startswith("model") else owner, key)
        return key


def _clashes(key: str, taken: Collection[str]) -> bool:
    return key in _TAKEN or key.casefold() in map(str.casefold, taken) or key.startswith("model_")


def free(key: str, taken: Collection[str]) -> str:
    """A name that a file gives outright."""
    if _clashes(key, taken):
        raise ValueError(f"{key} has another meaning here. A tool's `arguments` may have any names.")
    return key


def style_of(name: str, given: StyleSpec, number: int) -> Style:
    """A domain's own style is number 1. Each later one differs from the one before it in every key."""
    draw, chosen = Draw("style", name), given.model_dump()
    for key, options in _OPTIONS.items():
        first = chosen.get(key) or draw.stream(key).choice(options)
        chosen[key] = options[(options.index(first) + number - 1) % len(options)]
    return Style(**chosen)
