"""The English that only domains need: names in words, possessives, and what the name of a field suggests."""

import re
from functools import lru_cache

_FIRM = re.compile(r" (Partners|Holdings|Works|Associates|Industries|Services|Ventures)$")
_FACT = re.compile(
    r"\b(reason|cause|weight|height|length|area|age|year|reading|result|score|rating|mileage|temperature|species|count)\b"
)
_SET_UNITS = ("%", "percent", "minutes", "hours", "days", "weeks", "months", "points", "GB", "GiB")


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """A name from a file, as words."""
    return re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).replace("_", " ").strip()


def sounds_standard(name: str, unit: str | None) -> bool:
    """A handbook can set a price or a priority, but not what something weighs."""
    return not _FACT.search(name) and unit in (None, *_SET_UNITS)


def owning(owner: str) -> str:
    is_many = re.search(r"(?<![sui])s$", owner) and (owner.islower() or _FIRM.search(owner))
    return f"{owner}'" if is_many else f"{owner}'s"


def stems(text: str) -> set[str]:
    """The starts of a text's longer words, without its {placeholders}, for telling what two texts share.

    >>> sorted(stems("Cancelling the stay of {guest}"))
    ['canc', 'stay']
    """
    return {word[:4] for word in re.findall(r"[a-z]{4,}", re.sub(r"\{\w+\}", "", text).lower())}
