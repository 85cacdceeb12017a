"""The records of the proposed patients, and the protocol that each of them keeps or breaks.

Ages and days of enrolment are drawn first and the bounds fitted between them, so the records say nothing of
where the bounds lie.
"""

from collections.abc import Sequence

from orgos_env.core import Draw
from orgos_env.trial_audit.trial.cohort import AGES, COMORBIDITIES, Patient
from orgos_env.trial_audit.trial.levels import ErrorType, Level
from orgos_env.trial_audit.trial.protocol import Limits, Protocol, draw_amendment, draw_protocol

_OBVIOUS = 0.1  # The chance that a repeated error is a missing age or a death before the treatment.


def draw_cases(
    draw: Draw, level: Level, days: range, errors: Sequence[ErrorType | None]
) -> tuple[Protocol, list[Patient]]:
    """A protocol, and for each error a record that shows it and no other, as yet in no arm and no group."""
    obvious = [error in errors[:place] and draw.chance(_OBVIOUS) for place, error in enumerate(errors)]
    subtle = [None if plain else error for error, plain in zip(errors, obvious, strict=True)]
    ages, allowed_ages = _spread(draw, AGES, [error == "age" for error in subtle])
    enrolled, enrolment = _spread(draw, days, [error == "timeline" for error in subtle])
    protocol = draw_protocol(draw, level, allowed_ages, enrolment)
    witnesses: list[int] = []
    if level.amended:
        witnesses = draw.sample([place for place, error in enumerate(errors) if not error], 2)
        early, late = sorted(enrolled[place] for place in witnesses)
        turns = draw.choice(([early + 1], [late], range(early + 1, late + 1)))
        protocol = protocol._replace(amendment=draw_amendment(draw, protocol.limits, turns))

    cases = []
    for place, (age, day, error) in enumerate(zip(ages, enrolled, errors, strict=True)):
        limits = protocol.limits_on(day)
        # An amended bound takes the ages above it along, and leaves none of the others above it.
        shift = limits.max_age - protocol.limits.max_age
        age = age + shift if age > protocol.limits.max_age else min(age, limits.max_age)
        case = _treated(draw, age, day, limits, error)
        if obvious[place] and error == "age":
            case = case._replace(age=None)
        elif obvious[place] and error == "timeline":
            case = case._replace(died=draw.integer(day + 1, case.treated - 1))
        elif place in witnesses and protocol.amendment:
            case = _sound_only_under(
                draw, case, limits, protocol.limits if shift else protocol.amendment.limits
            )
        cases.append(case)
    return protocol, cases


def _spread(draw: Draw, pool: range, outside: Sequence[bool]) -> tuple[list[int], range]:
    """Different values from the pool, and a range that leaves out just those that are marked as outside."""
    values = sorted(draw.sample(pool[1:-1], len(outside)))
    first = draw.integer(0, sum(outside))
    end = first + outside.count(False)
    below, inside, above = values[:first], values[first:end], values[end:]
    least = _between(draw, below[-1] + 1 if below else pool[0], inside[0])
    most = _between(draw, inside[-1], above[0] - 1 if above else pool[-1])
    piles = draw.shuffled(inside), draw.shuffled(below + above)
    return [piles[out].pop() for out in outside], range(least, most + 1)


def _between(draw: Draw, low: int, high: int) -> int:
    """Often an end, which puts a record on the bound or just past it."""
    return draw.choice((low, high)) if draw.chance(0.7) else draw.integer(low, high)


def _treated(draw: Draw, age: int, enrolled: int, limits: Limits, error: ErrorType | None) -> Patient:
    stage = "IV" if error == "exception" else draw.choice(("I", "II", "III", "IV", "IV"))
    indices: Sequence[int] = COMORBIDITIES
    if stage == "IV" and error in ("window", "exception"):
        # With the extension revoked as well, a reader could not tell `window` from `exception`.
        indices = [index for index in indices if limits.revokes(index) == (error == "exception")]
    comorbidity = draw.choice(indices)
    allowed = limits.days_allowed(stage, comorbidity)
    if error in ("window", "exception"):
        delay = allowed + draw.integer(1, 6 if error == "window" else limits.extension)
    else:
        # Proposals that break another rule come close too. Otherwise that would be a sign of a sound one.
        delay = draw.integer(allowed - 2 if draw.chance(0.5) else 3, allowed)
    treated = enrolled + delay
    died = treated + draw.integer(0, draw.choice((3, 20, 200))) if draw.chance(0.4) else None
    return Patient(age, stage, comorbidity, enrolled, treated, died)


def _sound_only_under(draw: Draw, case: Patient, own: Limits, other: Limits) -> Patient:
    """A record that keeps to its own limits and breaks the others, so that the amendment's date matters."""
    if own.max_age > other.max_age:
        return case._replace(age=draw.integer(other.max_age + 1, own.max_age))
    allowed, otherwise = (limits.days_allowed(case.stage, case.comorbidity) for limits in (own, other))
    return case._replace(treated=case.enrolled + draw.integer(otherwise + 1, allowed), died=None)
