"""Which of the things that the requester left out a question is about."""

import re
from collections.abc import Collection, Mapping, Sequence

from orgos_env.domains.grammar.program import Secret
from orgos_env.domains.model.english import plain

_EMPTY_WORDS = ("a", "an", "the", "of", "to", "in", "id", "cents")


def asked_for(field: str, names: Mapping[Secret, Sequence[str]], told: Collection[object]) -> Secret | None:
    """The one whose key this is, or else the one that it names best. A tie goes to one that was not told yet."""
    if exact := [secret for secret in names if _letters(secret.key) == _letters(field)]:
        return exact[0]
    fits = {secret: _fit(field, [secret.key, *others]) for secret, others in names.items()}
    return max(filter(fits.get, fits), key=lambda secret: (fits[secret], secret not in told), default=None)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _fit(field: str, names: Sequence[str]) -> float:
    """A name fits with words added or dropped, as "end date" does "date", but not exchanged, as in "start date"."""
    asked = _words(field)
    shares = [
        len(asked & name) / len(asked | name)
        for name in map(_words, names)
        if asked and name and (asked <= name or name <= asked)
    ]
    return max(shares, default=0)


def _words(name: str) -> set[str]:
    words = re.findall(r"[^\W_]+", plain(name).casefold())
    return {word.removesuffix("s") for word in words if word not in _EMPTY_WORDS} or set(words)
