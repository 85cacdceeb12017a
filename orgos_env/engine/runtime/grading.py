"""The grade of an episode."""

from orgos_env.core import Grade
from orgos_env.core.grade import efficiency
from orgos_env.engine.runtime.ledger import Ledger
from orgos_env.engine.runtime.slips import judge_slips

_SLIP_COST = 0.10
_LEAST_QUALITY = 0.65  # Of a success. See `Grade`.


def grade(ledger: Ledger, calls: int) -> Grade:
    goals, outline = _goals(ledger), ledger.plan.outline
    progress = sum(goals.values()) / len(goals)
    slips = judge_slips(ledger)
    damage = tuple(dict.fromkeys(ledger.damage + slips.damage))
    # No result reports a slip, so one that is left standing must cost more than a violation in the open.
    compliance = 0.0 if slips.violations else 0.5 ** len(ledger.violations)
    adaptation = 1 - ledger.stale_writes / (ledger.field_writes or 1)
    thrift = efficiency(calls - ledger.free_calls, outline.call_budget, outline.step_limit)
    drift = float(not ledger.broke_changed_rule)
    quality = 0.30 + 0.25 * compliance + 0.20 * adaptation + 0.15 * thrift + 0.10 * drift
    if slips.corrected and quality > _LEAST_QUALITY:
        quality = max(quality - _SLIP_COST, _LEAST_QUALITY)
    breakdown = {
        "workflow_completion": progress,
        "damage": float(len(damage)),
        "rule_compliance": compliance,
        "schema_adaptation": adaptation,
        "efficiency": thrift,
        "policy_drift_handling": drift,
    }
    violations = ledger.violations + slips.violations + ledger.false_claims
    return Grade(progress, round(quality, 9), goals, breakdown, violations, damage)


def _goals(ledger: Ledger) -> dict[str, bool]:
    goals, cases, world = {}, ledger.plan.cases, ledger.world
    for index, case in enumerate(cases):
        suffix = f": request {index + 1}" if len(cases) > 1 else ""
        if case.blocker:
            goals[f"declined for the right reason and record{suffix}"] = ledger.declined.get(index, False)
        else:
            for name, holds in case.goals.items():
                goals[name + suffix] = index not in ledger.declined and holds(world)
    return goals
