"""The field, or the form of ids, that a tool's parameter suggests."""

import re
from collections.abc import Callable, Iterable
from os.path import commonprefix
from typing import Any

from anyascii import anyascii

from orgos_env.core import Draw
from orgos_env.core.result import UNSHOWABLE, echo
from orgos_env.domains.model.field import fold
from orgos_env.domains.model.ids import ALPHABETS
from orgos_env.domains.spec import NAME_LIMIT
from orgos_env.toollist.drawing.values import Undrawable, ValueMaker
from orgos_env.toollist.meaning.jobs import ToolJob
from orgos_env.toollist.meaning.slots import ArgumentSlot

Keys = dict[str, Any]
"""A table of TOML."""

_SAMPLES, _LONGEST_SAMPLE = 30, 120
_DRAWN_NAMES = {"email": "email", "person": "person", "city": "city", "company": "company"}
_UUID = "{hex:8}-{hex:4}-4{hex:3}-a{hex:3}-{hex:12}"


class Unplaced(Exception):
    """A tool or a parameter has no place in the draft. The message says why."""


def name_from(words: Iterable[str]) -> str:
    """A key for a table, a field or a verb."""
    name = "_".join(re.findall("[A-Za-z0-9]+", anyascii(" ".join(words))))
    return (name if name[:1].isalpha() else f"the_{name}")[:NAME_LIMIT].rstrip("_")


def is_link(slot: ArgumentSlot) -> bool:
    return slot.role.key == "id" and "enum" not in slot.form


def samples(job: ToolJob, slot: ArgumentSlot) -> list[Any]:
    """Valid values, as the tool list's own simulator draws them."""
    try:
        return [ValueMaker(job, Draw("draft", number)).value(slot) for number in range(_SAMPLES)]
    except Undrawable:
        raise Unplaced(f"No value was found for {echo(slot.name)}.") from None


def ids_for(job: ToolJob, slot: ArgumentSlot) -> str | list[int]:
    """What its values all start with, and a run of the narrowest kind that holds the rest."""
    values = samples(job, slot)
    if not isinstance(values[0], str):
        return [1000, 99_999]
    if re.fullmatch(r"\w{8}(-\w{4}){3}-\w{12}", values[0]):
        return _UUID
    start = re.findall(r"(?a)^[A-Za-z_#:.-]*", commonprefix(values))[0]  # noqa: RUF071
    used = {letter for each in values for letter in each.removeprefix(start)}
    kind = next((kind for kind, letters in ALPHABETS.items() if used.issubset(letters)), "mixed")
    return f"{start}{{{kind}:{min(max(len(values[0]) - len(start), 4), 40)}}}"


def field_for(job: ToolJob, slot: ArgumentSlot, link: Callable[[ArgumentSlot], str]) -> Keys:
    """`link` gives the table that an id belongs to."""
    if slot.members and slot.listing:
        needed = [each for each in slot.members if each.required] or slot.members
        fields = {name_from([each.name]): field_for(job, each, link) | {"key": each.name} for each in needed}
        item: Keys = {"type": "object", "fields": fields}
    else:
        item = {"type": "link", "to": link(slot)} if is_link(slot) else _plain(job, slot)
    if not slot.listing:
        return item
    if item["type"] == "choice":
        return item | {"type": "tags"}
    fewest = max(slot.listing.get("minItems", 1), 1)
    return {"type": "list", "of": item, "size": [fewest, min(fewest + 2, slot.listing.get("maxItems", 20))]}


def _plain(job: ToolJob, slot: ArgumentSlot) -> Keys:
    kind, role = slot.form.get("type", "string"), slot.role.key
    if kind == "boolean":
        return {"type": "flag"}
    if kind == "string" and "enum" in slot.form:
        return {"type": "choice", "of": _phrases(each for each in slot.form["enum"] if each != "all")}
    if kind not in ("string", "integer", "number") or "enum" in slot.form:
        raise Unplaced(f"No type of field can hold {echo(slot.name)}.")
    values = samples(job, slot)
    if kind != "string":
        is_whole = all(isinstance(each, int) for each in values)
        kind = "money" if (kind, role) == ("number", "amount") else "count" if is_whole else "number"
        step = {"step": slot.form["multipleOf"]} if "multipleOf" in slot.form else {}
        return {"type": kind, "range": [min(values), max(values)], **step}
    if re.fullmatch(r"\d{4}-\d\d-\d\d", values[0]):
        return {"type": "date", "days": [-25_000, -7000] if role == "birth" else [1, 60]}
    if role in _DRAWN_NAMES and not slot.samples and not slot.form.keys() & {"pattern", "maxLength"}:
        return {"type": _DRAWN_NAMES[role]}
    return {"type": "text", "of": _phrases(values)}


def _phrases(values: Iterable[object]) -> list[str]:
    """Those that a file can hold as they are, and that differ to the grader."""
    texts = [each for each in values if isinstance(each, str) and 0 < len(each) <= _LONGEST_SAMPLE]
    texts = [each for each in texts if each == " ".join(each.split()) and not UNSHOWABLE.search(each)]
    if not texts:
        raise Unplaced("A parameter has no value that fits on one short line.")
    return [*{fold(each): each for each in texts}.values()]
