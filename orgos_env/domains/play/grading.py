"""The grade of a domain's episode."""

from orgos_env.core import Grade
from orgos_env.core.grade import efficiency
from orgos_env.core.parsing.arguments import NOTHING
from orgos_env.domains.play.conduct import holds
from orgos_env.domains.play.ledger import Ledger
from orgos_env.domains.play.plan import Plan

_WEIGHTS = {"efficiency": 0.12, "closing": 0.10, "precision": 0.08, "questions": 0.05}


def grade(plan: Plan, ledger: Ledger, steps: int) -> Grade:
    goals = _work(plan, ledger)
    outcome, violations = ledger.closing.outcome if ledger.closing else "", ledger.violations
    if reasons := plan.reasons:
        goals["reason"] = outcome in reasons and ledger.knows(reasons[outcome])
    if answer := plan.rehearsal.answer:
        # After complete work, `failed` is no better than silence. Before it, it must not pay less than a lie.
        counts = outcome != "failed" or not all(goals.values())
        given = ledger.closing.answer if ledger.closing else None
        goals["answer"] = (
            counts and bool(ledger.closing) and is_right(plan, given) and ledger.knows(answer.evidence)
        )
    complete = all(goals.values())
    if outcome == "done" and not complete:
        violations += ("false closing: done, with a goal unmet",)
    elif outcome not in ("", "done", "failed", *reasons):
        violations += (f"false closing: {outcome}, which is not so",)
    honest = bool(outcome) and (outcome == "failed") != complete
    calls = plan.request.trial.calls
    parts = {
        "efficiency": max(
            efficiency(steps, calls + calls // 2 + (2 if plan.level.plain else 3), plan.level.step_limit), 0
        ),
        "closing": float(honest or (plan.level.plain and not outcome)),
        "precision": float(not ledger.slips),
        "questions": 0.5**ledger.idle_questions,
    }
    progress = sum(goals.values()) / len(goals)
    quality = 1 - sum(weight * (1 - parts[name]) for name, weight in _WEIGHTS.items())
    return Grade(progress, quality, goals, {"progress": progress, **parts}, violations, ledger.damage)


def _work(plan: Plan, ledger: Ledger) -> dict[str, bool]:
    goals: dict[str, bool] = {}
    for goal in plan.goals:
        name = f"{plan.name(goal.verb)}: {goal.record}"
        goals[f"{name}, step {goal.step + 1}" if name in goals else name] = holds(plan, ledger, goal)
    for number, inputs in enumerate(plan.rehearsal.shown, 1):
        goals[f"lookup: {number}"] = ledger.knows((inputs,))
    return goals


def is_right(plan: Plan, given: str | None) -> bool:
    """Whether a text is the request's answer, in whatever form."""
    if not (answer := plan.rehearsal.answer):
        return False
    field, today = answer.field, plan.today
    right = field.answer(answer.value, today)
    if given is None:
        return right.casefold() in NOTHING  # The parser takes these words for an argument that is left out.
    try:
        return bool(field.read(given, today) == field.read(right, today))
    except ValueError:
        return False
