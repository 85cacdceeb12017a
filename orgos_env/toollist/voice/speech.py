"""The wordings, and a value as a person says it."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from orgos_env.core import Draw
from orgos_env.core.english import capital, is_plural, listed, small
from orgos_env.core.result import to_text
from orgos_env.toollist.meaning.roles import DATES
from orgos_env.toollist.meaning.slots import ArgumentSlot
from orgos_env.toollist.meaning.words import WORDS, spelled

_VOICE: Mapping[str, Sequence[str]] = tomllib.loads(
    Path(__file__).with_name("voice.toml").read_text(encoding="utf-8")
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:00Z)?")
_MONTHS = "January February March April May June July August September October November December"
_SHORT_WORDS = ("LOW", "ALL", "NEW", "ASC", "YES", "NO", "OFF", "ON", "OLD", "TOP")


def wordings(key: str) -> Sequence[str]:
    return _VOICE[key]


def wording(key: str, draw: Draw) -> str:
    return draw.choice(wordings(key))


def say(key: str, draw: Draw, *words: str) -> str:
    """One of the wordings, filled in."""
    return capital(wording(key, draw).format(*words))


def after(opening: str, text: str) -> str:
    """A text, following on from a word such as "Also,"."""
    goes_on = opening and opening[-1] not in ".!" and re.match(r"[A-Z][a-z]+\b(?![-/._@])", text)
    return f"{opening} {small(text) if goes_on else text}".strip()


def spoken(slot: ArgumentSlot, value: Any) -> str:
    if isinstance(value, list) and value and not isinstance(value[0], list):
        return listed([spoken(slot, each) for each in value])
    if not isinstance(value, str) or not re.search(r"\w", value):
        return to_text(value)
    if value in slot.form.get("enum", ()):
        words = _choice(slot, value)
        return f'"{words}"' if slot.role.quoted else words
    if slot.role.key in DATES and (found := _ISO.fullmatch(value)):
        moment = datetime.fromisoformat(value)
        day = f"{_MONTHS.split()[moment.month - 1]} {moment.day}, {moment.year}"
        return f"{day} at {moment:%H:%M} UTC" if found[1] else day
    is_word = slot.role.key == "unknown" and re.fullmatch(r"[\w.-]*\w", value)
    return f'"{value}"' if slot.role.quoted and not is_word else value


def _choice(slot: ArgumentSlot, value: str) -> str:
    """In words, unless another of the values would then sound the same."""
    if re.search("[a-z][A-Z]", value) and any(str(each).isupper() for each in slot.form["enum"]):
        return value  # A brand's own spelling, as of FedEx beside UPS.
    words = _in_words(value, slot.role.key == "sort")
    alike = [each for each in slot.form["enum"] if _in_words(str(each), slot.role.key == "sort") == words]
    return words if len(alike) == 1 else value


def _in_words(value: str, sorts: bool) -> str:
    is_code = not re.fullmatch(r"[A-Za-z]+(?:[_ -][A-Za-z]+)*", value)
    if is_code or (value.isupper() and len(value) <= 3 and value not in _SHORT_WORDS):
        return str(WORDS["choices"].get(value, value))
    words = (
        value
        if value.istitle() and "_" not in value
        else " ".join(re.split(r"[_ -]|(?<=[a-z])(?=[A-Z])", value)).lower()
    )
    is_time = words.split()[0].endswith("ed")
    usual = WORDS["choices"].get(words) if sorts or not is_time else None
    if sorts and not usual and is_plural(words):
        return f"number of {words}"
    return str(usual or (words if value.istitle() else spelled(words.split())))
