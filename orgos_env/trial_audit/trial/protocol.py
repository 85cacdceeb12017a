"""The trial's protocol: the rules that proposals are audited against."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from orgos_env.core import Draw
from orgos_env.trial_audit.trial.levels import ErrorType, Level

_SECTIONS = tuple(f"Section {chapter}.{part}" for chapter in range(2, 8) for part in range(1, 5))
_WINDOWS = range(10, 36)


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


class Protocol(NamedTuple):
    """Days are proleptic Gregorian ordinals, here and in a patient's record."""

    sections: Mapping[ErrorType, str]
    """The rules in force, each under the type of error that breaks it, in the order of their numbers."""
    limits: Limits
    enrolment: range
    """The days on which a patient may have been enrolled."""
    max_share: int
    """The highest percentage of a balanced group that one arm may hold."""
    amendment: Amendment | None = None
    studies: tuple[str, ...] = ()

    def limits_on(self, enrolled: int) -> Limits:
        return self.amendment.limits if self.amendment and enrolled >= self.amendment.day else self.limits

    def holds(self, citation: str) -> bool:
        return citation in self.sections.values() or citation in self.studies

    def balanced(self, counts: list[int]) -> bool:
        return 100 * max(counts) <= self.max_share * sum(counts)


def iso(day: int) -> str:
    return date.fromordinal(day).isoformat()


def draw_protocol(draw: Draw, level: Level, ages: range, enrolment: range) -> Protocol:
    """A protocol that admits these ages and days, as yet with no amendment and no studies."""
    limits = Limits(
        min_age=ages[0],
        max_age=ages[-1],
        window=draw.choice(_WINDOWS),
        extension=draw.integer(5, 14),
        max_comorbidity=draw.integer(1, 4) if "exception" in level.errors else None,
    )
    numbers = sorted(draw.sample(_SECTIONS, len(level.errors)))
    sections = dict(zip(draw.shuffled(level.errors), numbers, strict=True))
    return Protocol(sections, limits, enrolment, max_share=draw.choice((65, 70)))


def draw_amendment(draw: Draw, limits: Limits, days: Sequence[int]) -> Amendment:
    """One limit is loosened and the other tightened, so neither version is safe to apply to everyone."""
    window = draw.choice([each for each in _WINDOWS if 3 <= abs(each - limits.window) <= 7])
    max_age = limits.max_age + draw.integer(2, 6) * (1 if window < limits.window else -1)
    return Amendment(draw.choice(days), limits._replace(window=window, max_age=max_age))
