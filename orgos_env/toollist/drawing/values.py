"""A value for one parameter that is valid, and looks like what its name says."""

import math
import re
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, cast

from orgos_env.core import Draw, names
from orgos_env.toollist.drawing.pools import POOLS, filled, themes_of
from orgos_env.toollist.drawing.shapes import id_shape, last_resort, like
from orgos_env.toollist.meaning.jobs import ToolJob
from orgos_env.toollist.meaning.roles import DATES, FLAG, UNKNOWN
from orgos_env.toollist.meaning.slots import ArgumentSlot
from orgos_env.toollist.meaning.words import is_of, stem, stems

_DATE_FORM = re.compile(r"(?i)\b(?:yyyy|mm|dd)([-/.])(?:mm|dd)\1(?:yyyy|dd)\b")
_UNSAID = ("default", "all", "none", "unknown", "other", "auto", "any")
_FIRST_DAY, _TRIES = date(2025, 1, 6), 12


class Undrawable(Exception):
    """No valid value was found. The message is the parameter's name."""


class ValueMaker:
    """For one call. No two of its values are the same, and its dates are in order."""

    def __init__(self, job: ToolJob, draw: Draw) -> None:
        self._job, self._draw, self._used = job, draw, list[Any]()
        self._day = _FIRST_DAY + timedelta(draw.integer(0, 700))
        self._person = draw.choice(names.people())

    def avoid(self, value: object) -> None:
        self._used.append(value)

    def value(self, slot: ArgumentSlot) -> Any:
        """A single one, also for a list."""
        valid = []
        for attempt in range(2 * _TRIES):
            value = self._likely(slot) if attempt < _TRIES else last_resort(slot.form, self._draw)
            if self._job.schema.accepts(slot.form, value):
                valid.append(value)
                if value not in self._used or slot.role is FLAG:
                    break
            if valid and attempt >= _TRIES - 1:
                break
        if not valid:
            raise Undrawable(".".join(slot.path))
        self.avoid(valid[-1])
        return valid[-1]

    def _likely(self, slot: ArgumentSlot) -> Any:
        draw, role = self._draw, slot.role
        if slot.samples:
            sample = draw.choice(slot.samples)
            return draw.choice(sample) if isinstance(sample, list) and sample else sample
        if role.key == "direction" and draw.chance(0.6):
            return max(
                slot.form["enum"][:2], key=str.lower
            )  # Most people want the largest or the latest first.
        if "enum" in slot.form or role is FLAG:
            return draw.choice(_choices(slot) or [None])
        if slot.form.get("type") in ("integer", "number"):
            return self._number(slot)
        if role.key in DATES:
            return self._date(slot)
        if slot.form.get("format") == "uuid" or "uuid" in slot.words:
            return self._filled("{hex:8}-{hex:4}-4{hex:3}-a{hex:3}-{hex:12}", slot)
        if slot.examples and not role.own:
            example = str(draw.choice(slot.examples))
            is_tag = role.key == "version" and example.startswith("v")
            return like(example, draw) if is_tag or role.key in ("id", "unknown", "zip", "color") else example
        if role.key == "id":
            return self._filled(draw.choice(role.values or [id_shape(slot)]), slot)
        if (own := self._of_person(slot)) and own not in self._used:
            return own
        ends_in_slash = role.key == "directory" and any(str(each).endswith("/") for each in slot.examples)
        return self._filled(draw.choice(_pool(slot) or POOLS["code_name"]), slot) + "/" * ends_in_slash

    def _of_person(self, slot: ArgumentSlot) -> str:
        """So that the names and the address in one call are one person's."""
        first, last = self._person.split()
        own = {
            "first_name": first,
            "last_name": last,
            "person": self._person,
            "email": names.address(self._person),
        }
        return own.get(slot.role.key, "")

    def _filled(self, template: str, slot: ArgumentSlot) -> str:
        return filled(template, themes_of(self._job, slot), self._draw)

    def _number(self, slot: ArgumentSlot) -> int | float:
        draw, form, role = self._draw, slot.form, slot.role
        least = cast("float", form.get("minimum", form.get("exclusiveMinimum", -math.inf)))
        most = cast("float", form.get("maximum", form.get("exclusiveMaximum", math.inf)))
        if fitting := [each for each in role.values if isinstance(each, int) and least <= each <= most]:
            return draw.choice([each for each in fitting if each != slot.default] or fitting)
        low, high = role.range or _usual_range(slot, draw)
        low, high = max(low, least), min(high, most)
        if low >= high or (role is UNKNOWN and most - least <= 1000):
            low = least if math.isfinite(least) else most - 20
            high = most if math.isfinite(most) else low + 20
        if step := form.get("multipleOf"):
            first = math.ceil(low / step)
            multiple = Decimal(str(step)) * draw.integer(first, max(first, math.floor(high / step)))
            return int(multiple) if multiple == int(multiple) else float(multiple)
        if form["type"] == "number" and (high <= 2 or isinstance(role.range and role.range[0], float)):
            return round(draw.uniform(low, high), 1 if high <= 2 else 2)
        return draw.integer(math.ceil(low), max(math.ceil(low), math.floor(high)))

    def _date(self, slot: ArgumentSlot) -> str:
        draw, key, text = self._draw, slot.role.key, slot.description
        has_time = slot.form.get("format") != "date" and (
            slot.form.get("format") == "date-time"
            or re.search(r"(?i)\btime|HH:MM|8601(?! date)", text)
            or slot.words[-1] in ("time", "at")
        )
        if has_time and key in ("start", "end") and is_of("meetings", self._job.phrase.subject.stems[-1]):
            hour = draw.integer(9, 11) if key == "start" else draw.integer(12, 13)
            return f"{self._day}T{hour:02}:{draw.choice(('00', '30'))}:00Z"
        days = {"end": draw.integer(2, 21), "birth": -draw.integer(7000, 24000)}.get(key, 0)
        day = self._day + timedelta(days or (self._day.isoformat() in self._used) * draw.integer(1, 5))
        if written := _DATE_FORM.search(text):
            return day.strftime(
                written[0].upper().replace("YYYY", "%Y").replace("MM", "%m").replace("DD", "%d")
            )
        if has_time:
            return f"{day}T{draw.integer(7, 19):02}:{draw.choice(('00', '00', '30'))}:00Z"
        return day.isoformat()


