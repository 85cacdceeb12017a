"""The stage of a call at which an API fault strikes."""

from orgos_env.core import Refusal, Result
from orgos_env.engine.data.operations import Listing, Operation
from orgos_env.engine.runtime.ledger import Ledger, LostReply, Proceed


def strike(proceed: Proceed, ledger: Ledger, action: Operation) -> Result:
    if not ledger.plan.difficulty.api_faults:
        return proceed(ledger, action)
    for lost in ledger.lost_replies:
        # Once a later write has replaced one of its values, the same call is a correction and no repeat.
        if lost.action == action and _still_stands(ledger, lost):
            ledger.lost_replies = tuple(other for other in ledger.lost_replies if other is not lost)
            return dict(lost.result)
    if isinstance(action, Listing) and action.offset and action.limit > 1 and ledger.plan.repeats_rows:
        action = action.model_copy(update={"offset": action.offset - 1})
    fault = ledger.faults.get(type(action))
    if fault is None:
        return proceed(ledger, action)
    if fault == "timeout":
        written = len(ledger.world.journal)
        result = proceed(ledger, action)
        ledger.lost_replies += (LostReply(action, result, ledger.world.journal[written:]),)
    ledger.faults = {
        operation: kind for operation, kind in ledger.faults.items() if operation is not type(action)
    }
    if fault == "rate_limited":
        raise Refusal(fault, "Too many calls, so nothing was done. Repeat this one next.", retry_after=60)
    if fault == "unavailable":
        raise Refusal(fault, f"{action.app} did not answer, and did nothing. Repeat the call.")
    raise Refusal(
        fault, "No reply came, so the write may have gone through. Repeating the same call is safe."
    )


def _still_stands(ledger: Ledger, lost: LostReply) -> bool:
    latest = ledger.world.latest
    return all(
        getattr(latest(record), field, None) == getattr(record, field, None) for record, field in lost.changes
    )
