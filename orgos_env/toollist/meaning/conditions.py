"""Which optional parameters make sense in a call, and with which others. Only descriptions say so."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from orgos_env.toollist.meaning.phrases import VerbPhrase
from orgos_env.toollist.meaning.roles import FLAG, OBJECT, SCOPES, UNKNOWN
from orgos_env.toollist.meaning.slots import ArgumentSlot
from orgos_env.toollist.meaning.words import is_of, stem, stems

_CONDITIONAL = re.compile(
    r"(?i)\b(?:only (?:used|valid|use|for|when|if|applies|applicable|set)|used only|ignored|mutually exclusive|"
    r"cannot be|instead of|deprecated|required (?:when|if|for)|(?:use|used|provide) (?:this )?(?:when|with|for)|"
    r"multi-line|omit it|reserved|internal|automatically)\b"
)
_ALTERNATIVE = re.compile(r"(?i)\brequired unless\b|\beither \w+ or \w+ (?:should|must)|\bprovide either\b")
_WITH = re.compile(r"(?i)also needs|provided with|together with|along with|must also")
_WANTED_BY = re.compile(r"(?i)required (?:when|if) (\w+) is (?:provided|given|set)")
_WANTED_FOR = re.compile(r"(?i)required (?:when|for) (\w+)ing (?:an? |the )?(\w+)")
_TWO_IN_ONE = re.compile(r"(?i)filter by [\w/ ]+ and \w+\.?$")
_ONLY_FOR = re.compile(r"(?i)\bonly (?:for|(?:used |valid |applies )?(?:when|if)) ([^.;)]*)")
_REQUIRED_WHEN = re.compile(r"(?i)(?<!not )\brequired (?:when|if) (.*)")
_EQUALS = re.compile(r"(\w+)`? (?:is(?: set to)?|==?) ['\"`]([^'\"`]+)")
_NEGATED = re.compile(r"(?i)\b(?:except|do not|don't|for other)\b")


class Conditions(NamedTuple):
    """
    Attributes:
        always: The parameters that every request gives.
        one_of: It gives exactly one of these, if there are any.
        optional: Those that it may give.
        companions: By a parameter's name, the others that must come with it.
        implied: By a parameter's name, the values that others must have if it is given.
    """

    always: Sequence[ArgumentSlot]
    one_of: Sequence[ArgumentSlot]
    optional: Sequence[ArgumentSlot]
    companions: Mapping[str, Sequence[ArgumentSlot]]
    implied: Mapping[str, Mapping[str, str]]


def for_option(slot: ArgumentSlot, option: str, options: Sequence[str]) -> ArgumentSlot | None:
    """The slot as it is for one value of a tool's `method`, or `None` if it does not apply there."""
    clauses = [clause for sentence in slot.text for clause in sentence.split("; ")]
    about = {clause: [each for each in options if _names(clause, each)] for clause in clauses}
    general = [sentence for sentence, named in about.items() if not named]
    if len(general) == len(about):
        return slot
    own = [
        sentence
        for sentence, named in about.items()
        if named and (option in named) != ("except" in sentence.lower())
        if "except" in sentence.lower() or not _NEGATED.search(sentence)
    ]
    if not own:
        return slot if slot.required else None
    said = re.split(r"(?i), optional", own[0])
    demands = re.search(r"(?i)\brequired\b|^\W*provide (?!either)", said[0]) and "omit" not in own[0]
    if re.search(r"\b(?:when|if) (?!method)\w+ is '", own[0]) and not slot.required:
        return replace(slot, text=[*slot.text, "Only used when another argument says so."])
    required = slot.required or (bool(demands) and (_names(said[0], option) or "except" in said[0]))
    is_specific = re.match(r"(?i)\W*provide (?!either)", own[0])
    first = re.split(r"(?i) \(|[,.] (?:required|used)", own[0] if is_specific else slot.text[0])[0]
    return replace(slot, required=required, text=[first, *(each for each in general if each != clauses[0])])


def _names(sentence: str, option: str) -> bool:
    quoted = re.search(rf"['\"`]{re.escape(option)}['\"`]", sentence)
    bare = re.search(rf"\b{re.escape(option).replace('_', '[_ ]')}\b", sentence)
    is_listed = re.search(r"(?i)required for [^'\"`]*$", sentence) and "all" not in sentence.split()
    return bool(quoted or (bare and ("_" in bare[0] or is_listed)))


def needs_of(slots: Sequence[ArgumentSlot], phrase: VerbPhrase, reads: bool, shared: bool) -> Conditions:
    """`shared` is set if the tool does other things too, to which a parameter may belong."""
    always = [slot for slot in slots if slot.required or _is_named(slot, phrase)]
    several = [slot for slot in slots if slot.words in (("ids",), ("uris",))]
    if phrase.kind in ("add", "remove", "save") and phrase.chunks[0].is_plural and not {*several} & {*always}:
        always += several[
            :1
        ]  # To "add items" takes the items, even if the schema lets them come another way.
    rest = [slot for slot in slots if slot not in always]
    one_of = [slot for slot in rest if _ALTERNATIVE.search(slot.description) and is_sayable(slot)]
    one_of = [slot for slot in one_of if not (slot.is_position and phrase.kind in ("add", "remove"))]
    if is_of("speech", phrase.subject.stems[-1]):
        one_of = [slot for slot in one_of if slot.role.key == "text"] or one_of
    implied = {slot.name: values for slot in rest if (values := _implied(slot, always))}
    optional = [
        slot
        for slot in rest
        if slot.samples
        or slot.name in implied
        or (not _ALTERNATIVE.search(slot.description) and _is_offered(slot, phrase, reads))
    ]
    if shared and not reads:
        fills = phrase.kind in ("create", "update", "add", "submit")
        optional = [slot for slot in optional if slot.role.key in SCOPES or (fills and slot.role.key != "id")]
    sorts = [slot for slot in slots if slot.words[0] == "sort" and slot.role.key != "direction"]
    if sorts and sorts[0].role.key != "sort":  # An order means little without what to sort by.
        optional = [slot for slot in optional if slot.role.key != "direction"]
    companions = {slot.name: _companions(slot, slots) for slot in slots}
    return Conditions(always, one_of, [slot for slot in optional if slot not in one_of], companions, implied)


