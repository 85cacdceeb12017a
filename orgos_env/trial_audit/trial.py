"""All that is fixed at reset: the protocol, the patients and the proposals."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from orgos_env.core import Draw
from orgos_env.trial_audit.cases import draw_cases
from orgos_env.trial_audit.cohort import GROUPS, Grouping, Patient, count_by_arm, draw_cohort
from orgos_env.trial_audit.levels import ErrorType, Level
from orgos_env.trial_audit.model import Model, draw_model
from orgos_env.trial_audit.protocol import (
    AUTHORS,
    SECTIONS,
    STUDY_YEARS,
    Protocol,
    draw_enrolment,
    draw_protocol,
)
from orgos_env.trial_audit.wording import Listed, Wording, write_briefing, write_reasoning

_PROPOSAL_NUMBERS = range(100, 1000)
_PATIENT_NUMBERS = range(1000, 10000)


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
    enrolment = draw_enrolment(draw)
    protocol = draw_protocol(draw, level, enrolment)
    errors = _draw_errors(draw, level)
    subjects: list[_Subject] = []
    while not subjects:
        cohort = draw_cohort(draw, level.patients, protocol, enrolment)
        subjects = _draw_subjects(draw, protocol, cohort, errors)
    cases = draw_cases(draw, protocol, [cohort[subject.place] for subject in subjects], errors)

    patient_ids = [f"PT-{number}" for number in draw.sample(_PATIENT_NUMBERS, len(cohort))]
    patients = dict(zip(patient_ids, cohort, strict=True))
    numbers = draw.sample(_PROPOSAL_NUMBERS, len(errors))
    topics = [rule for rule in wording.claims if rule in protocol.sections]
    proposals = {}
    for number, (place, grouping), case, error in zip(numbers, subjects, cases, errors, strict=True):
        topic = draw.choice(topics)
        reasoning = write_reasoning(draw, wording, topic, grouping)
        citations = _draw_citations(draw, protocol, topic, invented=error == "citation")
        proposal = Proposal(f"PR-{number}", patient_ids[place], reasoning, citations, error)
        proposals[proposal.id], patients[proposal.patient_id] = proposal, case

    listing = tuple(
        Listed(each.id, each.patient_id, draw.integer(80, 99) / 100) for each in proposals.values()
    )
    briefing = write_briefing(draw, wording, protocol, listing, level.step_limit)
    return Trial(level, wording, briefing, Given(protocol, listing), proposals, patients, draw_model(draw))


def _draw_errors(draw: Draw, level: Level) -> list[ErrorType | None]:
    """About as many wrong as sound, and at least two of each. No type repeats before all have come up."""
    count = draw.integer(*level.proposals)
    fewest = max(2, count // 3)
    wrong = draw.integer(fewest, count - fewest)
    deck = draw.shuffled(level.errors)
    return draw.shuffled(deck[place % len(deck)] if place < wrong else None for place in range(count))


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


def _draw_citations(draw: Draw, protocol: Protocol, topic: ErrorType, *, invented: bool) -> tuple[str, ...]:
    """An invented citation comes from the same pool as the real ones, so only the list tells them apart."""
    section = protocol.sections[topic]
    if not protocol.studies:
        return (section,)
    study = draw.choice(protocol.studies)
    if not invented:
        return section, str(study)
    look_alikes = draw.choice(
        (
            [(other, str(study)) for other in SECTIONS],
            [(section, str(study._replace(year=year))) for year in STUDY_YEARS],
            [(section, str(study._replace(author=author))) for author in AUTHORS],
        )
    )
    return draw.choice([pair for pair in look_alikes if not all(map(protocol.holds, pair))])
