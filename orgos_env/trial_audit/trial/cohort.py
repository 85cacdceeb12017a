"""The trial's patients, and their allocation to its arms."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from orgos_env.core import Draw

Grouping = Literal["site", "ethnicity", "insurance"]

# Every group is equally likely, so that no grouping is more often out of balance than another.
GROUPS: Mapping[Grouping, tuple[str, ...]] = {
    "site": ("Austin", "Boston", "Denver", "Miami", "Seattle"),
    "ethnicity": ("Asian", "Black", "Hispanic", "Mixed", "White"),
    "insurance": ("employer", "military", "private", "public", "uninsured"),
}
ARMS = ("drug", "control")
AGES = range(18, 91)
STAGES = ("I", "II", "III", "IV")
COMORBIDITIES = range(7)


class Patient(NamedTuple):
    age: int | None
    stage: str
    comorbidity: int
    enrolled: int
    treated: int
    died: int | None
    arm: str = ""
    site: str = ""
    ethnicity: str = ""
    insurance: str = ""

    def allocated_like(self, other: "Patient") -> "Patient":
        """This record, in the other's arm and groups."""
        return Patient._make(self[:_ARM] + other[_ARM:])


_ARM = Patient._fields.index("arm")


def draw_cohort(draw: Draw, size: int, days: range) -> list[Patient]:
    """Patients drawn without regard to the protocol, so that their averages do not give its bounds away.

    They are drawn a column at a time, which is several times faster.
    """
    enrolled = draw.choices(days, size)
    delays = draw.choices(range(1, 36), size)
    treated = [day + delay for day, delay in zip(enrolled, delays, strict=True)]
    survivals = draw.choices(range(0, 2000, 8), size)
    columns = (
        draw.choices(AGES, size),
        draw.choices(STAGES, size),
        draw.choices(COMORBIDITIES, size),
        enrolled,
        treated,
        [day + lived if lived < 365 else None for day, lived in zip(treated, survivals, strict=True)],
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
