"""Names and descriptions as words."""

import re
import tomllib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from orgos_env.core.english import singular

WORDS: dict[str, Any] = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
ACRONYMS = {"id", "url", "uri", "sha", "uuid", "sku", "api", "ui", "html", "pdf", "sql", "ip", "cve", "ghsa"}
ACRONYMS |= {"sms", "tls", "dns"}
PREPOSITIONS = {"of", "in", "to", "from", "for", "on", "about", "at", "as", "with", "across", "into", "by"}
PREPOSITIONS |= {"within", "between", "after", "before", "under", "onto", "inside", "over"}

_CLASSES = {verb: name for name, group in WORDS["verbs"].items() for verb in group["known"].split()}
_READING = {"get", "list", "search", *WORDS["other"]["reading"].split()}
_VERBS = {*_CLASSES, *_READING, *WORDS["other"]["writing"].split()}
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_MARKUP = re.compile(r"\]\([^()\s]*\)|</?\w+ ?/?>|\*\*|\[(?=[^\[\]]*\]\()")
_SENTENCE_END = re.compile(
    r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+(?![a-z])|\n\s*\n|\n(?=\s*(?:[-*]|\d+\.) )|\s*\n(?=[A-Z])"
)
_LONGEST_TEXT = 4000


@lru_cache(maxsize=8192)
def words_of(name: str) -> tuple[str, ...]:
    """
    >>> words_of("commentNodeID"), words_of("pullNumber"), words_of("list_pull_requests")
    (('comment', 'node', 'id'), ('pull', 'request', 'number'), ('list', 'pull', 'requests'))
    """
    parts = [part.lower() for part in _PART.findall(name)]
    full = " ".join(WORDS["abbreviations"].get(part, part) for part in parts)
    return tuple(full.replace("request request", "request").split())


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    word = word.lower()
    if word.removesuffix("s") in ACRONYMS:
        return word.removesuffix("s")
    return singular(word) if word.endswith(("s", "ren")) and word not in ("as", "is", "its", "this") else word


def stems(text: str) -> list[str]:
    return [stem(word) for word in words_of(text)]


def spelled(words: Sequence[str]) -> str:
    """With acronyms in capitals."""
    return " ".join(
        word.upper()
        if word in ACRONYMS
        else word[:-1].upper() + "s"
        if word[:-1] in ACRONYMS and word[-1] == "s"
        else word
        for word in words
    )


def sentences(description: object) -> list[str]:
    """Without Markdown's links and emphasis. An item of a list counts as a sentence."""
    text = _MARKUP.sub("", description[:_LONGEST_TEXT]) if isinstance(description, str) else ""
    return [" ".join(each.split()) for each in _SENTENCE_END.split(text) if each.strip()]


def as_verb(word: str, others: tuple[str, ...] = ()) -> str | None:
    """The verb that a word is a form of, if it is a known one or one of the others.

    >>> as_verb("Retrieves"), as_verb("queries"), as_verb("weather")
    ('retrieve', 'query', None)
    """
    word = word.lower()
    bases = (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    return next((base for base in bases if base in _VERBS or base in others), None)


def verb_class(verb: str) -> str:
    """The same for verbs that mean the same."""
    first = verb.partition(" ")[0]
    return str(_CLASSES.get(first, first)) if verb != "set up" else "create"


def is_of(kind: str, noun: str) -> bool:
    """Whether a noun is in one of the lists in `words.toml`."""
    return noun in WORDS["nouns"][kind].split()


def only_reads(verb: str) -> bool:
    return verb_class(verb) in _READING
