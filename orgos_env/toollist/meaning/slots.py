"""A tool's parameters, each with what its schema and its description say about it."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from orgos_env.core.english import singular
from orgos_env.core.schemas.forms import Schema, forms, item_of, members
from orgos_env.toollist.meaning.roles import DATES, FLAG, UNKNOWN, SlotRole, role_named, role_of
from orgos_env.toollist.meaning.words import (
    PREPOSITIONS,
    WORDS,
    as_verb,
    is_of,
    sentences,
    spelled,
    stem,
    stems,
    words_of,
)

NO_DEFAULT: Any = object()

_ID_WORDS = ("id", "number", "uuid", "guid", "key", "sid", "identifier", "node", "uri", "slug", "timestamp")
_VAGUE = ("", "resource", "object", "entity", "target", "item", "value", "type", "event", "filter", "name")
_FILLERS = r"(?:(?:the|a|an|optional|new|updated|existing|numeric|unique|specific|given|node|database)\s+)*"
_ID_OF = re.compile(rf"(?i)\b(?:id|number|identifier|timestamp) (?:of|for) {_FILLERS}([A-Za-z][\w' -]*)")
_OWN_ID = re.compile(rf"(?i)^(?:\W*provide )?{_FILLERS}([\w -]+?)(?:'s)? (?:id|number|identifier)\b")
_HEAD = re.compile(rf"(?i)^{_FILLERS}([A-Za-z -]+)(?:$|[.,;(:])")
_FILTER_BY = re.compile(r"(?i)^filters? (?:\w+ )*?by ([a-z ]+?)(?: or |$|[.,;(])")
_NOUN_END = re.compile(rf"(?i) (?:{'|'.join(PREPOSITIONS)}|that|which|this|is|\w{{3,}}ing)\b.*")
_LEAD = re.compile(
    rf"(?i)^[^.(]* to \w+[^.(]*? ({'|'.join(sorted(PREPOSITIONS - {'of', 'with'}))})(?:$|[.(,]| \()"
)
_EXAMPLES = re.compile(
    r"(?i)(?:\be\.g\b\.?|such as|for example|examples?:|valid values(?: are)?:?|one of:?|"
    r"either(?= ['\"`])|format:?(?= ['\"`G]))(.*)"
)
_QUOTED = re.compile(r"""`"([^"`]+)"`|'([^']+)'|"([^"]+)"|`([^`]+)`""")
_PLACEHOLDER = re.compile(r"[{}<>()=?\n]|\.\.\.|YYYY|^string$|^([a-z]+)1\W+\1[2]")
_DEFAULT = re.compile(
    r"""(?i)\bdefaults?(?: value)?(?: is| to|:)? ?['"`]?([\w./-]*\w)['"`]?(?:[.,;)]| \(| when|$)"""
)
_FROM, _TO = ("from", "source", "origin"), ("to", "destination")
_LONGEST_EXAMPLE, _MOST_NOUN_WORDS = 80, 3


