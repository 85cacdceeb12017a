"""How a stored episode's score came about."""

import math

from orgos_env.core import Grade
from tool_envs.records import EpisodeRecord

_PROGRESS = {
    **dict.fromkeys(("progress", "completion"), "This is the progress."),
    "workflow_completion": "This is the progress: the share of goals that hold.",
    "errors_caught": "A factor of progress: the share of wrong proposals that were flagged rightly.",
    "sound_approved": "A factor of progress: the share of sound proposals that were approved.",
}
MEANINGS = _PROGRESS | {
    "quality": "This is the quality.",
    "efficiency": "Part of quality: 1 within the call budget, then falling to 0 at the step limit.",
    "rule_compliance": "Part of quality: 1, halved by each violation.",
    "schema_adaptation": "Part of quality: it falls with each write that used a field's outdated name.",
    "policy_drift_handling": "Part of quality: 0 if a rule that changed during the episode was broken.",
    "closing": "Part of quality: 1 if the request was closed, with no false claim.",
    "questions": "Part of quality: 1, halved by each question that was needless or could not be answered.",
    "wellbeing": "Part of quality: it falls with overwork.",
    "damage": "The number of records damaged, which counts as harm.",
    "precision": "In a domain, part of quality: 0 once a wrong value is written. TrialAudit does not score it.",
    **dict.fromkeys(("recall", "finished"), "For information. It is not scored."),
}
"""What the parts of a breakdown do. One that is not listed is shown as a bare number."""

# Asked of the one copy of the formula.
_FAILURE = Grade(1, 1, {"goal": False}, {}).score
_HARM = Grade(1, 1, {}, {}, violations=("rule",)).score / _FAILURE


def factors(record: EpisodeRecord) -> list[tuple[str, float]]:
    """Named numbers whose product is the score. There are none if the core's formula cannot have given it."""
    harm = _HARM ** (len(record.violations) + len(record.damage))
    outcome = 1.0 if record.success else _FAILURE
    if record.score is None or not harm or (work := record.score / harm / outcome) > 1 + 1e-6:
        return []
    named = [("progress × quality", work)]  # noqa: RUF001
    parts = [value for name, value in record.breakdown.items() if name in _PROGRESS]
    if parts and work - 1e-6 <= (progress := math.prod(parts)) <= 1:
        # Quality is not stored, and without progress it cannot be worked out.
        named = [("progress", progress), *([("quality", work / progress)] if progress > 0 else [])]
    named += [
        ("harm" if harm < 1 else "no harm", harm),
        ("success" if record.success else "failure", outcome),
    ]
    return [(name, round(value, 3)) for name, value in named]
