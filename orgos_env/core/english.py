"""The forms of an English word."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from pluralizer import Pluralizer

_VOWEL_SOUND = re.compile(
    r"(?i:[aei]|o(?!ne\b)|u(?!ni[^nm]|s[aeiu]|[rt][aeio])|hour|hon[eo]|x-)(?<![A-Z](?=[A-Z]))"
    r"|[AEFHILMNORSX](?![a-z])|8|1[18](?!\d)"
)
# The library gets these wrong, or prefers their Latin.
_IRREGULAR = """
abdomen abdomens, bias biases, chassis chassis, data data, gps gps, index indexes, iris irises, lens lenses,
oasis oases, regimen regimens, schema schemas, sms sms, species species, specimen specimens, taxi taxis,
thermos thermoses, virus viruses
"""
_PARTICIPLES = """
begin begun, bring brought, build built, buy bought, cut cut, do done, draw drawn, feed fed, find found,
forecast forecast, forgive forgiven, freeze frozen, get got, give given, grow grown, have had, hold held,
keep kept, lay laid, lend lent, let let, light lit, make made, pay paid, put put, rebid rebid, rebuild rebuilt,
recast recast, redo redone, relight relit, rerun rerun, reset reset, rewrite rewritten, ring rung, run run,
say said, sell sold, send sent, set set, show shown, shut shut, split split, spread spread, stand stood,
strike struck, take taken, tell told, throw thrown, unfreeze unfrozen, wind wound, withdraw withdrawn,
withhold withheld, write written
"""
_IRREGULAR_VERBS = dict(pair.split() for pair in _PARTICIPLES.split(","))
_DOUBLING = re.compile(r"(?:(?:\b|\bre|\bde)[^aeiou]*[aeiou][bdgmnprt]|[^aeiou][aeou]l|mit|fer|gram)$")


def article(words: str) -> str:
    """
    >>> [article(word) for word in ("hour", "urgent", "unit", "MRI", "PDF", "18 kg", "order", "euro")]
    ['an', 'an', 'a', 'an', 'a', 'an', 'an', 'a']
    """
    return "an" if _VOWEL_SOUND.match(words) and not words.lower().startswith("eu") else "a"


def one(words: str) -> str:
    return f"{article(words)} {words}"


@cache
def _pluralizer() -> Pluralizer:
    rules = Pluralizer()  # type: ignore[no-untyped-call]
    for pair in _IRREGULAR.split(","):
        rules.add_irregular_rule(*pair.split())
    return rules


def plural(noun: str) -> str:
    """
    >>> [plural(noun) for noun in ("child", "orders", "bill of lading", "SKU", "lens")]
    ['children', 'orders', 'bills of lading', 'SKUs', 'lenses']
    """
    before, head, after = _around_head(noun)
    many = f"{head.removesuffix('s')}s" if _is_acronym(head) else _pluralizer().plural(head)
    return before + many + after


def singular(noun: str) -> str:
    """
    >>> [singular(noun) for noun in ("children", "order", "bills of lading", "SKUs", "status")]
    ['child', 'order', 'bill of lading', 'SKU', 'status']
    """
    before, head, after = _around_head(noun)
    single = head.removesuffix("s") if _is_acronym(head) else _pluralizer().singular(head) or head
    return before + single + after


def _around_head(noun: str) -> tuple[str, str, str]:
    """The word that takes a plural's ending, and what stands on either side of it."""
    first, of, rest = noun.partition(" of ")
    before, space, head = first.rpartition(" ")
    return before + space, head, of + rest


def _is_acronym(word: str) -> bool:
    return word.isascii() and word.removesuffix("s").isupper() and not word.endswith("S")


@lru_cache(maxsize=1024)
def is_plural(words: str) -> bool:
    head = re.split(r" (?:of|in|on|per|to|at|for|since|with) ", words)[0]
    if re.search(r"\b(species|series|news|gas|lens|alias|bias|canvas|physics|mathematics|diabetes)$", head):
        return False
    return bool(re.search(r"(?<![sui])s$|people$|children$|staff$|feet$", head))


def participle(order: str) -> str:
    """An order, as it stands after "I have".

    >>> [participle(each) for each in ("cancel it", "log a call", "put it back", "verify it", "open it", "re-sort it")]
    ['cancelled it', 'logged a call', 'put it back', 'verified it', 'opened it', 're-sorted it']
    """
    verb, space, rest = order.partition(" ")
    stem = (
        verb + verb[-1] if _DOUBLING.search(verb) else re.sub(r"(?<![aeiou])y$", "i", verb).removesuffix("e")
    )
    return _IRREGULAR_VERBS.get(verb, f"{stem}ed") + space + rest


def listed(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def small(text: str) -> str:
    """The start of a sentence, fit for the middle of one."""
    keeps = text[1:2].isupper() or text[:2] in ("I ", "I'")
    return text if keeps else text[:1].lower() + text[1:]
