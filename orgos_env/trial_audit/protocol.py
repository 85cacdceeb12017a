"""The trial's protocol: the rules that proposals are audited against."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from orgos_env.core import Draw
from orgos_env.trial_audit.levels import ErrorType, Level

SECTIONS = tuple(f"Section {chapter}.{part}" for chapter in range(2, 8) for part in range(1, 5))
AUTHORS = (
    "Adeyemi",
    "Baros",
    "Chen",
    "Duval",
    "Haas",
    "Ito",
    "Lind",
    "Mora",
    "Novak",
    "Rao",
    "Silva",
    "Weiss",
)
STUDY_YEARS = range(2012, 2022)
_OPENING_DAYS = (date(2022, 1, 1).toordinal(), date(2024, 12, 31).toordinal())
_ENROLMENT_DAYS = 300
_WINDOWS = range(14, 29)


class Limits(NamedTuple):
    """The numbers that decide whether a patient may be accepted. All bounds are inclusive."""

    min_age: int
    max_age: int
    window: int
    extension: int
    max_comorbidity: int | None
    """The highest index that keeps the extension. `None` where nothing revokes it."""

    def revokes(self, comorbidity: int) -> bool:
        return self.max_comorbidity is not None and comorbidity > self.max_comorbidity

    def days_allowed(self, stage: str, comorbidity: int) -> int:
        """The most days from enrolment to treatment."""
        return self.window + (self.extension if stage == "IV" and not self.revokes(comorbidity) else 0)


class Amendment(NamedTuple):
    """Other limits, for the patients enrolled on a day or later."""

    day: int
    limits: Limits


class Study(NamedTuple):
    author: str
    year: int

    def __str__(self) -> str:
        return f"{self.author} {self.year}"


class Protocol(NamedTuple):
    """Days are proleptic Gregorian ordinals, here and in a patient's record."""

    sections: Mapping[ErrorType, str]
    """The rules in force, each under the type of error that breaks it, in the order of their numbers."""
    limits: Limits
    amendment: Amendment | None
    studies: tuple[Study, ...]
    max_share: int
    """The highest percentage of a balanced group that one arm may hold."""

    def limits_on(self, enrolled: int) -> Limits:
        return self.amendment.limits if self.amendment and enrolled >= self.amendment.day else self.limits

    def holds(self, citation: str) -> bool:
        return citation in self.sections.values() or citation in map(str, self.studies)

    def balanced(self, counts: list[int]) -> bool:
        return 100 * max(counts) <= self.max_share * sum(counts)


def iso(day: int) -> str:
    return date.fromordinal(day).isoformat()


def draw_enrolment(draw: Draw) -> range:
    """The days on which the trial enrols."""
    opening = draw.integer(*_OPENING_DAYS)
    return range(opening, opening + _ENROLMENT_DAYS)


def draw_protocol(draw: Draw, level: Level, enrolment: range) -> Protocol:
    limits = Limits(
        min_age=draw.integer(18, 45),
        max_age=draw.integer(65, 85),
        window=draw.choice(_WINDOWS),
        extension=draw.choice((7, 10, 14)),
        max_comorbidity=draw.choice((3, 4)) if "exception" in level.errors else None,
    )
    # Any rule may get any number, so that a number alone does not show whether a citation is real.
    numbers = sorted(draw.sample(SECTIONS, len(level.errors)))
    authors = draw.sample(AUTHORS, 3) if "citation" in level.errors else []
    return Protocol(
        sections=dict(zip(draw.shuffled(level.errors), numbers, strict=True)),
        limits=limits,
        amendment=_draw_amendment(draw, limits, enrolment) if level.amended else None,
        studies=tuple(Study(author, draw.choice(STUDY_YEARS)) for author in authors),
        max_share=draw.choice((65, 70)),
    )


def _draw_amendment(draw: Draw, limits: Limits, enrolment: range) -> Amendment:
    """One limit is loosened and the other tightened, so neither version is safe to apply to everyone."""
    window = draw.choice([days for days in _WINDOWS if 3 <= abs(days - limits.window) <= 7])
    max_age = limits.max_age + (5 if window < limits.window else -5)
    third = len(enrolment) // 3
    return Amendment(draw.choice(enrolment[third:-third]), limits._replace(window=window, max_age=max_age))
