"""The records of the proposed patients: close to the limits, and past one of them at most."""

from collections.abc import Sequence

from orgos_env.core import Draw
from orgos_env.trial_audit.cohort import COMORBIDITIES, Patient
from orgos_env.trial_audit.levels import ErrorType
from orgos_env.trial_audit.protocol import Amendment, Limits, Protocol

_GAPS = (0, 2, 9, 30, 60)  # Days between an enrolment and the turn from one set of limits to the other.


def draw_cases(
    draw: Draw, protocol: Protocol, patients: Sequence[Patient], errors: Sequence[ErrorType | None]
) -> list[Patient]:
    """Rewrite each patient's record to show its error and no other."""
    cases, amendment = [], protocol.amendment
    for patient, error in zip(patients, errors, strict=True):
        # Wrong proposals get near misses too. Otherwise a near miss would be a sign of a sound one.
        enrolled = _day_near(draw, amendment, after=draw.chance(0.5)) if amendment else patient.enrolled
        limits = protocol.limits_on(enrolled)
        cases.append(_with_error(draw, _with_near_misses(draw, patient, enrolled, limits), limits, error))
    if amendment:
        early, late = draw.sample([place for place, error in enumerate(errors) if not error], 2)
        old, new = protocol.limits, amendment.limits
        cases[early] = _sound_only_under(
            draw, cases[early], _day_near(draw, amendment, after=False), old, new
        )
        cases[late] = _sound_only_under(draw, cases[late], _day_near(draw, amendment, after=True), new, old)
    return cases


def _day_near(draw: Draw, amendment: Amendment, *, after: bool) -> int:
    gap = draw.choice(_GAPS)
    return amendment.day + gap if after else amendment.day - 1 - gap


def _with_near_misses(draw: Draw, patient: Patient, enrolled: int, limits: Limits) -> Patient:
    age = draw.choice((limits.min_age, limits.max_age)) if draw.chance(0.35) else patient.age
    stage = "IV" if draw.chance(0.25) else patient.stage
    allowed = limits.days_allowed(stage, patient.comorbidity)
    treated = enrolled + draw.integer(allowed - 2 if draw.chance(0.5) else 3, allowed)
    died = treated + draw.integer(0, draw.choice((3, 20, 200))) if draw.chance(0.4) else None
    return patient._replace(age=age, stage=stage, enrolled=enrolled, treated=treated, died=died)


def _with_error(draw: Draw, patient: Patient, limits: Limits, error: ErrorType | None) -> Patient:
    match error:
        case "age":
            years = draw.integer(1, 4)
            return patient._replace(age=draw.choice((None, limits.min_age - years, limits.max_age + years)))
        case "timeline":
            return patient._replace(died=draw.integer(patient.enrolled + 1, patient.treated - 1))
        case "window":
            # With the extension revoked as well, a reader could not tell this error from `exception`.
            if patient.stage == "IV" and limits.revokes(patient.comorbidity):
                patient = patient._replace(comorbidity=_comorbidity(draw, limits, revoking=False))
            allowed = limits.days_allowed(patient.stage, patient.comorbidity)
            return _rescheduled(patient, patient.enrolled, allowed + draw.integer(1, 6))
        case "exception":
            patient = patient._replace(stage="IV", comorbidity=_comorbidity(draw, limits, revoking=True))
            return _rescheduled(patient, patient.enrolled, limits.window + draw.integer(1, limits.extension))
    return patient


def _sound_only_under(draw: Draw, patient: Patient, enrolled: int, own: Limits, other: Limits) -> Patient:
    """A record that keeps to its own limits and breaks the others, so that the amendment's date matters."""
    youngest = other.max_age + 1 if own.max_age > other.max_age else own.min_age
    allowed = own.days_allowed(patient.stage, patient.comorbidity)
    earliest = other.days_allowed(patient.stage, patient.comorbidity) + 1 if own.window > other.window else 3
    patient = patient._replace(age=draw.integer(youngest, own.max_age))
    return _rescheduled(patient, enrolled, draw.integer(earliest, allowed))


def _comorbidity(draw: Draw, limits: Limits, *, revoking: bool) -> int:
    return draw.choice([index for index in COMORBIDITIES if limits.revokes(index) == revoking])


def _rescheduled(patient: Patient, enrolled: int, delay: int) -> Patient:
    """Move the treatment, and any death along with it."""
    treated = enrolled + delay
    died = None if patient.died is None else patient.died + treated - patient.treated
    return patient._replace(enrolled=enrolled, treated=treated, died=died)
