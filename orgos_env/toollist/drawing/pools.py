"""Texts from the pools in `pools.toml`, to suit what a tool is about."""

import re
import string
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path

from orgos_env.core import Draw, names
from orgos_env.toollist.meaning.jobs import ToolJob
from orgos_env.toollist.meaning.slots import ArgumentSlot
from orgos_env.toollist.meaning.words import stem

POOLS = tomllib.loads(Path(__file__).with_name("pools.toml").read_text(encoding="utf-8"))

_THEMES = {
    "label": {"label"},
    "domain": {"domain"},
    "field": {"field"},
    "pet": {"pet", "dog", "cat"},
    "person": {"user", "customer", "contact", "employee", "person", "member", "guest", "patient"},
    "organization": {"organization", "company"},
    "media": {"image", "media", "photo", "audio"},
    "project": {"project", "view", "board"},
    "music": {"song", "track", "album"},
    "product": {"product", "catalog"},
    "security": {"advisory", "vulnerability", "scanning"},
    "incident": {"incident", "outage"},
    "reminder": {"reminder", "todo", "timer", "alarm"},
    "support": {"agent", "refund", "complaint"},
}
_RECORDS, _TALK = {"issue", "request", "ticket"}, {"comment", "review", "reply"}
_SOFTWARE = {"repository", "commit", "git", "gist", "branch", "hub", "deployment", "pipeline", "incident"}
_POOL = re.compile(r"\{(\w+)(?::(\d+)(?:-(\d+))?)?\}")


def themes_of(job: ToolJob, slot: ArgumentSlot) -> list[str]:
    """The narrowest first."""
    subjects = {
        *job.phrase.subject.stems[-2:],
        *map(stem, slot.words[:-1]),
        *{"media"}.intersection(slot.topic),
    }
    subjects |= _THEMES["support"].intersection(job.phrase.stems)
    themes, nouns = [theme for theme, words in _THEMES.items() if words & subjects], {*job.phrase.stems}
    if nouns & _RECORDS and not nouns & _TALK:
        themes.append("record")
    if job.vocabulary & _SOFTWARE or nouns & {"code", "issue"}:
        themes.append("software")
    return themes


def filled(template: str, themes: Sequence[str], draw: Draw) -> str:
    """With a value for each pool that it names."""

    def fill(found: re.Match[str]) -> str:
        name, low, high = found.groups()
        if name == "n":
            return str(draw.integer(int(low), int(high)))
        if name == "hex":
            return draw.choice("abcdef") + "".join(draw.choices("0123456789abcdef", int(low) - 1))
        if name in _NAMES:
            return _NAMES[name](draw)
        pool = next(filter(None, (POOLS.get(f"{theme}.{name}") for theme in themes)), POOLS[name])
        return filled(draw.choice(pool), themes, draw)

    return _POOL.sub(fill, template)


def _person(draw: Draw) -> list[str]:
    return draw.choice(names.people()).split()


def _login(draw: Draw) -> str:
    first, last = (each.lower() for each in _person(draw))
    return draw.choice(
        (first[0] + last, f"{first}-{last}", first + last[0], f"{first}{draw.integer(10, 99)}")
    )


_NAMES: dict[str, Callable[[Draw], str]] = {
    "first": lambda draw: _person(draw)[0],
    "last": lambda draw: _person(draw)[1],
    "login": _login,
    "firm": lambda draw: draw.choice(names.companies()).split()[0].lower(),
    "email": lambda draw: names.address(draw.choice(names.people())),
    "city": lambda draw: draw.choice(names.CITIES),
    "company": lambda draw: draw.choice(names.companies()),
    "opaque": lambda draw: "".join(draw.choices(string.ascii_letters + string.digits, 12)),
}
