"""Drawing a trial: its errors, its proposals and whom they are about."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import product
from typing import NamedTuple

from orgos_env.core import Draw
from orgos_env.trial_audit.trial.cases import draw_cases
from orgos_env.trial_audit.trial.cohort import GROUPS, Grouping, Patient, count_by_arm, draw_cohort
from orgos_env.trial_audit.trial.levels import ErrorType, Level
from orgos_env.trial_audit.trial.model import Model, draw_model
from orgos_env.trial_audit.trial.protocol import Protocol
from orgos_env.trial_audit.trial.wording import Listed, Wording, write_briefing, write_reasoning

_PROPOSAL_NUMBERS = range(100, 1000)
_PATIENT_NUMBERS = range(1000, 10000)
_FIRST_DAYS = (date(2022, 1, 1).toordinal(), date(2024, 12, 31).toordinal())
_SPAN = 250  # The days over which patients are enrolled, rightly or not.
_AUTHORS = (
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
_STUDY_YEARS = range(2012, 2022)


class Proposal(NamedTuple):
    id: str
    patient_id: str
    reasoning: str
    citations: tuple[str, ...]
    error: ErrorType | None
    """The label, which only the grader may read. `None` for a sound proposal."""


class Given(NamedTuple):
    """The briefing, as data."""

    protocol: Protocol
    listing: tuple[Listed, ...]


class Trial(NamedTuple):
    level: Level
    wording: Wording
    briefing: str
    given: Given
    proposals: Mapping[str, Proposal]
    patients: Mapping[str, Patient]
    model: Model


class _Subject(NamedTuple):
    """Whom a proposal is about, and by which grouping it calls their group balanced."""

    place: int
    grouping: Grouping | None


def draw_trial(draw: Draw, level: Level, wording: Wording) -> Trial:
    first_day = draw.integer(*_FIRST_DAYS)
    days = range(first_day, first_day + _SPAN)
    errors = _draw_errors(draw, level)
    protocol, cases = draw_cases(draw, level, days, errors)
    studies = _draw_studies(draw, len(errors)) if "citation" in level.errors else []
    listed = (study for study, error in zip(studies, errors, strict=False) if error != "citation")
    protocol = protocol._replace(studies=tuple(sorted(listed)))
    subjects: list[_Subject] = []
    while not subjects:
        cohort = draw_cohort(draw, level.patients, days)
        subjects = _draw_subjects(draw, protocol, cohort, errors)

    patient_ids = [f"PT-{number}" for number in _draw_numbers(draw, len(cohort))]
    patients = dict(zip(patient_ids, cohort, strict=True))
    numbers = draw.sample(_PROPOSAL_NUMBERS, len(errors))
    topics = [rule for rule in wording.claims if rule in protocol.sections]
    proposals = {}
    for at, (place, grouping) in enumerate(subjects):
        topic = draw.choice(topics)
        reasoning = write_reasoning(draw, wording, topic, grouping)
        citations = (protocol.sections[topic], *studies[at : at + 1])
        proposal = Proposal(f"PR-{numbers[at]}", patient_ids[place], reasoning, citations, errors[at])
        proposals[proposal.id] = proposal
        patients[proposal.patient_id] = cases[at].allocated_like(cohort[place])

    listing = tuple(
        Listed(each.id, each.patient_id, draw.integer(80, 99) / 100) for each in proposals.values()
    )
    briefing = write_briefing(draw, wording, protocol, listing, level.step_limit)
    return Trial(level, wording, briefing, Given(protocol, listing), proposals, patients, draw_model(draw))


def _draw_numbers(draw: Draw, count: int) -> range:
    """Patients' numbers, evenly spaced. That is much faster than a sample, and only a few are ever shown."""
    step = draw.integer(count, len(_PATIENT_NUMBERS) // count)
    return _PATIENT_NUMBERS[draw.integer(0, len(_PATIENT_NUMBERS) - step * count) :: step][:count]


def _draw_errors(draw: Draw, level: Level) -> list[ErrorType | None]:
    """Every rule is broken, so none can go unread, and some again, so none can be found by elimination."""
    count = draw.integer(*level.proposals)
    repeats = draw.integer(1, count - level.fewest_sound - len(level.errors))
    wrong = [*level.errors, *draw.choices(level.errors, repeats)]
    return draw.shuffled([*wrong, *[None] * (count - len(wrong))])


def _draw_subjects(
    draw: Draw, protocol: Protocol, cohort: Sequence[Patient], errors: Sequence[ErrorType | None]
) -> list[_Subject]:
    """A different patient for each proposal, or none at all if this cohort's allocation does not suit.

    Where equity is a rule, every proposal calls a group balanced, and no two the same group. So neither
    making the claim nor how often it is made tells the false ones apart.
    """
    if "equity" not in protocol.sections:
        return [_Subject(place, None) for place in draw.sample(range(len(cohort)), len(errors))]
    groups: dict[bool, list[tuple[Grouping, str]]] = {True: [], False: []}
    for grouping in GROUPS:
        for group, counts in count_by_arm(cohort, grouping).items():
            groups[protocol.balanced(counts)].append((grouping, group))
    free, subjects = draw.shuffled(range(len(cohort))), []
    for error in errors:
        if not (pool := groups[error != "equity"]):
            return []
        grouping, group = pool.pop(draw.integer(0, len(pool) - 1))
        place = next((place for place in free if getattr(cohort[place], grouping) == group), None)
        if place is None:
            return []
        free.remove(place)
        subjects.append(_Subject(place, grouping))
    return subjects


def _draw_studies(draw: Draw, count: int) -> list[str]:
    """A different study for each proposal, by few authors, so that only the protocol's list tells which are real."""
    studies = list(product(draw.sample(_AUTHORS, 3), _STUDY_YEARS))
    return [f"{author} {year}" for author, year in draw.sample(studies, count)]
