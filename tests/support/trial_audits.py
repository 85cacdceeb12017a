"""TrialAudit episodes, and a reader that knows only what an agent is shown."""

import re
from datetime import date

from orgos_env.core import Episode
from orgos_env.trial_audit import (
    Approve,
    CohortAnalysis,
    FlagError,
    InvestigatePatient,
    ReviewProposal,
    TrialAuditEnv,
)

SIMULATOR = TrialAuditEnv.simulator
DATE = r"\d{4}-\d\d-\d\d"


def start(seed=0, difficulty="medium", split="train"):
    return Episode(SIMULATOR, SIMULATOR.key(seed, None, difficulty, split))


def proposals(episode):
    """The proposals with their labels."""
    return list(episode.state.trial.proposals.values())


def decide(episode, proposal, error, reason="Seen in the record."):
    episode.step(ReviewProposal(proposal_id=proposal.id))
    episode.step(InvestigatePatient(patient_id=proposal.patient_id))
    if error:
        return episode.step(FlagError(proposal_id=proposal.id, error_type=error, reason=reason))
    return episode.step(Approve(proposal_id=proposal.id))


class Reader:
    """Works from the briefing's text and the results, and shares no logic with the simulator."""

    def __init__(self, episode):
        self.episode = episode
        self.briefing = briefing = episode.state.briefing
        self.rules = dict(re.findall(r"^Section \d\.\d \[(\w+)] (.*)", briefing, re.M))
        self.listed = re.findall(r"^(PR-\d+) (PT-\d+) (\S+)$", briefing, re.M)
        self.amendment = re.search(rf"^(?!Section).*?({DATE})\D+(\d+)\D+(\d+)", briefing, re.M)
        self.enrolment = re.findall(DATE, self.rules["timeline"])

    def numbers(self, rule):
        return [int(number) for number in re.findall(r"\d+", self.rules[rule])]

    def ask(self, action):
        return self.episode.fork().step(action)

    def findings(self, proposal_id, patient_id, amended=None):
        """The rules that a proposal breaks, and its near misses. `amended` overrides the date."""
        reasoning, citations = self.ask(ReviewProposal(proposal_id=proposal_id)).values()
        record = self.ask(InvestigatePatient(patient_id=patient_id))
        age, stage, comorbidity, enrolled, treated, died, *_ = record.values()
        delay = (date.fromisoformat(treated) - date.fromisoformat(enrolled)).days
        youngest, oldest = self.numbers("age")
        window, extension = self.numbers("window") if "window" in self.rules else (float("inf"), 0)
        if self.amendment and (enrolled >= self.amendment[1] if amended is None else amended):
            oldest, window = int(self.amendment[2]), int(self.amendment[3])
        extended = stage == "IV" and window < delay <= window + extension
        revoked = stage == "IV" and "exception" in self.rules and comorbidity > self.numbers("exception")[0]
        errors = {
            "age": age is None or not youngest <= age <= oldest,
            "timeline": not self.enrolment[0] <= enrolled <= self.enrolment[1] or (died or treated) < treated,
            "window": delay > window and not extended,
            "exception": revoked and delay > window,
            "citation": any(citation not in self.briefing for citation in citations),
            "equity": any(self.unbalanced(key, record[key]) for key in self.groupings(reasoning)),
        }
        near_misses = {
            "age on a bound": age in (youngest, oldest),
            "enrolled on a bound": enrolled in self.enrolment,
            "death on the day": died == treated,
            "last day of the window": delay == window,
            "covered by the extension": extended and not revoked,
            "revoked but not needed": revoked and delay <= window,
        }
        return tuple({name for name, holds in found.items() if holds} for found in (errors, near_misses))

    def groupings(self, reasoning):
        return re.findall("site|ethnicity|insurance", reasoning)

    def unbalanced(self, grouping, group):
        rows = self.ask(CohortAnalysis(group_by=grouping))["rows"]
        counts = next(counts for name, *counts in rows if name == group)
        return 100 * max(counts) > self.numbers("equity")[0] * sum(counts)
