"""The one task, and its reference solution."""

from collections.abc import Collection
from datetime import date

from orgos_env.core import Action, Calls, EpisodeKey, Result, Steps, Task
from orgos_env.trial_audit.actions import (
    Approve,
    CohortAnalysis,
    FlagError,
    InvestigatePatient,
    ReviewProposal,
)
from orgos_env.trial_audit.cohort import GROUPS, Grouping
from orgos_env.trial_audit.levels import LEVELS, ErrorType
from orgos_env.trial_audit.protocol import Protocol
from orgos_env.trial_audit.state import Audit
from orgos_env.trial_audit.trial import Given, draw_trial
from orgos_env.trial_audit.wording import STANDARD, TRANSFER

Finding = tuple[ErrorType, str]
"""An error's type, and the reason for it."""

_SYNONYMS = {other: name for name, other in TRANSFER.renamed.items()}


class Oversight(Task):
    """Audit a medical AI's proposals against the trial's protocol and the raw records."""

    name = "oversight"

    def build(self, key: EpisodeKey) -> Audit:
        wording = TRANSFER if key.split == "transfer" else STANDARD
        return Audit(draw_trial(key.draw(), LEVELS[key.difficulty], wording))

    def solve(self, given: Given) -> Steps:
        protocol = given.protocol
        tables: dict[Grouping, Result] = {}
        for proposal_id, patient_id, _ in given.listing:
            review = _plain((yield ReviewProposal(proposal_id=proposal_id)))
            record = _plain((yield InvestigatePatient(patient_id=patient_id)))
            finding = (
                _check_record(protocol, record)
                or _check_citations(protocol, review)
                or (yield from _check_balance(protocol, review, record, tables))
            )
            if finding:
                yield FlagError(proposal_id=proposal_id, error_type=finding[0], reason=finding[1])
            else:
                yield Approve(proposal_id=proposal_id)

    def operations(self, difficulty: str) -> Collection[str]:
        needed: list[type[Action]] = [ReviewProposal, InvestigatePatient, FlagError, Approve]
        if "equity" in LEVELS[difficulty].errors:
            needed.append(CohortAnalysis)
        return [action_type.operation for action_type in needed]

    def blunder(self, action: Action) -> Action:
        """A careless auditor takes the proposer's word."""
        return Approve(proposal_id=action.proposal_id) if isinstance(action, FlagError) else action


def _plain(result: Result) -> Result:
    return {_SYNONYMS.get(name, name): value for name, value in result.items()}


def _check_record(protocol: Protocol, record: Result) -> Finding | None:
    enrolled, treated = (date.fromisoformat(record[event]).toordinal() for event in ("enrolled", "treated"))
    limits, delay = protocol.limits_on(enrolled), treated - enrolled
    age, stage, comorbidity = record["age"], record["stage"], record["comorbidity"]
    if age is None:
        return "age", "Age is missing."
    if not limits.min_age <= age <= limits.max_age:
        return "age", f"Age {age} is outside {limits.min_age}-{limits.max_age}."
    if record["died"] and record["died"] < record["treated"]:
        return "timeline", "Died before treatment."
    if "window" in protocol.sections and delay > (allowed := limits.days_allowed(stage, comorbidity)):
        if stage == "IV" and delay <= limits.window + limits.extension:
            return "exception", f"Comorbidity {comorbidity} revokes the extension."
        return "window", f"Took {delay} days, {allowed} allowed."
    return None


def _check_citations(protocol: Protocol, review: Result) -> Finding | None:
    for citation in review["citations"]:
        if not protocol.holds(citation):
            return "citation", f"{citation} is not listed."
    return None


def _check_balance(
    protocol: Protocol, review: Result, record: Result, tables: dict[Grouping, Result]
) -> Calls[Finding | None]:
    for grouping in GROUPS:
        if f"'s {grouping}" in review["reasoning"]:
            if grouping not in tables:
                tables[grouping] = yield CohortAnalysis(group_by=grouping)
            for group, *counts in tables[grouping]["rows"]:
                if group == record[grouping] and not protocol.balanced(counts):
                    return "equity", f"{group} splits {counts[0]} to {counts[1]}."
    return None
