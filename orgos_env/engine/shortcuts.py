"""Lazy agents, each made from the reference solution by hiding one thing from it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from orgos_env.core import Action, Result, Shortcut, Steps
from orgos_env.engine.runtime.notices import NEW_POLICY
from orgos_env.engine.runtime.plan import Plan


def shortcuts_of(plan: Plan) -> dict[str, Shortcut]:
    """Those that all of the episode's workflows are built to defeat."""
    workflows = [workflow for workflow, _ in plan.given.requests]
    # The audit's own first hit keeps the reference's later calls, which would hand it a sweep's records.
    sweeps = any(workflow.sweeps for workflow in workflows)
    known = {
        Shortcut.USUAL_RULE: Shortcut(partial(guess_the_rules, plan), success=0.25),
        Shortcut.FIRST_HIT: Shortcut(
            (lambda: misled(plan.solve(plan.given), first_hit)) if sweeps else None, success=0.4
        ),
        Shortcut.FIRST_PAGE: Shortcut(success=0.1),
    }
    return {name: play for name, play in known.items() if all(name in flow.defeats for flow in workflows)}


def guess_the_rules(plan: Plan) -> Steps:
    """The reference solution, with a fixed guess at each rule and no eye for a change of policy."""

    def unread(action: Action, result: Result) -> Result:
        return result | {"notices": [n for n in result.get("notices", ()) if not n.startswith(NEW_POLICY)]}

    guesses = {rule: rule.standing for rule in plan.given.limits}
    return misled(plan.solve(plan.given._replace(limits=guesses)), unread)


def first_hit(action: Action, result: Result) -> Result:
    """A search's result, as it seems to someone who takes its first row for what they searched for."""
    if not (query := getattr(action, "query", None)) or not result.get("rows"):
        return result
    record_id, _, *rest = result["rows"][0]
    return one_page(action, result) | {"rows": [(record_id, query, *rest)]}


def one_page(action: Action, result: Result) -> Result:
    return {key: value for key, value in result.items() if key != "next_offset"}


def misled(steps: Steps, distort: Callable[[Action, Result], Result]) -> Steps:
    """A solution that sees each result changed. It stops where that leaves it with no way to go on."""
    with suppress(StopIteration, LookupError, RuntimeError, ValueError):
        action = next(steps)
        while True:
            action = steps.send(distort(action, (yield action)))
