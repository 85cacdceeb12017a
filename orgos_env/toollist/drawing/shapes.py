"""Texts that have a form and no meaning: ids, and whatever matches a pattern."""

import re
import string
from random import Random
from typing import Any

from orgos_env.core import Draw
from orgos_env.core.sampling.values import plain_values
from orgos_env.core.schemas.forms import Schema
from orgos_env.toollist.meaning.slots import ArgumentSlot
from orgos_env.toollist.meaning.words import is_of

_LONGEST_TEXT = 1000


def id_shape(slot: ArgumentSlot) -> str:
    """The same for every id of one kind of thing."""
    noun = slot.nouns[0] if slot.nouns else ""
    if re.search(r"(?i)\bnode\b", f"{' '.join(slot.words)} {slot.description}"):
        return "{opaque}"
    if re.search(r"(?i)\bnumeric\b", slot.description) or slot.words[-1] == "number":
        return "{n:10000-99999999}"
    if is_of("business", noun):
        return noun[:3].upper() + "-{n:1000-99999}"
    return Draw("shape", noun).choice(("{n:1000000-99999999}", "{n:1000000-99999999}", "{hex:12}"))


def like(example: str, draw: Draw) -> str:
    """Another id of the same form. Words stay, and so does a text with too few digits to be an id."""

    def other(found: re.Match[str]) -> str:
        run = found[0]
        if not re.search(r"\d|xxx", run) or re.fullmatch(r"[a-z]{4,}\d", run):
            return run
        kept = re.match(r"[A-Za-z]{1,3}(?=\d+$)|.*?(?=xxx)|", run).group()  # type: ignore[union-attr]
        is_hex = re.fullmatch(r"[\da-f]+", run)
        kinds = ("123456789", "abcdef" if is_hex else string.ascii_lowercase, string.ascii_uppercase)
        return kept + "".join(
            draw.choice(next((k for k in kinds if c in k), kinds[0])) for c in run[len(kept) :]
        )

    return re.sub(r"[A-Za-z\d]+", other, example) if re.search(r"\d.*\d|xxx|\d[A-Za-z]", example) else example


def last_resort(form: Schema, draw: Draw) -> Any:
    if form.get("minLength", 0) > _LONGEST_TEXT:
        return None
    if pattern := form.get("pattern"):
        from rstr.xeger import Xeger  # Few parameters have a pattern that their likely values do not match.

        try:
            text = Xeger(_Readable(draw), star_plus_limit=max(form.get("minLength", 0), 6)).xeger(pattern)
        except (re.error, ValueError, LookupError):
            return None
        return text if text.isprintable() and text.strip() == text != "" else None
    return draw.choice(plain_values(form))


class _Readable(Random):
    """Chooses letters and digits where a pattern allows them, and the same ones in every process."""

    def __init__(self, draw: Draw) -> None:
        super().__init__(0)
        self._draw, self._room = draw, _LONGEST_TEXT

    def choice(self, seq: Any) -> Any:
        plain = sorted(each for each in seq if isinstance(each, str) and each.isalnum())
        return self._draw.choice(plain or (sorted(seq) if isinstance(seq[0], str) else seq))

    def randint(self, a: int, b: int) -> int:
        repeats = self._draw.integer(min(max(a, 3), b), min(b, max(a, 10)))
        self._room -= repeats
        if self._room < 0:
            raise ValueError("The pattern's texts are too long.")
        return repeats