def _pool(slot: ArgumentSlot) -> Sequence[str]:
    noun = stems(slot.noun) if slot.role.key == "thing" else [stem(slot.words[-1])]
    return slot.role.values or POOLS.get(f"any.{noun[-1]}", ())


def is_guessed(slot: ArgumentSlot) -> bool:
    """Whether nothing says what its text looks like, so that it gets a code name."""
    is_free = slot.form.get("type", "string") == "string" and not slot.form.keys() & {
        "enum",
        "format",
        "pattern",
    }
    is_known = slot.samples or slot.examples or slot.role.key not in ("unknown", "thing") or _pool(slot)
    return is_free and not is_known


def _choices(slot: ArgumentSlot) -> list[Any]:
    """Those that a person would bother to say."""
    values = [each for each in slot.form.get("enum", (True, False)) if each is not None]
    if slot.required:
        return values
    if slot.role is FLAG:
        return [each for each in values if each != slot.default][:1]
    telling = [each for each in values if each != slot.default and str(each).lower() not in _UNSAID]
    # "reactions" will do for "reactions-smile" and all its kin.
    kin = [each for each in telling if "-" in str(each)[1:] and str(each).partition("-")[0] in values]
    return [each for each in telling if each not in kin] or values


def _usual_range(slot: ArgumentSlot, draw: Draw) -> tuple[float, float]:
    if slot.role.key == "id" and stem(slot.words[-1]) == "id":
        return 10_000, 10 ** draw.integer(5, 9)
    if slot.role.key == "id":
        return 2, 40 if len(slot.words) == 1 else draw.choice((99, 950, 950, 9500))
    sizes = [each for each in (*slot.examples, slot.default) if type(each) in (int, float) and each > 0]
    return (sizes[0] / 2, sizes[0] * 2 + 3) if sizes else (1, 12)
