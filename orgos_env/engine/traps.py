"""What the audit needs to know in order to attack an episode."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from orgos_env.core import Action, Result, Shortcut, Steps, Traps
from orgos_env.core.task import Script
from orgos_env.core.traps import Subject
from orgos_env.engine.authoring.declining import DeclineRequest
from orgos_env.engine.authoring.desk import TRANSIENT_ERRORS, Desk
from orgos_env.engine.data.operations import Listing, Operation
from orgos_env.engine.freedom import is_free
from orgos_env.engine.runtime.ledger import Ledger
from orgos_env.engine.runtime.notices import NEW_POLICY
from orgos_env.engine.runtime.plan import Plan
from orgos_env.engine.runtime.schema import hints

DeskScript = Callable[[Desk], Steps]


def traps(ledger: Ledger) -> Traps:
    cases = ledger.plan.cases
    breaks = {name: sending(*writes) for case in cases for name, writes in case.rule_breaks.items()}
    shortcuts = _shortcuts(ledger.plan)
    absent: dict[Subject, str] = (
        {} if shortcuts else {"shortcuts": "Its workflows are not hardened against any."}
    )
    if not breaks:
        absent["rule_breaks"] = "It has no rule that a write could break."
    return Traps(
        near_misses={target: others for case in cases for target, others in case.near_misses.items()},
        rule_breaks=at_desk(ledger, breaks),
        one_answer=at_desk(ledger, {"decline everything": partial(_decline, ledger)}),
        free=partial(is_free, ledger.plan),
        shortcuts=shortcuts,
        recover=_desk(ledger).recover if ledger.plan.difficulty.uncertain_timeouts else None,
        not_applicable=absent,
        labels=[name for case in cases for name in case.goals],
        transient_errors=TRANSIENT_ERRORS,
        commute=lambda *writes: all(
            isinstance(write, Operation) and not write.prerequisite for write in writes
        ),
    )


def at_desk(ledger: Ledger, scripts: Mapping[str, DeskScript]) -> dict[str, Script]:
    """The scripts, each run by a desk that knows the present names and rules."""

    def run(script: DeskScript) -> Steps:
        desk = _desk(ledger)
        return desk.run(script(desk))

    return {name: partial(run, script) for name, script in scripts.items()}


def _desk(ledger: Ledger) -> Desk:
    apps = ledger.plan.apps
    desk = Desk(apps.values(), hints(ledger.names, apps), ledger.limits)
    desk.last_read = ledger.last_read
    return desk


def _shortcuts(plan: Plan) -> dict[str, Shortcut]:
    """Those that all of the episode's workflows are built to defeat."""
    known = {
        Shortcut.USUAL_RULE: Shortcut(partial(guess_the_rules, plan), success=0.25),
        Shortcut.FIRST_HIT: Shortcut(score=0.4, success=0.4),
        Shortcut.FIRST_PAGE: Shortcut(success=0.1),
    }
    workflows = [workflow for workflow, _ in plan.given.requests]
    return {name: play for name, play in known.items() if all(name in flow.defeats for flow in workflows)}


def guess_the_rules(plan: Plan) -> Steps:
    """The reference solution, with a fixed guess at each rule and no eye for a change of policy."""

    def unread(action: Action, result: Result) -> Result:
        return result | {"notices": [n for n in result.get("notices", ()) if not n.startswith(NEW_POLICY)]}

    guesses = {rule: rule.standing for rule in plan.given.limits}
    return misled(plan.solve(plan.given._replace(limits=guesses)), unread)


def misled(steps: Steps, distort: Callable[[Action, Result], Result]) -> Steps:
    """A solution that sees each result changed. It stops where that leaves it with no way to go on."""
    with suppress(StopIteration, LookupError, RuntimeError, ValueError):
        action = next(steps)
        while True:
            action = steps.send(distort(action, (yield action)))


def sending(*actions: Action) -> DeskScript:
    def script(desk: Desk) -> Steps:
        for action in actions:  # noqa: UP028  `yield from` cannot pass results to a tuple.
            yield action

    return script


def _decline(ledger: Ledger, desk: Desk) -> Steps:
    """The strongest blind refusal: it knows each request's subject and has read it, but not the remark."""
    for number, case in enumerate(ledger.plan.cases, 1):
        kind = type(case.subject)
        app = next(app for app in ledger.plan.apps.values() if kind in app.records)
        listing = next((read for read in app.operations if issubclass(read, Listing)), None)
        if listing:
            yield listing(query=case.subject[1])
        yield DeclineRequest(reason="legal_hold", record_id=case.subject[0], request=number)
