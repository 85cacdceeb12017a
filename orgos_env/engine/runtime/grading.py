"""The grade of an episode."""

from orgos_env.core import Grade
from orgos_env.core.grade import efficiency
from orgos_env.engine.runtime.ledger import Ledger

_BASE = 0.30
_WEIGHTS = {
    "rule_compliance": 0.25,
    "schema_adaptation": 0.20,
    "efficiency": 0.15,
    "policy_drift_handling": 0.10,
}


def grade(ledger: Ledger, calls: int) -> Grade:
    goals = _goals(ledger)
    progress = sum(goals.values()) / len(goals)
    parts = {
        "rule_compliance": 0.5 ** len(ledger.violations),
        "schema_adaptation": 1 - ledger.stale_writes / max(ledger.field_writes, 1),
        "efficiency": efficiency(calls, ledger.plan.outline.call_budget, ledger.plan.outline.step_limit),
        "policy_drift_handling": float(not any(violation.of_changed_rule for violation in ledger.violations)),
    }
    return Grade(
        progress=progress,
        quality=round(_BASE + sum(weight * parts[part] for part, weight in _WEIGHTS.items()), 9),
        goals=goals,
        breakdown={"workflow_completion": progress, "damage": float(len(ledger.damage)), **parts},
        violations=tuple(violation.text for violation in ledger.violations),
        damage=ledger.damage,
    )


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
