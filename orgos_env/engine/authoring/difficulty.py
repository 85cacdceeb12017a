"""A difficulty is only a named set of switches."""

from dataclasses import dataclass, replace
from typing import Literal

Drift = Literal["none", "start", "mid_episode"]

FAULTS_PER_EPISODE = 2


@dataclass(frozen=True, kw_only=True)
class Difficulty:
    """The switches, all off by default, so that `Difficulty(api_faults=True)` isolates one effect.

    Attributes:
        checklist: The briefing lists the steps.
        near_misses: Each target has look-alikes.
        schema_drift: Fields are renamed from the start, or also in mid-episode.
        schema_hints: The briefing gives the names that hold at the start.
        policy_drift: Rules change from the start, or also in mid-episode.
        decline_rate: The share of requests that must be declined.
        api_faults: Rate limits, transient errors, timeouts after a write, and rows repeated across pages.
        uncertain_timeouts: With `api_faults`, half the writes that time out did not go through, and repeating
            one that did is not safe.
        dated_remarks: Reads always show `remark`, and only its dates tell a stop in force from a lifted one.
        variants: Each workflow gives way to its harder variant, if the environment has one.
    """

    checklist: bool = False
    near_misses: bool = False
    schema_drift: Drift = "none"
    schema_hints: bool = False
    policy_drift: Drift = "none"
    decline_rate: float = 0.0
    api_faults: bool = False
    uncertain_timeouts: bool = False
    dated_remarks: bool = False
    variants: bool = False

    @property
    def fault_calls(self) -> int:
        """The calls that faults may cost."""
        return FAULTS_PER_EPISODE if self.api_faults else 0


_MEDIUM = Difficulty(near_misses=True, schema_drift="start", schema_hints=True, policy_drift="start")
_HARD = replace(_MEDIUM, schema_hints=False, policy_drift="mid_episode", decline_rate=0.15)
_EXPERT = replace(_HARD, schema_drift="mid_episode", api_faults=True)

DIFFICULTIES = {
    "easy": Difficulty(checklist=True),
    "medium": _MEDIUM,
    "hard": _HARD,
    "expert": _EXPERT,
    "master": replace(_EXPERT, decline_rate=0.08, uncertain_timeouts=True, dated_remarks=True, variants=True),
}
