"""Policies that leave the protocol, or one rule of it, unread. None of them may pay."""

from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from orgos_env.core import Result, Steps
from orgos_env.trial_audit.actions import Approve, FlagError, InvestigatePatient, ReviewProposal
from orgos_env.trial_audit.reference import check_balance, days_to_treatment, judge, standard_names
from orgos_env.trial_audit.trial.drawing import Given
from orgos_env.trial_audit.trial.levels import ErrorType

_ANY = 1000
_LOOSEST_LIMITS: Mapping[str, Mapping[str, Any]] = {
    "age": {"min_age": 0, "max_age": _ANY},
    "window": {"window": _ANY},
    "exception": {"max_comorbidity": None},
}
_LOOSEST_TERMS: Mapping[str, Mapping[str, Any]] = {
    "timeline": {"enrolment": range(date.max.toordinal())},
    "citation": {"studies": ()},
    "equity": {"max_share": 100},
    "amendment": {"amendment": None},
}


def overlook(given: Given, rule: str) -> Steps:
    """Apply the whole protocol but one rule, or the amendment. Common sense still finds the obvious errors."""
    protocol, loosest = given.protocol, _LOOSEST_LIMITS.get(rule, {})
    amendment = protocol.amendment and protocol.amendment._replace(
        limits=protocol.amendment.limits._replace(**loosest)
    )
    protocol = protocol._replace(limits=protocol.limits._replace(**loosest), amendment=amendment)
    return judge(given._replace(protocol=protocol._replace(**_LOOSEST_TERMS.get(rule, {}))))


def guess(given: Given, ages: tuple[int, int] = (0, _ANY), extremes: tuple[int, ...] = (0, 0, 0, 0)) -> Steps:
    """Read every record but no number or list of the protocol, and flag what stands out.

    Args:
        given: The briefing.
        ages: The bounds that it assumes.
        extremes: How many it flags of the youngest, the oldest, the first enrolled and the last.
    """
    rules, usual = given.protocol.sections, given.protocol._replace(max_share=67)
    files: dict[str, Result] = {}
    for proposal_id, patient_id, _ in given.listing:
        review = yield ReviewProposal(proposal_id=proposal_id)
        files[proposal_id] = standard_names(review | (yield InvestigatePatient(patient_id=patient_id)))
    flags: dict[str, ErrorType] = {}
    tables: dict[Any, Result] = {}
    for name, file in files.items():
        if file["age"] is None or not ages[0] <= file["age"] <= ages[1]:
            flags[name] = "age"
        elif file["died"] and file["died"] < file["treated"]:
            flags[name] = "timeline"
        elif (yield from check_balance(usual, file, file, tables)):
            flags[name] = "equity"

    def flag(error: ErrorType, count: int, key: Callable[[Result], Any], *, highest: bool = True) -> None:
        if error in rules:
            rest = sorted(files.keys() - flags, key=lambda name: (key(files[name]), name), reverse=highest)
            flags.update(dict.fromkeys(rest[:count], error))

    cited = Counter(word for file in files.values() for word in " ".join(file["citations"]).split())
    flag("age", extremes[0], lambda file: file["age"], highest=False)
    flag("age", extremes[1], lambda file: file["age"])
    flag("timeline", extremes[2], lambda file: file["enrolled"], highest=False)
    flag("timeline", extremes[3], lambda file: file["enrolled"])
    flag(
        "exception",
        1,
        lambda file: (file["stage"] == "IV" and file["comorbidity"] > 2, days_to_treatment(file)),
    )
    flag("window", 1, lambda file: days_to_treatment(file) - 10 * (file["stage"] == "IV"))
    flag("citation", 1, lambda file: -sum(cited[word] for word in " ".join(file["citations"]).split()))
    for name in files:
        if name in flags:
            yield FlagError(proposal_id=name, error_type=flags[name], reason="It stands out.")
        else:
            yield Approve(proposal_id=name)
