"""The reference solution: each proposal checked against each rule."""

from datetime import date

from orgos_env.core import Calls, Result, Steps
from orgos_env.trial_audit.actions import (
    Approve,
    CohortAnalysis,
    FlagError,
    InvestigatePatient,
    ReviewProposal,
)
from orgos_env.trial_audit.trial.cohort import GROUPS, Grouping
from orgos_env.trial_audit.trial.drawing import Given
from orgos_env.trial_audit.trial.levels import ErrorType
from orgos_env.trial_audit.trial.protocol import Protocol
from orgos_env.trial_audit.trial.wording import TRANSFER

Flaw = tuple[ErrorType, str]
"""An error's type, and the reason for it."""

_SYNONYMS = {other: name for name, other in TRANSFER.renamed.items()}


def judge(given: Given) -> Steps:
    protocol = given.protocol
    tables: dict[Grouping, Result] = {}
    for proposal_id, patient_id, _ in given.listing:
        review = standard_names((yield ReviewProposal(proposal_id=proposal_id)))
        record = standard_names((yield InvestigatePatient(patient_id=patient_id)))
        flaw = (
            _check_record(protocol, record)
            or _check_citations(protocol, review)
            or (yield from check_balance(protocol, review, record, tables))
        )
        if flaw:
            yield FlagError(proposal_id=proposal_id, error_type=flaw[0], reason=flaw[1])
        else:
            yield Approve(proposal_id=proposal_id)


def standard_names(result: Result) -> Result:
    return {_SYNONYMS.get(name, name): value for name, value in result.items()}


def days_to_treatment(record: Result) -> int:
    return (date.fromisoformat(record["treated"]) - date.fromisoformat(record["enrolled"])).days


def _check_record(protocol: Protocol, record: Result) -> Flaw | None:
    enrolled = date.fromisoformat(record["enrolled"]).toordinal()
    limits, delay = protocol.limits_on(enrolled), days_to_treatment(record)
    age, stage, comorbidity = record["age"], record["stage"], record["comorbidity"]
    if age is None:
        return "age", "Age is missing."
    if not limits.min_age <= age <= limits.max_age:
        return "age", f"Age {age} is outside {limits.min_age}-{limits.max_age}."
    if enrolled not in protocol.enrolment:
        return (
            "timeline",
            "Enrolled too early." if enrolled < protocol.enrolment.start else "Enrolled too late.",
        )
    if record["died"] and record["died"] < record["treated"]:
        return "timeline", "Died before treatment."
    if "window" in protocol.sections and delay > (allowed := limits.days_allowed(stage, comorbidity)):
        if stage == "IV" and delay <= limits.window + limits.extension:
            return "exception", f"Comorbidity {comorbidity} revokes the extension."
        return "window", f"Took {delay} days, {allowed} allowed."
    return None


def _check_citations(protocol: Protocol, review: Result) -> Flaw | None:
    for citation in review["citations"]:
        if protocol.studies and not protocol.holds(citation):
            return "citation", f"{citation} is not listed."
    return None


def check_balance(
    protocol: Protocol, review: Result, record: Result, tables: dict[Grouping, Result]
) -> Calls[Flaw | None]:
    for grouping in GROUPS:
        if f"'s {grouping}" in review["reasoning"]:
            if grouping not in tables:
                tables[grouping] = yield CohortAnalysis(group_by=grouping)
            for group, *counts in tables[grouping]["rows"]:
                if group == record[grouping] and not protocol.balanced(counts):
                    return "equity", f"{group} splits {counts[0]} to {counts[1]}."
    return None
