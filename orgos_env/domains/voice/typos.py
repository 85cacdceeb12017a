"""The mistakes of someone who types in a hurry. They never fall on a value."""

import re
from collections.abc import Iterable

from orgos_env.core import Draw

_SLIPS = {
    "the": "teh",
    "and": "adn",
    "that": "taht",
    "with": "wiht",
    "what": "waht",
    "their": "thier",
    "them": "tehm",
    "just": "jsut",
    "have": "ahve",
    "about": "abuot",
    "could": "coud",
    "please": "pls",
    "you": "u",
    "thanks": "thx",
}
_SLIP_SHARE, _SWAP_SHARE, _APOSTROPHE_SHARE = 0.12, 0.12, 0.6
_LONG = 7  # From so many letters up, a word with two of them swapped is no other word.
_CONTRACTIONS = ("I'm", "I've", "can't", "don't", "won't", "isn't", "hasn't", "didn't", "there's", "what's")
_SMALL_WORDS = (
    "can",
    "could",
    "please",
    "what",
    "how",
    "when",
    "which",
    "hi",
    "hey",
    "also",
    "the",
    "i",
    "we",
)


def mistyped(text: str, values: Iterable[str], draw: Draw) -> str:
    """`values` are the words that must stay as they are, as must all that is in quotes."""

    def slip(found: re.Match[str]) -> str:
        word, small = found[0], found[0].lower()
        if not found["word"]:
            return word
        if small in _SLIPS and draw.chance(_SLIP_SHARE):
            return _SLIPS[small]
        if small in map(str.lower, _CONTRACTIONS) and draw.chance(_APOSTROPHE_SHARE):
            return small.replace("'", "")
        if len(word) >= _LONG and word.isalpha() and word.islower() and draw.chance(_SWAP_SHARE):
            at = draw.integer(2, len(word) - 3)
            return word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        return small if small in _SMALL_WORDS else word

    kept = [
        rf"(?<!\w)(?i:{re.escape(each)})(?!\w)"
        for each in sorted(filter(None, values), key=len, reverse=True)
    ]
    pattern = "|".join(['"[^"]*"', *kept, r"(?P<word>[\w'-]+)"])
    return re.sub(pattern, slip, text).removesuffix(".")
