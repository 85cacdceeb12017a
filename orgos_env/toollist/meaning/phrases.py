"""What a tool does, as a verb and its objects: from a sentence such as "Add a label to an issue", or from a name."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from orgos_env.core.english import plural
from orgos_env.toollist.meaning.words import (
    PREPOSITIONS,
    as_verb,
    is_of,
    spelled,
    stem,
    stems,
    verb_class,
    words_of,
)

ABOUT = {"detail", "information", "info", "metadata", "content", "data"}
"""Nouns that say nothing of the subject, in "the details of an order"."""

_OPENING = re.compile(
    r"(?i)^\W*(?:deprecated\W+)?(?:(?:use |call )?(?:this|the|a) (?:tool|function|endpoint|method|api) "
    r"(?:will |to |that |can |is used to )?|tool to |used to )?"
    r"(?:(?:allows|lets|enables) (?:you|users?) (?:to )?)?(?:\w+ly )?"
)
_ASIDE = re.compile(r"\s*(?:\([^()]*\)|\[[^\[\]]*\])")
_END = re.compile(
    r"(?i)[,;:!?]|\.(?:\s|$)| [-\u2013\u2014] |\b(?:which|where|when|if|after|using|including|identified|based|so|via|"
    r"by|relative|depending|matching|containing|without|being|optionally|with optional|with pagination|ensure|"
    r"that(?!.* this ))\b"
)
_MINE = re.compile(
    r"(?i)\b(?:(?:the )?(?:current|authenticated|logged[- ]in)(?: \w+)? user['\u2019]s|(?:the )?requester's|your|"
    r"(?<!a )(?:the )?user(?:['\u2019]s|s'))"
)
_ME = re.compile(r"(?i) (for|of) (?:the )?(?:current|authenticated)(?: \w+)? user\b(?!['\u2019])")
_OWNED = re.compile(
    r"(?i)\b(?:an? |the |several )?((?:pull )?\w+)(?:['\u2019]s|(?<=s)['\u2019]) "
    r"([\w -]+?)(?= (?:as|in|to|for|from|on)\b|$)"
)
_LIST_OF = re.compile(r"(?i)\b(?:(?:a|the) )?(?:\w+ )?(?:list|listing|array) of ")
_HOW_MANY = re.compile(r"\b(?:one or more|up to \d+) ")
_DETERMINERS = ("a", "an", "the", "this", "my", "all", "some", "any", "each", "its", "their", "other")
_FILLERS = {
    "specific",
    "existing",
    "given",
    "single",
    "particular",
    "specified",
    "multiple",
    "several",
    "whole",
}
_FILLERS |= {"individual", "detailed", "complete", "certain", "new", "resource", "two"}
_PARTICLES = ("up", "out", "off", "down")
_MOST_WORDS = 16


class Chunk(NamedTuple):
    """A noun phrase, with the words that lead to it: `("to", "an", ("issue",))`."""

    lead: str
    determiner: str
    words: tuple[str, ...]

    @property
    def stems(self) -> list[str]:
        return stems(" ".join(self.words))

    @property
    def is_indefinite(self) -> bool:
        return self.determiner in ("a", "an")

    @property
    def is_plural(self) -> bool:
        return bool(self.words) and stem(self.words[-1]) != self.words[-1].lower()


class VerbPhrase(NamedTuple):
    verb: str
    chunks: tuple[Chunk, ...]

    @property
    def kind(self) -> str:
        return verb_class(self.verb)

    @property
    def subject(self) -> Chunk:
        """What it is about."""
        telling = (chunk for chunk in self.chunks if chunk.words and chunk.stems[-1] not in ABOUT)
        return next(telling, self.chunks[0] if self.chunks else Chunk("", "", ()))

    @property
    def stems(self) -> list[str]:
        return [each for chunk in self.chunks for each in chunk.stems]


def from_sentence(sentence: str, hints: Sequence[str]) -> VerbPhrase | None:
    """`hints` are the words of the tool's name, which choose between alternatives.

    >>> from_sentence("Adds a new label to an issue or a pull request, if it is open.", ["label", "issue"]).chunks
    (Chunk(lead='', determiner='a', words=('label',)), Chunk(lead='to', determiner='an', words=('issue',)))
    """
    text = _OPENING.sub("", _ASIDE.sub("", sentence), 1).replace("and/or", "or").replace("/", " or ")
    tokens = _sentence_case(_HOW_MANY.sub("some ", text).split())
    if not tokens or not (verb := as_verb(tokens[0].rstrip(",."), tuple(hints[:1]))):
        return None
    rest = tokens[1:]
    while len(rest) > 2 and rest[0] in ("or", "and") and as_verb(rest[1]):
        verb = rest[1] if rest[1] in hints and verb not in hints else verb
        rest = rest[2:]
    if rest and (rest[0] in _PARTICLES or (rest[0] == "on" and verb in ("turn", "switch"))):
        verb, rest = f"{verb} {rest[0]}", rest[1:]
    text = _ME.sub(lambda found: " of my profile" * (found[1] == "of"), " " + " ".join(rest))
    text = _MINE.sub("my", text.replace(" at once", ""))
    text = _END.split(text)[0].strip()
    text = text if verb == "create" else _LIST_OF.sub("", text)
    rest = _first_clause(_OWNED.sub(r"the \2 of a \1", text).split())
    rest = rest or ["results"] * (verb_class(verb) == "search")
    if (
        not rest
        or len(rest) > _MOST_WORDS
        or not all(re.fullmatch(r"[^\W_]+(?:[-'][^\W_]+)*", each) for each in rest)
    ):
        return None
    chunks = _chosen(list(_chunks(rest)), hints)
    if verb == "search" and chunks[0][:2] == ("", "the") and not chunks[0].is_plural:
        chunks = _searched(chunks, hints)
    if chunks[0].lead == "for" and verb_class(verb) in ("search", "get"):
        chunks[0] = chunks[0]._replace(lead="")
    return VerbPhrase(verb, tuple(chunks)) if chunks[0].words not in ((), ("something",)) else None


def _searched(chunks: Sequence[Chunk], hints: Sequence[str]) -> list[Chunk]:
    """To "search the catalog" is to look for something in it."""
    place, named = chunks[0], [word for word in hints[-1:] if word not in (*chunks[0].stems, "search")]
    sought = [each for each in chunks[1:] if each.lead == "for"] or [
        Chunk("", "", (plural([*named, "result"][0]),))
    ]
    return [sought[0]._replace(lead=""), place._replace(lead="on" if place.words[-1:] == ("web",) else "in")]


def from_name(name: str, noun: Sequence[str] = (), verb: str | None = None) -> VerbPhrase | None:
    """`noun` and `verb` are for a name that lacks its own.

    >>> from_name("slack_getChannelHistory")
    VerbPhrase(verb='get', chunks=(Chunk(lead='', determiner='', words=('channel', 'history')),))
    """
    words = [*words_of(name)]
    known = [at for at, word in enumerate(words) if as_verb(word) == word]
    sure = [at for at in known if not is_of("ambiguous", words[at])]
    if (at := next(iter(sure or known * (not verb)), None)) is not None:
        verb, words = words[at], words[at + 1 :] or words[:at]
    words = words[: words.index("by")] if "by" in words else words
    if not verb or not (rest := re.sub(r"\bsub ", "sub-", spelled(words or [*noun])).split()):
        return None
    return VerbPhrase(verb, tuple(_chosen(list(_chunks(rest)), ())))


def _sentence_case(tokens: list[str]) -> list[str]:
    long = [token for token in tokens if len(token) > 3 and token[0].isalpha()]
    is_title = sum(token[0].isupper() for token in long) > 0.6 * len(long)
    return [
        token.lower() if (is_title or not at) and token[1:] == token[1:].lower() else token
        for at, token in enumerate(tokens)
    ]


def _first_clause(tokens: list[str]) -> list[str]:
    """Up to a second verb, as in "or overwrite an old one" and "to see the result"."""
    for at, token in enumerate(tokens[1:-1], 1):
        following = [each for each in tokens[at + 1 : at + 4] if not each.endswith("ly")]
        is_verb = following and as_verb(following[0]) and (token == "to" or following[1:2] != [])
        has_object = following[1:2] and following[1] in (*_DETERMINERS, "it", "them")
        if (
            token in ("and", "or", "to")
            and is_verb
            and (has_object or verb_class(following[0]) in ("get", "update"))
        ):
            return tokens[:at]
        if token in ("the", "a") and tokens[at - 1] not in (
            *PREPOSITIONS,
            *_DETERMINERS,
            "and",
            "or",
            "that",
        ):
            return tokens[:at]
    while tokens and (
        tokens[-1] in (*PREPOSITIONS, *_DETERMINERS, "and", "or") or tokens[-1].endswith("ously")
    ):
        tokens = tokens[:-1]
    return tokens


def _chunks(tokens: Sequence[str]) -> Iterator[Chunk]:
    lead: list[str] = []
    determiner, words = "", list[str]()
    for at, token in enumerate(tokens):
        following = tokens[at + 1] if at + 1 < len(tokens) else ""
        is_lead = token in (*PREPOSITIONS, "that") or (token.endswith("ed") and following in PREPOSITIONS)
        is_lead = is_lead or (lead == ["that"] and not determiner and token not in _DETERMINERS)
        is_lead = is_lead or (determiner == "this" and bool(words))
        if is_lead and words:
            yield Chunk(" ".join(lead), determiner, tuple(words))
            lead, determiner, words = [], "", []
        if is_lead:
            lead.append(token)
        elif token.lower() in _DETERMINERS:
            determiner = determiner or token.lower()
        elif (
            (token == "new" and not determiner and not lead and following.endswith("s"))
            or token.lower() not in _FILLERS
            or not following
            or following in PREPOSITIONS
        ):
            words.append(token)
    yield Chunk(" ".join(lead), determiner, tuple(words))


def _chosen(chunks: Sequence[Chunk], hints: Collection[str]) -> list[Chunk]:
    """Of "an issue or pull request comment", the alternative that the hints name, with the noun that both share."""
    chosen: list[Chunk] = []
    for chunk in chunks:
        options = [each.split() for each in " ".join(chunk.words).split(" or ") if each.strip(" or")]
        words = max(options, key=lambda each: _share(each, hints), default=[])
        words = [word for word in words if word != "or"]
        last, met = stem(chunk.words[-1]) if chunk.words else "", [s for each in chosen for s in each.stems]
        is_shared = (
            len(options) > 1 and len(options[-1]) > len(options[0]) and last in hints and last not in met
        )
        if is_shared and {*stems(" ".join(each for option in options for each in option))} & {*hints} == {
            last
        }:
            words = [chunk.words[-1]]
        elif is_shared and last not in stems(" ".join(words)):
            words = [*words, chunk.words[-1]]
        if words[1:] and words[-1] in ("resource", "resources", "object", "objects"):
            words = words[:-1]
        chosen.append(chunk._replace(words=tuple(words)))
    return chosen


def _share(words: Sequence[str], hints: Collection[str]) -> float:
    own = stems(" ".join(word for word in words if word.islower()) or " ".join(words))
    return sum(each in hints for each in own) / max(len(own), 1)
