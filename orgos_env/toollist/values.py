"""A value for one parameter that is valid, and looks like what its name says."""

import math
import re
import string
import tomllib
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Any

from orgos_env.core import Draw, names
from orgos_env.core.sampling.values import plain_values
from orgos_env.core.schemas.forms import Schema
from orgos_env.toollist.meaning.jobs import Job
from orgos_env.toollist.meaning.roles import DATES, FLAG, UNKNOWN
from orgos_env.toollist.meaning.slots import Slot
from orgos_env.toollist.meaning.words import is_of, stem

_POOLS = tomllib.loads(Path(__file__).with_name("values.toml").read_text(encoding="utf-8"))
_THEMES = {
    "label": {"label"},
    "field": {"field"},
    "pet": {"pet", "dog", "cat"},
    "person": {"user", "customer", "contact", "employee", "person", "member", "guest", "patient"},
    "organization": {"organization", "company"},
    "media": {"image", "media", "photo", "audio"},
    "project": {"project", "view", "board"},
}
_RECORDS = {"issue", "request", "ticket"}
_SOFTWARE = {
    "repository",
    "commit",
    "code",
    "git",
    "gist",
    "issue",
    "branch",
    "hub",
    "deployment",
    "pipeline",
}
_POOL = re.compile(r"\{(\w+)(?::(\d+)(?:-(\d+))?)?\}")
_DATE_FORM = re.compile(r"(?i)\b(?:yyyy|mm|dd)([-/.])(?:mm|dd)\1(?:yyyy|dd)\b")
_UNSAID = ("default", "all", "none", "unknown", "other", "auto", "any")
_FIRST_DAY, _TRIES, _LONGEST_TEXT = date(2025, 1, 6), 12, 1000


class Undrawable(Exception):
    """No valid value was found. The message is the parameter's name."""


class ValueMaker:
    """For one call. No two of its values are the same, and its dates are in order."""

    def __init__(self, job: Job, draw: Draw) -> None:
        self._job, self._draw, self._used = job, draw, list[Any]()
        self._day = _FIRST_DAY + timedelta(draw.integer(0, 700))

    def avoid(self, value: object) -> None:
        self._used.append(value)

    def value(self, slot: Slot) -> Any:
        """A single one, also for a list."""
        valid = []
        for attempt in range(2 * _TRIES):
            value = self._likely(slot) if attempt < _TRIES else _last_resort(slot.form, self._draw)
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

    def _likely(self, slot: Slot) -> Any:
        draw, role = self._draw, slot.role
        if slot.samples:
            sample = draw.choice(slot.samples)
            return draw.choice(sample) if isinstance(sample, list) and sample else sample
        if "enum" in slot.form or role is FLAG:
            return draw.choice(_choices(slot) or [None])
        if slot.form.get("type") in ("integer", "number"):
            return self._number(slot)
        if role.key in DATES:
            return self._date(slot)
        if slot.form.get("format") == "uuid" or "uuid" in slot.words:
            return self.filled("{hex:8}-{hex:4}-4{hex:3}-a{hex:3}-{hex:12}", slot)
        if slot.examples and not role.own:
            example = str(draw.choice(slot.examples))
            return _like(example, draw) if role.key in ("id", "unknown", "zip", "color") else example
        if role.key == "id":
            return self.filled(draw.choice(role.values or [_id_shape(slot)]), slot)
        return self.filled(
            draw.choice(role.values or _POOLS.get(f"any.{stem(slot.words[-1])}", ["{name}"])), slot
        )

    def filled(self, template: str, slot: Slot) -> str:
        """With a value for each pool that it names."""
        draw = self._draw

        def fill(found: re.Match[str]) -> str:
            name, low, high = found.groups()
            if name == "n":
                return str(draw.integer(int(low), int(high)))
            if name == "hex":
                return draw.choice("abcdef") + "".join(draw.choices("0123456789abcdef", int(low) - 1))
            return (
                _NAMES[name](draw)
                if name in _NAMES
                else self.filled(draw.choice(self._pool(name, slot)), slot)
            )

        return _POOL.sub(fill, template)

    def _pool(self, name: str, slot: Slot) -> Sequence[str]:
        job = self._job
        subjects = {
            *job.phrase.subject.stems[-2:],
            *map(stem, slot.words[:-1]),
            *{"media"}.intersection(slot.topic),
        }
        themes = [theme for theme, nouns in _THEMES.items() if nouns & subjects]
        is_talk = not {"comment", "review", "reply"}.isdisjoint(job.phrase.stems)
        themes += ["record"] * bool(_RECORDS.intersection(job.phrase.stems) and not is_talk)
        themes += ["software"] * (
            not _SOFTWARE.isdisjoint(job.vocabulary - {"code", "issue"} | {*job.phrase.stems})
        )
        pool: Sequence[str] = next(
            filter(None, (_POOLS.get(f"{each}.{name}") for each in themes)), _POOLS[name]
        )
        return pool

    def _number(self, slot: Slot) -> int | float:
        draw, form, role = self._draw, slot.form, slot.role
        least = form.get("minimum", form.get("exclusiveMinimum", -math.inf))
        most = form.get("maximum", form.get("exclusiveMaximum", math.inf))
        if fitting := [each for each in role.values if isinstance(each, int) and least <= each <= most]:
            return draw.choice([each for each in fitting if each != slot.default] or fitting)
        low, high = role.range or _usual_range(slot)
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

    def _date(self, slot: Slot) -> str:
        draw, key, text = self._draw, slot.role.key, slot.description
        days = {"end": draw.integer(2, 21), "birth": -draw.integer(7000, 24000)}.get(key, 0)
        day = self._day + timedelta(days or (self._day.isoformat() in self._used) * draw.integer(1, 5))
        if written := _DATE_FORM.search(text):
            return day.strftime(
                written[0].upper().replace("YYYY", "%Y").replace("MM", "%m").replace("DD", "%d")
            )
        has_time = slot.form.get("format") == "date-time" or re.search(
            r"(?i)\btime|HH:MM|8601(?! date)", text
        )
        if slot.form.get("format") != "date" and (has_time or slot.words[-1] in ("time", "at")):
            return f"{day}T{draw.integer(7, 19):02}:{draw.choice(('00', '00', '30'))}:00Z"
        return day.isoformat()