def _implied(slot: ArgumentSlot, always: Sequence[ArgumentSlot]) -> dict[str, str]:
    """The one value of another parameter that it depends on, as in "only for the closed state"."""
    found = _ONLY_FOR.search(slot.description)
    if not found or not is_sayable(slot) or slot.members or re.search(r"\bnot\b|n't", found[1]):
        return {}
    words = re.findall(r"\w+", found[1])
    named = [
        (other.name, value)
        for other in always
        if other.name in words and not other.listing
        for value in other.form.get("enum", ())
        if value in words
    ]
    return dict(named) if len(named) == 1 else {}


def _is_named(slot: ArgumentSlot, phrase: VerbPhrase) -> bool:
    """Whether the phrase makes no sense without it, as "update an issue" makes none without the issue."""
    key, nouns = slot.role.key, stems(slot.noun)[-1:]
    doing = _WANTED_FOR.search(slot.description)
    if doing and phrase.verb.startswith(doing[1]) and stem(doing[2]) in phrase.stems:
        return True
    if phrase.kind == "create" or phrase.verb == "place":
        return (
            key in ("name", "title") and len(slot.words) == 1 and {*stems(slot.noun)[:-1]} <= {*phrase.stems}
        )
    if key == "id" and not slot.is_position:
        chunks = phrase.chunks[phrase.kind == "add" and not slot.words[-1].endswith("s") :]
        named = [each.stems[: -1 if each.is_plural and not slot.listing else None] for each in chunks]
        is_plain = len(stems(slot.noun)) == 1 or set(stems(slot.noun)) <= set(phrase.stems)
        return (
            is_plain
            and "omit it" not in slot.description
            and any(nouns and nouns[0] in each for each in named)
        )
    if slot.role.mention and key not in SCOPES and not slot.is_position and phrase.subject.is_indefinite:
        return phrase.subject.stems[-1] in slot.nouns[:1] and not _CONDITIONAL.search(slot.description)
    return key == "query" and phrase.kind == "search"


def is_sayable(slot: ArgumentSlot) -> bool:
    """Whether enough is known of it to draw a value that looks real."""
    if slot.role is OBJECT:
        needed = [each for each in slot.members if each.required]
        return all(map(is_sayable, needed)) and any(map(is_sayable, slot.members)) and len(slot.path) == 1
    if slot.role is UNKNOWN:
        return bool(slot.examples or {"maximum", "pattern"} & slot.form.keys())
    return slot.role.key != "unspoken" and not (slot.role.key == "id" and not slot.noun)


def _is_offered(slot: ArgumentSlot, phrase: VerbPhrase, reads: bool) -> bool:
    whole, key = slot.listing or slot.form, slot.role.key
    if _CONDITIONAL.search(slot.description) or whole.get("deprecated") or whole.get("readOnly"):
        return False
    if "{" in slot.description or not is_sayable(slot) or (slot.role is OBJECT and slot.listing):
        return False
    if slot.form.get("type") == "string" and not slot.examples and _TWO_IN_ONE.match(slot.description):
        return False  # Nothing says how the two are joined.
    if key == "date" and slot.words[-1] == "at" and not reads:
        return False
    if not reads and phrase.kind in ("delete", "remove"):
        return key in (*SCOPES, "thing")
    if phrase.kind == "create":
        is_own_id = key == "id" and stems(slot.noun)[-1:] == phrase.subject.stems[-1:]
        return not is_own_id and not re.match(r"(?i)new |reason for the \w+ change", slot.description)
    if key in ("page", "page_size", "offset", "limit"):
        return phrase.subject.is_plural or phrase.kind in ("list", "search")
    if slot.role is OBJECT and not reads:
        return False
    return slot.role is FLAG or key != "commit" or reads


def is_demanded(slot: ArgumentSlot, arguments: Mapping[str, object]) -> bool:
    """Whether its description requires it beside these arguments, as "required when kind is 'refund'" may."""
    clauses = (found[1] for sentence in slot.text if (found := _REQUIRED_WHEN.search(sentence)))
    pairs = (pair for clause in clauses for pair in _EQUALS.findall(clause))
    return any(
        str(arguments.get(name)).lower() == value.lower() for name, value in pairs if name in arguments
    )


def _companions(slot: ArgumentSlot, slots: Sequence[ArgumentSlot]) -> list[ArgumentSlot]:
    found = []
    for other in (each for each in slots if each is not slot):
        asked = (each for each in slot.text if _WITH.search(each))
        wanted = _WANTED_BY.search(other.description)
        keys = {slot.role.key, other.role.key}
        is_pair = keys == {"owner", "repository"} and slot.words[:-1] == other.words[:-1]
        if (
            any(re.search(rf"\b{re.escape(other.name)}\b", each) for each in asked)
            or (wanted and wanted[1] == slot.name)
            or (is_pair and (slot.role.key == "repository" or not slot.required))
            or (slot.role.key, other.role.key) == ("direction", "sort")
            or (slot.role.key == "directory" and not slot.required and other.words == ("recursive",))
            or (
                slot.role.key == "id"
                and stem(slot.words[-1]) == "number"
                and other.words in (("repository",), ("owner",))
            )
        ):
            found.append(other)
    return found
