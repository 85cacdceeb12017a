"""The little English that requests need."""

import re
from collections.abc import Sequence
from functools import lru_cache

_VOWEL_SOUND = re.compile(
    r"(?i:[aei]|o(?!ne\b)|u(?!ni[^nm]|s[aeiu]|[rt][aeio])|hour|hon[eo]|x-)(?<![A-Z](?=[A-Z]))"
    r"|[AEFHILMNORSX](?![a-z])|8|1[18](?!\d)"
)
_FIRM = re.compile(r" (Partners|Holdings|Works|Associates|Industries|Services|Ventures)$")


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """A name from a file, as words."""
    return re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).replace("_", " ").strip()


def article(words: str) -> str:
    """
    >>> [article(word) for word in ("hour", "urgent", "unit", "MRI", "PDF", "18 kg", "order", "euro")]
    ['an', 'an', 'a', 'an', 'a', 'an', 'an', 'a']
    """
    return "an" if _VOWEL_SOUND.match(words) and not words.lower().startswith("eu") else "a"


def one(words: str) -> str:
    return f"{article(words)} {words}"


def plural(noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    if head.endswith("person"):
        head = head.removesuffix("person") + "people"
    elif re.search(r"[^aeiou]y$", head):
        head = head[:-1] + "ies"
    elif head.endswith("sis"):
        head = head[:-2] + "es"
    else:
        head += "es" if re.search(r"(s|x|z|ch|sh|hero|tato|mato|cargo|veto)$", head) else "s"
    return head + of + rest


@lru_cache(maxsize=1024)
def is_plural(words: str) -> bool:
    head = re.split(r" (?:of|in|on|per|to|at|for|since|with) ", words)[0]
    return bool(re.search(r"(?<![sui])s$|people$|children$|staff$|feet$", head))


def listed(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def small(text: str) -> str:
    """The start of a sentence, fit for the middle of one."""
    keeps = text[1:2].isupper() or text[:2] in ("I ", "I'")
    return text if keeps else text[:1].lower() + text[1:]


def owning(owner: str) -> str:
    return (
        f"{owner}'"
        if re.search(r"(?<![sui])s$", owner) and (owner.islower() or _FIRM.search(owner))
        else f"{owner}'s"
    )