def _person(draw: Draw) -> list[str]:
    return draw.choice(names.people()).split()


def _login(draw: Draw) -> str:
    first, last = (each.lower() for each in _person(draw))
    return draw.choice(
        (first[0] + last, f"{first}-{last}", first + last[0], f"{first}{draw.integer(10, 99)}")
    )


_NAMES: dict[str, Callable[[Draw], str]] = {
    "first": lambda draw: _person(draw)[0],
    "last": lambda draw: _person(draw)[1],
    "login": _login,
    "email": lambda draw: names.address(draw.choice(names.people())),
    "city": lambda draw: draw.choice(names.CITIES),
    "company": lambda draw: draw.choice(names.companies()),
    "opaque": lambda draw: "".join(draw.choices(string.ascii_letters + string.digits, 12)),
}


def _choices(slot: Slot) -> list[Any]:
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


def _id_shape(slot: Slot) -> str:
    """The same for every id of one kind of thing."""
    noun = slot.nouns[0] if slot.nouns else ""
    if re.search(r"(?i)\bnode\b", f"{' '.join(slot.words)} {slot.description}"):
        return "{opaque}"
    if re.search(r"(?i)\bnumeric\b", slot.description) or slot.words[-1] == "number":
        return "{n:10000-99999999}"
    if is_of("business", noun):
        return noun[:3].upper() + "-{n:1000-99999}"
    return Draw("shape", noun).choice(("{n:1000000-99999999}", "{n:1000000-99999999}", "{hex:12}"))


def _usual_range(slot: Slot) -> tuple[float, float]:
    if slot.role.key == "id":
        return (
            (10_000, 9_999_999) if stem(slot.words[-1]) == "id" else (2, 40 if len(slot.words) == 1 else 950)
        )
    sizes = [each for each in (*slot.examples, slot.default) if type(each) in (int, float) and each > 0]
    return (sizes[0] / 2, sizes[0] * 2 + 3) if sizes else (1, 12)


def _like(example: str, draw: Draw) -> str:
    """Another id of the same form. Words stay, and so does a text with too few digits to be an id."""

    def other(found: re.Match[str]) -> str:
        run = found[0]
        if not re.search(r"\d|xxx", run) or re.fullmatch(r"[a-z]{4,}\d", run):
            return run
        kept = re.match(r"[A-Za-z]{1,3}(?=\d+$)|.*?(?=xxx)|", run).group()  # type: ignore[union-attr]
        is_hex = re.fullmatch(r"[\da-f]+", run)
        kinds = ("123456789", "abcdef" if is_hex else string.ascii_lowercase, string.ascii_uppercase)
        return kept + "".join(
            draw.choice(next((k for k in kinds if c in k), kinds[0])) for c in run[len(kept) :]
        )

    return re.sub(r"[A-Za-z\d]+", other, example) if re.search(r"\d.*\d|xxx|\d[A-Za-z]", example) else example


def _last_resort(form: Schema, draw: Draw) -> Any:
    if (
        max(form.get("minLength", 0), *map(int, re.findall(r"\{(\d{1,9})", form.get("pattern", ""))), 0)
        > _LONGEST_TEXT
    ):
        return None
    if pattern := form.get("pattern"):
        from rstr.xeger import Xeger  # Few parameters have a pattern that their likely values do not match.

        try:
            text = Xeger(_Readable(draw), star_plus_limit=max(form.get("minLength", 0), 6)).xeger(pattern)
        except (re.error, ValueError, LookupError):
            return None
        return text if text.isprintable() and text.strip() == text != "" else None
    return draw.choice(plain_values(form))


class _Readable(Random):
    """Chooses letters and digits where a pattern allows them, and the same ones in every process."""

    def __init__(self, draw: Draw) -> None:
        super().__init__(0)
        self._draw = draw

    def choice(self, seq: Any) -> Any:
        plain = sorted(each for each in seq if isinstance(each, str) and each.isalnum())
        return self._draw.choice(plain or (sorted(seq) if isinstance(seq[0], str) else seq))

    def randint(self, a: int, b: int) -> int:
        return self._draw.integer(min(max(a, 3), b), min(b, max(a, 10)))
