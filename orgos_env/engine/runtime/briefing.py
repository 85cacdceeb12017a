"""The text that an agent starts from."""

from collections.abc import Mapping
from typing import Any

from orgos_env.core.result import to_text
from orgos_env.engine.authoring.rule import Rule
from orgos_env.engine.runtime.plan import Plan

_DECLINING = (
    "If a record that a request names or would change has a remark that forbids the work, do none of that "
    "request: call decline_request with the reason and that record."
)
_DECLINING_BY_DATES = (
    "A remark may record a stop or ban on work. It is in force only if it was imposed more recently than it was "
    "lifted. Unless a rule above says otherwise, if one is in force on a record that a request names or would "
    "change, do none of that request: call decline_request with the reason and that record."
)
_TIMEOUTS = (
    "A write that times out may or may not have gone through. Find out before you repeat it, "
    "since a duplicate is damage."
)


def active_rules(plan: Plan, limits: Mapping[Rule, Any]) -> list[str]:
    difficulty, lines = plan.difficulty, [*plan.outline.procedure]
    for rule, value in limits.items():
        prefix = "" if value == plan.usual(rule) else "New policy: "
        lines.append(prefix + rule.wording(value))
    if difficulty.decline_rate:
        lines.append(_DECLINING_BY_DATES if difficulty.dated_remarks else _DECLINING)
    if difficulty.api_faults and difficulty.uncertain_timeouts:
        lines.append(_TIMEOUTS)
    if plan.outline.page_limit:
        lines.append(f"A list shows at most {plan.outline.page_limit} rows at a time.")
    return [*lines, "Change nothing that is not asked for, even for a moment."]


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
