"""Which of the things that the requester left out a question is about."""

import re
from collections.abc import Collection, Sequence

from orgos_env.domains.grammar.program import Secret
from orgos_env.domains.model.english import plain

_EMPTY_WORDS = ("a", "an", "the", "of", "to", "in", "id", "cents")


def asked_for(field: str, secrets: Sequence[Secret], told: Collection[object]) -> Secret | None:
    """The one whose key this is, or else the one that it names best. A tie goes to one that was not told yet."""
    if exact := [secret for secret in secrets if _letters(secret.key) == _letters(field)]:
        return exact[0]
    fitting = [secret for secret in secrets if _fit(field, secret)]
    return max(fitting, key=lambda secret: (_fit(field, secret), secret not in told), default=None)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _fit(field: str, secret: Secret) -> float:
    """A name fits with words added or dropped, as "end date" does "date", but not exchanged, as in "start date"."""
    asked, names = _words(field), map(_words, (secret.key, *secret.names))
    shares = [
        len(asked & name) / len(asked | name)
        for name in names
        if asked and name and (asked <= name or name <= asked)
    ]
    return max(shares, default=0)


def _words(name: str) -> set[str]:
    words = re.findall(r"[^\W_]+", plain(name).casefold())
    return {word.removesuffix("s") for word in words if word not in _EMPTY_WORDS} or set(words)
