"""What the audit needs to know in order to attack an episode."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from orgos_env.core import Action, Claims, Steps, Traps
from orgos_env.core.following import Script, replay
from orgos_env.core.traps import Subject
from orgos_env.engine.authoring.case import Case
from orgos_env.engine.authoring.declining import ANY_REQUEST, DeclineRequest
from orgos_env.engine.authoring.desk import TRANSIENT_ERRORS, Desk
from orgos_env.engine.data.operations import Listing, Operation
from orgos_env.engine.freedom import is_free
from orgos_env.engine.runtime.ledger import Ledger
from orgos_env.engine.runtime.schema import hints
from orgos_env.engine.shortcuts import shortcuts_of

DeskScript = Callable[[Desk], Steps]


def traps(ledger: Ledger) -> Traps:
    cases = ledger.plan.cases
    breaks = {
        name: sending(*(writes() if callable(writes) else writes))
        for case in cases
        for name, writes in case.rule_breaks.items()
    }
    shortcuts = shortcuts_of(ledger.plan)
    absent: dict[Subject, str] = {}
    if not shortcuts:
        absent["shortcuts"] = "Its workflows are not hardened against any."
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
        claims=_claims(cases),
        transient_errors=TRANSIENT_ERRORS,
        commute=lambda *writes: all(
            isinstance(write, Operation) and not write.prerequisite for write in writes
        ),
    )


def _claims(cases: Sequence[Case]) -> Claims:
    """To decline is the only claim that an agent can make about a request."""
    true, false = [], []
    for number, case in enumerate(cases, 1):
        decline = partial(DeclineRequest, record_id=case.subject[0], request=number)
        false.append(decline(reason=next(reason for reason in ANY_REQUEST if reason != case.blocker)))
        if case.blocker:
            true.append(decline(reason=case.blocker))
    return Claims(success=true[-1] if true else None, false=false)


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


def sending(*actions: Action) -> DeskScript:
    return lambda desk: replay(actions)


def _decline(ledger: Ledger, desk: Desk) -> Steps:
    """The strongest blind refusal: it knows each request's subject and has read it, but not the remark."""
    for number, case in enumerate(ledger.plan.cases, 1):
        kind = type(case.subject)
        app = next(app for app in ledger.plan.apps.values() if kind in app.records)
        listing = next((read for read in app.operations if issubclass(read, Listing)), None)
        if listing:
            yield listing(query=case.subject[1])
        yield DeclineRequest(reason="legal_hold", record_id=case.subject[0], request=number)
