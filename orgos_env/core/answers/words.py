"""A text as words, without what does not change its meaning."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from orgos_env.core.answers.values import Mention

Phrase = tuple[str, ...]

_FILLERS = """
a about actually again all also altogether am an and answer any anyway are as at be because been both but by can
certainly confirmed could currently definitely did do does done else exactly finally first for found from got had has
have he her here his however i if in indeed is it its just last lastly let me my namely next no not now of off ok okay
on only or our out overall please really respectively result right second she since so sorry still sure thank
thanks that the their them then there these they third this those though to today too total us was we well were what
when which who will with would yes you your
apparently appears best dear hello hi nope reads regards remains sadly says seems shows stays unfortunately
"""
FILLERS = frozenset(_FILLERS.split())
"""Words that make a sentence of a value, and are seldom a value themselves."""

_ABOUT_NOTHING = FILLERS - {"confirmed", "stays", "first", "second", "third", "last", "next", "today"}
_SIGNS = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("*`\u200b\u200c\u200d\ufeff\r", "")
    | {"\u2044": "/", "\u3001": ",", "\u3002": ".", "\t": " ", "\u2192": ",", "\u0131": "i", "\u0130": "I"}
)
_MARKUP = re.compile(
    r"""^\ ?(?:[-+•>]|\#+)\ (?=\S)  # A bullet, a quotation or a heading.
    | (?<![^\W_])_+ | _+(?![^\W_])  # Emphasis.
    | (?<=\d)[\u00a0\u2009\u202f](?=\d{3}\b)  # A space between thousands.""",
    re.MULTILINE | re.VERBOSE,
)
_MATHS = re.compile(r"\$(-?[\d.,]+)\$(?!\d)")
_NUMBERED = re.compile(r"^ ?\d{1,3}[.)] (?=\S)", re.MULTILINE)
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Scripts that put no space between words.
_LETTERS = rf"[^\W_{_UNSPACED}]+"
_WORD = re.compile(
    rf"""(?P<article>(?:(?i:the|an)|a|(?<!\w\ )A(?!\ [B-Z](?![\w-])))(?=\ (?!(?:is|was|has|and|or)\b)["']?\w))
    | (?:(?<![\w-])-(?=\d))? {_LETTERS} (?:[.@]{_LETTERS}|,\d{{3}}(?!\d))* (?:[+\#]+(?!\w)|(?<=\b[A-Z])-(?!\w))?
    | [^\s_!-\#'-*,-/:;?\[-\]{{-}}—…«»„¿¡]""",
    re.VERBOSE,
)
_SYNONYMS = {"true": "yes", "false": "no", "&": "and"}
_JOINED = re.compile(r"[^\W_][-_][^\W_]")
_LOOSE_MARK = re.compile(r"(?<!\d)[ .]|[ .](?!\d)")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ies|ied|es|al|s|e|y)$")


def tidy(text: str) -> str:
    """A text in plain characters, without Markdown's emphasis and bullets."""
    plain = _MATHS.sub(r"\1", _MARKUP.sub("", re.sub("[ \t]+", " ", text.replace("->", ","))))
    plain = re.sub(" +", " ", unicodedata.normalize("NFKC", plain).translate(_SIGNS))
    plain = re.sub(r"(?i)\b(an?|the)_", r"\1 ", plain)
    unnumbered, lines = _NUMBERED.subn("", plain)
    return (unnumbered if lines > 1 else plain).strip()


def _words(text: str) -> list[re.Match[str]]:
    return [word for word in _WORD.finditer(text) if not word["article"]]


def _folded(words: Iterable[re.Match[str]]) -> Phrase:
    folded = (word[0].casefold().replace(",", "") for word in words)
    return tuple(_SYNONYMS.get(word, word) for word in folded)


@lru_cache(maxsize=8192)
def phrase(text: str) -> Phrase:
    """A value's words. The A of "A positive" is one of them."""
    spaced = tidy(text).replace("_", " ")
    return _folded(_WORD.finditer(spaced) if re.fullmatch(r"A \w+", spaced) else _words(spaced))


def same_words(one: str, other: str) -> bool:
    """Whether two texts differ in nothing but articles, case, punctuation and spacing.

    >>> same_words("Check-up of the boiler", "checkup of boiler."), same_words("Take 1.5", "Take 15")
    (True, False)
    """
    return any(_run_on(a) == _run_on(b) for a, b in ((one, other), (one.lower(), other.lower())))


@lru_cache(maxsize=8192)
def gist(text: str) -> str:
    """A key that texts with the same words share."""
    return _run_on(text.lower())


def _run_on(text: str) -> str:
    return _LOOSE_MARK.sub("", " ".join(_folded(_words(tidy(text))))) or text.strip()


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """What the forms of a word share.

    >>> {stem(word) for word in ("ship", "Ships", "shipped", "shipping")}
    {'ship'}
    """
    return word if word.isdigit() else re.sub(r"(.)\1$", r"\1", _ENDING.sub("", word.casefold()))[:6]


def stems(text: str) -> set[str]:
    return set(map(stem, re.findall(r"[^\W_]+", tidy(text).replace(",", ""))))


def topics(text: str) -> set[str]:
    """The stems of the words that say what a tidy text is about."""
    words = re.findall(r"[^\W_]+", re.sub(r"n't\b|'\w\w?\b", "", text.casefold()))
    return {stem(word) for word in words if word not in _ABOUT_NOTHING}


def _shape(words: Phrase) -> str:
    return re.sub(r"\d+", "0", " ".join(words))


class Phrases:
    """Finds known phrases in a text, the longest first, and the ids that look like those in `alike`."""

    def __init__(self, known: Iterable[Phrase], alike: Iterable[Phrase] = ()) -> None:
        self._known = set(known) - {()}
        self._shapes = {shape for words in alike if "0" in (shape := _shape(words))}
        self._lengths = sorted({len(words) for words in self._known}, reverse=True)
        self._openings = {_shape(words[:1]) for words in self._known}

    def find(self, text: str) -> Iterator[Mention]:
        found = [word for word in _WORD.finditer(text) if not word["article"] or self._opens_phrase(word)]
        words, at = _folded(found), 0
        while at < len(words):
            length = self._length_at(words, at)
            if length:
                start, end = found[at].start(), found[at + length - 1].end()
                if not (_JOINED.match(text, max(start - 2, 0), start + 1) or _JOINED.match(text, end - 1)):
                    meaning = words[at : at + length]
                    yield Mention(start, end, meaning, weak=FILLERS.issuperset(meaning))
            at += length or 1

    def _opens_phrase(self, article: re.Match[str]) -> bool:
        following = _WORD.match(article.string, article.end() + 1)
        return following is not None and _folded([article, following]) in self._known

    def _length_at(self, words: Phrase, at: int) -> int:
        if _shape(words[at : at + 1]) in self._openings:
            for length in self._lengths:
                run = words[at : at + length]
                if run in self._known or (self._shapes and _shape(run) in self._shapes):
                    return len(run)
        return 0
