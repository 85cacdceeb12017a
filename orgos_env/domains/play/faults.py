"""Calls that fail once, and pass when they are repeated."""

from contextlib import suppress
from copy import deepcopy
from typing import Any

from orgos_env.core import Action, Refusal, Result
from orgos_env.domains.api.operations import Write, decoded
from orgos_env.domains.play.calls import carry_out
from orgos_env.domains.play.ledger import Ledger
from orgos_env.domains.play.plan import Plan

MESSAGES = {
    "rate_limited": "Too many calls, so nothing was done. Repeat this one.",
    "unavailable": "The service did not answer, and did nothing. Repeat the call.",
    "timeout": "No reply came, so the write may have gone through. Repeating the same call is safe.",
}


def attempt(action: Action, plan: Plan, ledger: Ledger) -> Result:
    if not ledger.faults and not ledger.lost:
        return carry_out(action, plan, ledger)
    if fault := next((fault for fault in ledger.faults if fault[0] is type(action)), None):
        if fault[1] == "timeout":
            with suppress(Refusal):  # The repeat will bring it.
                result = _once(action, plan, ledger)
                ledger.lost += ((_identity(action, plan), result),)
        ledger.faults = tuple(other for other in ledger.faults if other is not fault)
        raise Refusal(fault[1], MESSAGES[fault[1]])
    return _once(action, plan, ledger)


def _once(action: Action, plan: Plan, ledger: Ledger) -> Result:
    for lost in ledger.lost:
        if lost[0] == _identity(action, plan):
            ledger.lost = tuple(other for other in ledger.lost if other is not lost)
            return deepcopy(lost[1])
    result = carry_out(action, plan, ledger)
    # Once another write has changed the record, the same call is a correction and no repeat.
    if ledger.lost and (identity := _identity(action, plan)) and identity[0]:
        ledger.lost = tuple(lost for lost in ledger.lost if lost[0][:2] != identity[:2] or identity[1].adds)
    return result


def _identity(action: Action, plan: Plan) -> tuple[Any, ...]:
    """What a write shares with a repeat of it."""
    if not isinstance(action, Write):
        return ()
    verb = action.spec
    values = decoded(action, [field for field in verb.takes.values() if field.graded], plan.today)
    record_id = "" if verb.creates else vars(action)[verb.table.key].upper()
    return record_id, verb, {name: verb.takes[name].meaning(value) for name, value in values.items()}
