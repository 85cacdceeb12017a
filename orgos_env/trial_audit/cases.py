"""The records of the proposed patients: close to the limits, and past one of them at most."""

from collections.abc import Sequence

from orgos_env.core import Draw
from orgos_env.trial_audit.cohort import COMORBIDITIES, Patient
from orgos_env.trial_audit.levels import ErrorType
from orgos_env.trial_audit.protocol import Amendment, Limits, Protocol


def draw_cases(
    draw: Draw, protocol: Protocol, patients: Sequence[Patient], errors: Sequence[ErrorType | None]
) -> list[Patient]:
    """Rewrite each patient's record to show its error and no other."""
    cases = []
    for patient, error in zip(patients, errors, strict=True):
        limits = protocol.limits_on(patient.enrolled)
        # Wrong proposals get near misses too. Otherwise a near miss would be a sign of a sound one.
        cases.append(_with_error(draw, _with_near_misses(draw, patient, limits), limits, error))
    if protocol.amendment:
        before, after = draw.sample([index for index, error in enumerate(errors) if not error], 2)
        cases[before], cases[after] = _either_side(
            draw, protocol, protocol.amendment, cases[before], cases[after]
        )
    return cases


def _with_near_misses(draw: Draw, patient: Patient, limits: Limits) -> Patient:
    age = draw.choice((limits.min_age, limits.max_age)) if draw.chance(0.35) else patient.age
    stage = "IV" if draw.chance(0.25) else patient.stage
    allowed = limits.days_allowed(stage, patient.comorbidity)
    treated = patient.enrolled + draw.integer(allowed - 2 if draw.chance(0.5) else 3, allowed)
    died = treated + draw.integer(0, draw.choice((3, 20, 200))) if draw.chance(0.4) else None
    return patient._replace(age=age, stage=stage, treated=treated, died=died)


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


def _either_side(
    draw: Draw, protocol: Protocol, amendment: Amendment, before: Patient, after: Patient
) -> tuple[Patient, Patient]:
    """Two sound cases, close to the amendment's date, that each look wrong under the other's limits."""

    def place(patient: Patient, enrolled: int, own: Limits, other: Limits) -> Patient:
        lowest = other.max_age + 1 if own.max_age > other.max_age else own.min_age
        allowed = own.days_allowed(patient.stage, patient.comorbidity)
        slack = own.window - other.window - 1 if own.window > other.window else allowed - 1
        patient = patient._replace(age=draw.integer(lowest, own.max_age))
        return _rescheduled(patient, enrolled, allowed - draw.integer(0, slack))

    gaps = (0, 2, 9, 30, 60)
    return (
        place(before, amendment.day - 1 - draw.choice(gaps), protocol.limits, amendment.limits),
        place(after, amendment.day + draw.choice(gaps), amendment.limits, protocol.limits),
    )


def _comorbidity(draw: Draw, limits: Limits, *, revoking: bool) -> int:
    return draw.choice([index for index in COMORBIDITIES if limits.revokes(index) == revoking])


def _rescheduled(patient: Patient, enrolled: int, delay: int) -> Patient:
    """Move the treatment, and any death along with it."""
    treated = enrolled + delay
    died = None if patient.died is None else patient.died + treated - patient.treated
    return patient._replace(enrolled=enrolled, treated=treated, died=died)
