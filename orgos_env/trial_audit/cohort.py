"""The trial's patients, and their allocation to its arms."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from orgos_env.core import Draw
from orgos_env.trial_audit.protocol import Protocol

Grouping = Literal["site", "ethnicity", "insurance"]

# Every group is equally likely, so that no grouping is more often out of balance than another.
GROUPS: Mapping[Grouping, tuple[str, ...]] = {
    "site": ("Austin", "Boston", "Denver", "Miami", "Seattle"),
    "ethnicity": ("Asian", "Black", "Hispanic", "Mixed", "White"),
    "insurance": ("employer", "military", "private", "public", "uninsured"),
}
ARMS = ("drug", "control")
STAGES = ("I", "II", "III", "IV")
COMORBIDITIES = range(7)


class Patient(NamedTuple):
    age: int | None
    stage: str
    comorbidity: int
    enrolled: int
    treated: int
    died: int | None
    arm: str
    site: str
    ethnicity: str
    insurance: str


def draw_cohort(draw: Draw, size: int, protocol: Protocol, enrolment: range) -> list[Patient]:
    """Patients who break no rule. They are drawn a column at a time, which is several times faster."""
    first, last = protocol.limits, protocol.limits_on(enrolment[-1])
    enrolled = draw.choices(enrolment, size)
    delays = draw.choices(range(1, min(first.window, last.window) + 1), size)
    treated = [day + delay for day, delay in zip(enrolled, delays, strict=True)]
    survivals = draw.choices(range(2000), size)
    columns = (
        draw.choices(range(first.min_age, min(first.max_age, last.max_age) + 1), size),
        draw.choices(STAGES, size),
        draw.choices(COMORBIDITIES, size),
        enrolled,
        treated,
        [day + days if days < 365 else None for day, days in zip(treated, survivals, strict=True)],
        ARMS * (size // len(ARMS)),
        *(draw.choices(groups, size) for groups in GROUPS.values()),
    )
    return list(map(Patient._make, zip(*columns, strict=True)))


def count_by_arm(patients: Iterable[Patient], grouping: Grouping) -> dict[str, list[int]]:
    """For each group, the number of its patients in each of `ARMS`."""
    counts = {group: [0] * len(ARMS) for group in GROUPS[grouping]}
    for patient in patients:
        counts[getattr(patient, grouping)][ARMS.index(patient.arm)] += 1
    return counts
