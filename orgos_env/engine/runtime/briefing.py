"""The text that an agent starts from."""

from collections.abc import Mapping

from orgos_env.core.result import to_text
from orgos_env.engine.authoring.rule import Rule
from orgos_env.engine.runtime.plan import Plan

_DECLINING = (
    "If a record that a request names or would change has a remark that forbids the work, do none of that "
    "request: call decline_request with the reason and that record."
)


def active_rules(plan: Plan, limits: Mapping[Rule, int]) -> list[str]:
    return [
        *plan.outline.procedure,
        *[("" if n == rule.standing else "New policy: ") + rule.wording(n) for rule, n in limits.items()],
        *[_DECLINING] * (plan.difficulty.decline_rate > 0),
        "Change nothing that is not asked for, even for a moment.",
    ]


def write_briefing(plan: Plan, hour: int) -> str:
    lines = [
        f"You are {plan.outline.title}. It is {hour:02}:00. "
        f"Each call takes a minute, and you have {plan.outline.step_limit} calls."
    ]
    if plan.outline.forbidden:
        lines.append(f"Your role may not use: {plan.outline.forbidden_names}.")
    lines += ["Rules:", *[f"- {rule}" for rule in active_rules(plan, plan.given.limits)]]
    if plan.given.hints:
        lines.append(f"Renamed fields: {to_text(plan.given.hints)}")
    lines.append(plan.goal if len(plan.cases) > 1 else f"Request: {plan.goal}")
    if plan.outline.checklist:
        lines += ["Steps:", *[f"- {step}" for step in plan.outline.checklist]]
    return "\n".join(lines)