@dataclass(frozen=True, eq=False)
class ArgumentSlot:
    """A parameter, or a member of one.

    Attributes:
        form: The schema of its value, or of each item if it is a list.
        listing: The schema of the list, if it is one.
        text: Its description, in sentences.
        members: Those of the object that it holds.
        samples: Its values from the side file.
        topic: The words of its tool's name.
    """

    path: tuple[str, ...]
    form: Schema
    listing: Schema | None
    required: bool
    text: Sequence[str]
    role: SlotRole
    members: Sequence["ArgumentSlot"] = ()
    samples: Sequence[Any] = ()
    topic: Sequence[str] = ()

    @property
    def name(self) -> str:
        return self.path[-1]

    @cached_property
    def words(self) -> tuple[str, ...]:
        return words_of(self.name) or ("value",)

    @cached_property
    def description(self) -> str:
        return " ".join(self.text)

    @cached_property
    def default(self) -> Any:
        """That of the schema, or else one that the description spells out."""
        if "default" in (whole := self.listing or self.form):
            return whole["default"]
        found, kind = _DEFAULT.search(self.description), self.form.get("type")
        if found and not self.listing and found[1] in self.form.get("enum", ()):
            return found[1]
        with suppress(ValueError):
            if found and kind in ("integer", "number", "boolean"):
                return json.loads(found[1].lower())
        return NO_DEFAULT

    @cached_property
    def settled(self) -> Any:
        """The value that goes without saying, if it is required and there is nothing to choose."""
        values = self.form.get("enum", ())
        if self.required and len(values) == 1 and not self.listing:
            return values[0]
        is_version = self.required and "version" in self.words
        return self.form.get("default", NO_DEFAULT) if is_version else NO_DEFAULT

    @cached_property
    def examples(self) -> list[Any]:
        """Of a single value."""
        given = [
            each
            for schema in (self.form, self.listing or {})
            for key in ("examples", "example")
            for each in (schema[key] if isinstance(schema.get(key), list) else [schema.get(key)])
        ]
        if self.form.get("type", "string") == "string":
            given += [each for sentence in self.text for each in _examples_in(sentence)]
        flat = [item for each in given for item in (each if isinstance(each, list) else [each])]
        if "comma-separated" in self.description.lower():
            flat = [item.strip() for each in flat for item in str(each or "").split(",")]
        usable = (each for each in flat if isinstance(each, str | int | float) and each != "")
        return [each for each in usable if not _PLACEHOLDER.search(str(each))]

    @cached_property
    def unit(self) -> str:
        """That which ends its name, as in `timeout_seconds`."""
        is_number = self.form.get("type") in ("integer", "number") and not self.listing
        is_measure = (
            self.words[1:] and self.words[-2] not in ("of", "number") and is_of("units", self.words[-1])
        )
        return self.words[-1] if is_number and is_measure else ""

    @cached_property
    def noun(self) -> str:
        """What a person would call it. For an id, that is the thing which it names, if anything says."""
        if self.role.key == "id":
            return self._thing()
        if self.role.key == "thing":
            own = [word for word in self.words if word not in ("name", *_FROM, *_TO)]
            return spelled(own or self.role.nouns or self.words)
        if self.unit:
            return spelled([word for word in self.words[:-1] if word != "in"] or self.words)
        if self.role.nouns:
            return next(
                (noun for noun in self.role.nouns if noun in map(stem, self.words)), self.role.nouns[0]
            )
        own = [word for word in self.words if word not in ("custom", "is")] or [*self.words]
        described = _head(_HEAD, self.text)
        is_fuller = described and stem(described.split()[-1]) == stem(own[-1]) and len(own) == 1
        if is_fuller and described.split()[0].lower() in self.topic:
            return spelled(own)
        if is_fuller or (described and own[0] in stems(described) and "branch" in described):
            return described
        if self.path[1:] and spelled(own) == "value":
            return spelled([*words_of(self.path[-2]), *own])
        if described and spelled(own) in _VAGUE:
            return described
        if (filtered := _head(_FILTER_BY, self.text)) and not {*map(stem, own)} & {*stems(filtered)}:
            return filtered
        return spelled(own)

    def _thing(self) -> str:
        own = [stem(word) for word in self.words if stem(word) not in _ID_WORDS and word not in PREPOSITIONS]
        own += ["key"] * (self.words[-2:] == ("key", "id"))
        described = _head(_OWN_ID, self.text) if self.description.startswith("- ") else ""
        described = described or _head(_ID_OF, self.text) or _head(_OWN_ID, self.text)
        known = (*own, *self.topic)  # Any other word with a capital is a brand.
        described = " ".join(word for word in described.split() if word.islower() or word.lower() in known)
        described = re.sub(r"^.* or ", "", singular(described) if described else "").lower()
        if described and (" ".join(own) in _VAGUE[:4] or (own and stems(described)[-len(own) :] == own)):
            return "" if described in _VAGUE[:4] else described
        return "" if " ".join(own) in _VAGUE[:4] else spelled(own)

    @cached_property
    def lead(self) -> str:
        """The preposition that its name or its description suggests, as "Branch to merge into" does."""
        if self.words[0] in ("from", "to", "after", "before") and self.role.key not in DATES:
            return self.words[0]
        if self.words[0] in ("source", "origin", "destination"):
            return "from" if self.words[0] in _FROM else "to"
        if self.words[0] == "target" and self.role.key in ("language", "currency"):
            return "into"
        found = _LEAD.search(self.text[0]) if self.text and "filter" not in self.text[0].lower() else None
        return found[1].lower() if found else ""

    @property
    def nouns(self) -> Sequence[str]:
        """The words for the thing that it names, any of which a tool's description may use."""
        return self.role.nouns or stems(self.noun)[-1:]

    @property
    def is_position(self) -> bool:
        """Whether it names what something goes before or after."""
        return self.lead in ("before", "after")


def slots_of(
    form: Schema, topic: Sequence[str], samples: Mapping[str, Any], path: tuple[str, ...] = ()
) -> list[ArgumentSlot]:
    """The members of an object. `topic` has the words of the tool's name."""
    slots = []
    for name, schema in members(form).items():
        whole = _plainest(schema)
        listing = whole if whole.get("type") == "array" else None
        own = _plainest(item_of(whole)) if listing else whole
        text, place = sentences(whole.get("description") or own.get("description")), (*path, name)
        given = samples.get(".".join(place)) or samples.get(name, ())
        role, inner = _role(place, " ".join(text), own, topic), slots_of(own, topic, samples, place)
        role = UNKNOWN if role is FLAG and listing else role
        slots.append(
            ArgumentSlot(
                place, own, listing, name in form.get("required", ()), text, role, inner, given, topic
            )
        )
    return slots


def _role(path: Sequence[str], description: str, form: Schema, topic: Sequence[str]) -> SlotRole:
    words = words_of(path[-1]) or ("value",)
    role = role_of([" ".join(words), " ".join((*words[:-1], stem(words[-1])))], description, form)
    is_end = " ".join(words) in (*_FROM, *_TO) and (role is UNKNOWN or not description)
    ends = (kind for kind, topics in WORDS["ends"].items() if not {*topics.split()}.isdisjoint(topic))
    if is_end and (kind := next(ends, "")):
        return role_of([kind], "", form)
    if role.key == "date" and path[1:] and path[-2] in ("start", "end"):
        return role_of([f"{path[-2]} time"], "", form)
    if role is UNKNOWN and stem(words[-1]) in topic[1:] and _is_free_text(form):
        return role_named("thing")
    if role.key == "file" and "file" not in stems(description) and "name" not in words:
        is_folder = not {"directory", "folder", "search"}.isdisjoint(topic)
        return role_named("directory") if is_folder else role
    if role is UNKNOWN and re.search(r"ISO ?8601|YYYY-MM-DD", description) and form.get("type") == "string":
        return role_named("date") if words == ("date",) else replace(role_named("date"), inline=())
    return role


def _is_free_text(form: Schema) -> bool:
    return form.get("type") == "string" and not form.keys() & {"format", "pattern"}


def _plainest(schema: Any) -> Schema:
    """A single value rather than an object, if it may be either."""
    solid = [form for form in forms(schema) if form.get("type") != "null"]
    return min(solid, key=lambda form: form.get("type") == "object", default={})


def _head(pattern: re.Pattern[str], text: Sequence[str]) -> str:
    """The short noun phrase that the pattern finds in a description's first sentence."""
    first = text[0] if text else ""
    found = pattern.search(_NOUN_END.sub(".", first) if pattern is _HEAD else first)
    words = _NOUN_END.sub("", found[1]).split() if found else []
    if not 0 < len(words) <= _MOST_NOUN_WORDS + ("or" in words) or as_verb(words[0]) in ("get", "use", "set"):
        return ""
    if words[0].lower() in ("filter", "filters", "if", "whether", "only", "how", "when") or "'" in words[-1]:
        return ""
    is_sentence_case = words[0].istitle() and (first.startswith(words[0]) or pattern is _HEAD)
    return " ".join(word.lower() if is_sentence_case and word.istitle() else word for word in words)


def _examples_in(sentence: str) -> Iterator[str]:
    if found := _EXAMPLES.search(sentence):
        quoted = ["".join(groups) for groups in _QUOTED.findall(found[1])]
        bare = re.match(r"[,:]? ([\w./:@-]+(?:, [\w./:@-]+)*)\)", found[1])
        listed = quoted or (bare[1].split(", ") if bare else [])
        yield from (each for each in listed if len(each) <= _LONGEST_EXAMPLE)
